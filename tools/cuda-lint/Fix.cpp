#include "Fix.h"

#include "Console.h"
#include "report/Fixes.h"
#include "report/Terminal.h"
#include "support/Paths.h"
#include "support/ReplaceFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace cudalint::command {

static std::string countOfFixes(size_t Count) {
  return utostr(Count) + (Count == 1 ? " fix" : " fixes");
}

static void summarize(const actions::FixedFiles &Result, EditKind Kind, StringRef Folder,
                      bool IsDone) {
  for (const report::Finding &Finding : Result.Rejected)
    printNote(formatv("{0}:{1}: the fix for {2} is left out: it would not compile, not help, or "
                      "bring a new finding",
                      report::relativePath(Finding.Where.File, Folder), Finding.Where.Line,
                      Finding.Check));
  std::string Edits =
      Kind == EditKind::Fix
          ? (IsDone ? "applied " : "would apply ") + countOfFixes(Result.Fixes)
          : (IsDone ? "added " : "would add ") + report::pluralize(Result.Fixes, "NOLINT comment");
  printNote(Edits + " in " + report::pluralize(Result.Files.size(), "file"));
  if (Kind == EditKind::Comment && !Result.Remaining.Report.Findings.empty())
    printNote("the other findings stand in a string, on a continued line, or in a file that is not "
              "edited; a baseline can hold them");
}

static Error write(const std::string &Path, const actions::ChangedFile &Change) {
  Expected<std::string> OnDisk = readFile(Path);
  if (!OnDisk)
    return OnDisk.takeError();
  if (*OnDisk != Change.Before)
    return createStringError("changed while it was being linted");
  return replaceFile(Path, Change.After);
}

Error writeEdits(const actions::FixedFiles &Result, EditKind Kind, StringRef Folder) {
  size_t Written = 0;
  for (const auto &[Path, Change] : Result.Files) {
    if (Error Failure = write(Path, Change))
      printError(report::relativePath(Path, Folder) + " " + toString(std::move(Failure)));
    else
      ++Written;
  }
  if (Written < Result.Files.size())
    return createStringError(
        formatv("only {0} of {1} files could be fixed", Written, Result.Files.size()));
  summarize(Result, Kind, Folder, /*IsDone=*/true);
  return Error::success();
}

/// A patch holds a file's own bytes, unless they are UTF-16 or UTF-32, which no patch can hold.
static std::string forPatch(const std::string &Bytes) {
  return StringRef(Bytes).contains('\0') ? expectedToOptional(decodeText(Bytes)).value_or(Bytes)
                                         : Bytes;
}

void showEdits(const actions::FixedFiles &Result, EditKind Kind, StringRef Folder) {
  for (const auto &[Path, Change] : Result.Files) {
    std::string Patch = report::unifiedDiff(report::relativePath(Path, Folder),
                                            forPatch(Change.Before), forPatch(Change.After));
    if (!outs().is_displayed()) {
      outs() << Patch;
      continue;
    }
    for (StringRef Line : split(StringRef(Patch).drop_back(), '\n')) {
      interleave(
          split(Line.rtrim('\r'), '\t'), outs(),
          [](StringRef Piece) { outs() << report::printable(Piece); }, "\t");
      outs() << '\n';
    }
  }
  outs().flush();
  summarize(Result, Kind, Folder, /*IsDone=*/false);
}

void hintAtFixes(const report::Report &Result) {
  size_t Safe = 0, Unsafe = 0;
  for (const report::Finding &Finding : Result.Findings)
    for (const report::Fix &Fix : Finding.Fixes)
      ++(Fix.IsSafe ? Safe : Unsafe);
  if (Safe)
    printNote("--fix has " + countOfFixes(Safe));
  if (Unsafe)
    printNote("--fix --unsafe-fixes has " + countOfFixes(Unsafe) +
              " that may not be what you meant");
}

} // namespace cudalint::command
