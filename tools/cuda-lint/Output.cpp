#include "Output.h"

#include "Console.h"
#include "driver/SourceTexts.h"
#include "report/Html.h"
#include "support/FileKind.h"
#include "support/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using cudalint::report::FileStatus;

namespace cudalint::command {
namespace {

/// If every file failed, the error messages say all that there is to say.
bool hasOnlyFailures(const report::Report &Result) {
  size_t Failed = Result.count(FileStatus::Failed);
  return Failed && Failed + Result.count(FileStatus::Skipped) == Result.Files.size() &&
         Result.Findings.empty() && !Result.countUnread();
}

bool hasColour(const raw_ostream &Out, const Arguments &Parsed) {
  return Parsed.HasColour.value_or(Out.has_colors() &&
                                   sys::Process::GetEnv("NO_COLOR").value_or("").empty());
}

void writeText(raw_ostream &Out, const report::Report &Result, const Arguments &Parsed) {
  report::TextStyle Style{Parsed.Request.Folder, hasColour(Out, Parsed), Parsed.IsVerbose};
  if (Parsed.CountsFindings)
    Style.Layout = report::TextStyle::Statistics;
  else if (Parsed.Output == Format::Concise)
    Style.Layout = report::TextStyle::OneLine;
  if (!hasOnlyFailures(Result))
    report::writeText(Out, Result, Style, [](StringRef Path) {
      return expectedToOptional(readText(Path)).value_or("");
    });
}

void write(raw_ostream &Out, const report::Report &Result, const Arguments &Parsed) {
  const std::string &Folder = Parsed.Request.Folder;
  report::Sources Text = driver::sourceTexts(Parsed.Request.Unsaved);
  switch (Parsed.Output) {
  case Format::Text:
  case Format::Concise:
    return writeText(Out, Result, Parsed);
  case Format::Json:
    return report::writeJson(Out, Result, Folder);
  case Format::Sarif:
    return report::writeSarif(Out, Result, Folder, Text, rules(), CUDA_LINT_VERSION);
  case Format::GitHub:
    return report::writeGitHub(Out, Result, Folder, Text);
  case Format::GitLab:
    return report::writeGitLab(Out, Result, Folder, Text);
  case Format::Html:
    return report::writeHtml(Out, Result, Folder, Text, rules());
  }
}

std::error_code writeFile(const report::Report &Result, const Arguments &Parsed) {
  std::error_code Failure;
  raw_fd_ostream Out(Parsed.OutputFile, Failure);
  if (Failure)
    return Failure;
  write(Out, Result, Parsed);
  Out.flush();
  Failure = Out.error();
  Out.clear_error();
  return Failure;
}

} // namespace

Error checkOutput(const Arguments &Parsed) {
  if (Parsed.CountsFindings && !Parsed.printsText())
    return createStringError("--statistics prints a table, so it takes no --format");
  if (Parsed.OutputFile.empty())
    return Error::success();
  std::string Path = realPath(absolutePath(Parsed.OutputFile, Parsed.Request.Folder));
  auto Refuse = [&](StringRef Reason) {
    return createStringError("--output: '" + Parsed.OutputFile + "' " + Reason);
  };
  if (sys::fs::is_directory(Path))
    return Refuse("is a folder");
  // `cuda-lint -o *.cu` must not cost anyone a file.
  if (kindOf(Path) != FileKind::Other || kindOf(Parsed.OutputFile) != FileKind::Other)
    return Refuse("is the name of a source file");
  if (!sys::fs::is_directory(sys::path::parent_path(Path)))
    return Refuse("is in a folder that does not exist");
  return Error::success();
}

ExitStatus print(const report::Report &Result, const Arguments &Parsed) {
  if (Parsed.OutputFile.empty()) {
    write(outs(), Result, Parsed);
    outs().flush();
  } else if (std::error_code Failure = writeFile(Result, Parsed)) {
    printError("cannot write '" + Parsed.OutputFile + "': " + Failure.message());
    return JobNotDone;
  } else {
    printNote(report::summarize(Result));
  }
  return conclude(Result, Parsed, /*IsPrinted=*/true);
}

ExitStatus conclude(const report::Report &Result, const Arguments &Parsed, bool IsPrinted) {
  for (const report::FileReport &File : Result.Files)
    if (File.Status == FileStatus::Failed)
      printError(report::relativePath(File.File, Parsed.Request.Folder) + ": " + File.Reason);
  if (Result.count(FileStatus::Failed) || (Parsed.IsStrict && Result.count(FileStatus::Partial)))
    return JobNotDone;
  if (!Result.HasCheckedCuda && Parsed.IsStrict && !Parsed.AllowsNoCuda) {
    printError("no CUDA was checked, which --strict does not allow");
    return JobNotDone;
  }
  if (!Result.HasCheckedCuda && !IsPrinted)
    printNote("no CUDA was checked");
  auto Fails = [&](const report::Finding &F) {
    return Parsed.FailsOn && F.Level >= *Parsed.FailsOn;
  };
  return any_of(Result.Findings, Fails) ? FindingsMade : NothingFound;
}

} // namespace cudalint::command
