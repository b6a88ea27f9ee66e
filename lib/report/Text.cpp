// The report as a compiler would print it.

#include "report/Report.h"
#include "report/Terminal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <map>

using namespace llvm;

namespace cudalint::report {
namespace {

constexpr size_t MaxFilesListed = 10;

constexpr StringLiteral Bold = "1", Red = "1;31", Green = "1;32", Yellow = "1;33", Magenta = "1;35",
                        Cyan = "1;36";

std::string pluralize(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

class TextWriter {
public:
  TextWriter(raw_ostream &Out, const TextStyle &Style, SourceReader Read)
      : Out(Out), Style(Style), Read(Read) {}

  void writeFinding(const Finding &F) {
    writeHeading(F.Where, name(F.Level), F.Level == Severity::Error ? Red : Magenta);
    Out << paint(Bold, printable(F.Message)) << " [" << F.Check << "]\n";
    writeSource(F.Where, replacementAt(F));
    const Span *LastShown = &F.Where;
    for (const Note &N : F.Notes) {
      writeHeading(N.Where.Line ? N.Where : F.Where, "note", Cyan);
      Out << printable(N.Message) << '\n';
      if (N.Where.File != LastShown->File || N.Where.Line != LastShown->Line) {
        writeSource(N.Where, nullptr);
        LastShown = &N.Where;
      }
    }
    if (F.Verdict.empty())
      return;
    writeHeading(F.Where, F.Verdict, Yellow);
    Out << printable(F.Evidence) << '\n';
  }

  /// Lists the files that `IsListed` picks, with their reasons.
  void writeFiles(const Report &Result, StringRef Label, StringRef Colour,
                  function_ref<bool(const FileReport &)> IsListed) {
    size_t Count = 0;
    for (const FileReport &File : Result.Files)
      if (IsListed(File) && (++Count <= MaxFilesListed || Style.ListsAllFiles)) {
        writeHeading({File.File}, Label, Colour);
        Out << printable(File.Reason) << '\n';
      }
    if (Count > MaxFilesListed && !Style.ListsAllFiles)
      Out << "... and " << Count - MaxFilesListed << " more; --verbose lists them\n";
  }

  void writeAssumedMacros(const Report &Result) {
    std::map<StringRef, size_t> Counts;
    for (const FileReport &File : Result.Files)
      for (const std::string &Macro : File.AssumedMacros)
        ++Counts[Macro];
    for (auto [Macro, Count] : Counts)
      Out << paint(Cyan, "note:") << ' ' << Macro << " was defined, as CUDA code in "
          << pluralize(Count, "file") << " stands under it; '-- -U" << Macro << "' leaves it out\n";
  }

private:
  std::string paint(StringRef Colour, const Twine &Text) const {
    return Style.HasColour ? ("\033[" + Colour + "m" + Text + "\033[0m").str() : Text.str();
  }

  void writeHeading(const Span &Where, StringRef Label, StringRef Colour) {
    std::string Relative = relativePath(Where.File, Style.Folder);
    std::string Place = printable(Relative.size() <= Where.File.size() ? Relative : Where.File);
    if (Where.Line)
      Place += ":" + utostr(Where.Line) + ":" + utostr(Where.Column);
    Out << paint(Bold, Place + ":") << ' ' << paint(Colour, Label + ":") << ' ';
  }

  /// The edit to show under the caret: a fix's first, if it is on the finding's line.
  static const Edit *replacementAt(const Finding &F) {
    for (const Fix &Suggestion : F.Fixes) {
      if (Suggestion.Edits.empty())
        continue;
      const Edit &First = Suggestion.Edits.front();
      if (First.Where.File == F.Where.File && First.Where.Line == F.Where.Line &&
          !First.Replacement.empty())
        return &First;
    }
    return nullptr;
  }

  std::optional<StringRef> lineAt(const Span &Where) {
    if (!Where.Line)
      return std::nullopt;
    auto [Entry, IsNew] = Sources.try_emplace(Where.File);
    Source &File = Entry->second;
    if (IsNew) {
      File.Text = Read(Where.File);
      StringRef(File.Text).split(File.Lines, '\n');
    }
    if (File.Text.empty() || Where.Line > File.Lines.size())
      return std::nullopt;
    return File.Lines[Where.Line - 1].rtrim('\r');
  }

  void writeSource(const Span &Where, const Edit *Replacement) {
    std::optional<StringRef> Line = lineAt(Where);
    if (!Line)
      return;
    size_t Begin = std::max(Where.Column, 1U) - 1;
    size_t End = Where.EndLine > Where.Line ? Line->size() : std::max(Where.EndColumn, 1U) - 1;
    Excerpt Snippet = excerpt(*Line, Begin, End);
    unsigned Gutter = std::max<size_t>(5, utostr(Where.Line).size());
    auto WriteUnder = [&](size_t Column, const Twine &Text) {
      Out.indent(Gutter) << " | " << std::string(Column, ' ') << paint(Green, Text) << '\n';
    };
    Out << format_decimal(Where.Line, Gutter) << " | " << Snippet.Text << '\n';
    WriteUnder(Snippet.Begin, "^" + std::string(Snippet.End - Snippet.Begin - 1, '~'));
    if (!Replacement)
      return;
    Excerpt Edited = excerpt(*Line, Replacement->Where.Column - 1, 0);
    if (Edited.Text == Snippet.Text)
      WriteUnder(Edited.Begin, printable(Replacement->Replacement));
  }

  struct Source {
    std::string Text;
    SmallVector<StringRef, 0> Lines;
  };

  raw_ostream &Out;
  const TextStyle &Style;
  SourceReader Read;
  StringMap<Source> Sources;
};

std::string summarizeFindings(const Report &Result) {
  SmallVector<std::string> Parts;
  for (Severity Level : {Severity::Error, Severity::Warning})
    if (size_t Count = Result.count(Level))
      Parts.push_back(pluralize(Count, name(Level)));
  return Parts.empty() ? "No findings" : join(Parts, " and ");
}

std::string summarizeFiles(const Report &Result) {
  std::string Text =
      pluralize(Result.count(FileStatus::Analysed) + Result.count(FileStatus::Partial), "file");
  SmallVector<std::string> Parts;
  for (FileStatus Status : {FileStatus::Partial, FileStatus::Failed, FileStatus::Skipped})
    if (size_t Count = Result.count(Status))
      Parts.push_back(
          (Twine(Count) + (Status == FileStatus::Partial ? " " : " more ") + name(Status)).str());
  if (size_t Count = Result.countUnread())
    Parts.push_back(utostr(Count) + " of them with CUDA that is not read");
  return Parts.empty() ? Text : Text + " (" + join(Parts, ", ") + ")";
}

std::string summarizeCalls(const Report &Result) {
  size_t Written = 0, Inactive = 0, Seen = 0;
  for (const FileReport &File : Result.Files) {
    Written += File.CallsWritten;
    Inactive += File.CallsInactive;
    Seen += File.CallsSeen;
  }
  std::string Text = utostr(Seen) + " of " + pluralize(Written - Inactive, "CUDA call") + " seen";
  return Inactive ? Text + ", " + utostr(Inactive) + " more under a false #if" : Text;
}

} // namespace

void writeText(raw_ostream &Out, const Report &Result, const TextStyle &Style, SourceReader Read) {
  TextWriter Writer(Out, Style, Read);
  for (const Finding &F : Result.Findings)
    Writer.writeFinding(F);
  Writer.writeAssumedMacros(Result);
  Writer.writeFiles(Result, "note", Cyan, [](const FileReport &File) {
    return File.Status == FileStatus::Analysed && !File.Reason.empty();
  });
  Writer.writeFiles(Result, "partial", Yellow,
                    [](const FileReport &File) { return File.Status == FileStatus::Partial; });
  Writer.writeFiles(Result, "skipped", Yellow, std::mem_fn(&FileReport::HasUnreadCuda));
  if (Result.HasCheckedCuda)
    Out << summarizeFindings(Result) << " in ";
  else if (Result.Findings.empty())
    Out << NoCudaChecked << ": parsed ";
  else
    Out << NoCudaChecked << ": " << summarizeFindings(Result) << " in ";
  Out << summarizeFiles(Result) << "; " << summarizeCalls(Result);
  if (size_t Stale = Result.StaleBaselineEntries)
    Out << "; " << Stale << " stale baseline " << (Stale == 1 ? "entry" : "entries");
  Out << '\n';
}

} // namespace cudalint::report
