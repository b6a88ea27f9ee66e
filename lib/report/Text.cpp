// The report as a compiler would print it.

#include "report/Report.h"
#include "report/Terminal.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

#include <map>

using namespace llvm;

namespace cudalint::report {
namespace {

constexpr size_t MaxGroupsListed = 10;

constexpr StringLiteral Bold = "1", Red = "1;31", Green = "1;32", Yellow = "1;33", Magenta = "1;35",
                        Cyan = "1;36";

StringRef colourOf(Severity Level) { return Level == Severity::Error ? Red : Magenta; }

bool isListedRepeat(const Note &N) { return !N.Subject.empty(); }

/// As "likewise 'cudaMemcpy' (lines 7, 9), 'cudaMemset' (line 8)"; empty if there are none.
std::string listRepeats(const Finding &F) {
  MapVector<StringRef, SmallVector<std::string>> Lines;
  for (const Note &N : make_filter_range(F.Notes, isListedRepeat))
    Lines[N.Subject].push_back(utostr(N.Where.Line));
  std::string Text;
  for (const auto &[Subject, Numbers] : Lines)
    Text += formatv("{0} {1} (line{2} {3})", Text.empty() ? "likewise" : ",", Subject,
                    Numbers.size() > 1 ? "s" : "", join(Numbers, ", "));
  return Text;
}

using FileGroup = SmallVector<const FileReport *, 1>;

std::vector<FileGroup> groupByCause(const Report &Result,
                                    function_ref<bool(const FileReport &)> IsListed) {
  std::vector<FileGroup> Groups;
  std::map<std::pair<StringRef, StringRef>, size_t> Indices;
  for (const FileReport &File : make_filter_range(Result.Files, IsListed)) {
    size_t Index = Groups.size();
    if (!File.Cause.empty())
      Index = Indices.try_emplace({File.Cause, File.Advice}, Index).first->second;
    if (Index == Groups.size())
      Groups.emplace_back();
    Groups[Index].push_back(&File);
  }
  // Of equally large ones, those with advice must not be the ones that are cut off.
  std::ranges::sort(Groups, {}, [](const FileGroup &Group) {
    return std::tuple(-std::ssize(Group), Group.front()->Advice.empty(), Group.front());
  });
  return Groups;
}

class TextWriter {
public:
  TextWriter(raw_ostream &Out, const TextStyle &Style, SourceReader Read)
      : Out(Out), Style(Style), Read(Read) {}

  void writeFindings(const Report &Result, Severity Level) {
    for (const Finding &F : Result.Findings)
      if (F.Level == Level && Style.Layout != TextStyle::Statistics)
        Style.Layout == TextStyle::OneLine ? writeOneLine(F) : writeFinding(F);
  }

  void writeOneLine(const Finding &F) {
    writeHeading(F.Where, name(F.Level), colourOf(F.Level));
    Out << printable(F.Message);
    for (const std::string &Remark : {listRepeats(F), F.Verdict})
      if (!Remark.empty())
        Out << "; " << printable(Remark);
    Out << " [" << F.Check << "]\n";
  }

  /// A line for each check and severity, the commonest first.
  void writeStatistics(const Report &Result) {
    struct Row {
      size_t Count = 0;
      size_t Fixable = 0;
    };
    MapVector<std::pair<StringRef, Severity>, Row> Rows;
    for (const Finding &F : Result.Findings) {
      Row &Counts = Rows[{F.Check, F.Level}];
      ++Counts.Count;
      Counts.Fixable += any_of(F.Fixes, std::mem_fn(&Fix::IsSafe));
    }
    auto Sorted = Rows.takeVector();
    sort(Sorted, [](const auto &Left, const auto &Right) {
      return std::tie(Right.second.Count, Left.first) < std::tie(Left.second.Count, Right.first);
    });
    for (const auto &[Key, Counts] : Sorted) {
      Out << format_decimal(static_cast<int64_t>(Counts.Count), 6) << "  "
          << paint(colourOf(Key.second), formatv("{0,-7}", name(Key.second))) << "  " << Key.first;
      if (Counts.Fixable)
        Out << " (" << Counts.Fixable << " with a safe fix)";
      Out << '\n';
    }
  }

  void writeFinding(const Finding &F) {
    writeHeading(F.Where, name(F.Level), colourOf(F.Level));
    Out << paint(Bold, printable(F.Message)) << " [" << F.Check << "]\n";
    writeSource(F.Where, replacementAt(F));
    const Span *LastShown = &F.Where;
    for (const Note &N : F.Notes) {
      if (isListedRepeat(N) && !Style.IsVerbose)
        continue;
      writeHeading(N.Where.Line ? N.Where : F.Where, "note", Cyan);
      Out << printable(N.Message) << '\n';
      if (N.Where.File != LastShown->File || N.Where.Line != LastShown->Line) {
        writeSource(N.Where, nullptr);
        LastShown = &N.Where;
      }
    }
    if (auto First = find_if(F.Notes, isListedRepeat); First != F.Notes.end() && !Style.IsVerbose) {
      writeHeading(First->Where, "note", Cyan);
      Out << printable(listRepeats(F)) << '\n';
    }
    if (F.Verdict.empty())
      return;
    writeHeading(F.Where, F.Verdict, Yellow);
    Out << printable(F.Evidence) << '\n';
  }

  /// Lists the files that `IsListed` picks: a line for each cause, the largest first, and one for
  /// each file that has no cause.
  void writeFiles(const Report &Result, StringRef Label, StringRef Colour,
                  function_ref<bool(const FileReport &)> IsListed) {
    std::vector<FileGroup> Groups = groupByCause(Result, IsListed);
    size_t Shown = Style.IsVerbose ? Groups.size() : std::min(Groups.size(), MaxGroupsListed);
    for (const FileGroup &Group : ArrayRef(Groups).take_front(Shown))
      writeGroup(Group, Label, Colour);
    size_t Hidden = 0;
    for (const FileGroup &Group : drop_begin(Groups, Shown))
      Hidden += Group.size();
    if (Hidden)
      Out << "... and " << Hidden << " more; --verbose lists them\n";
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

  void writeGroup(ArrayRef<const FileReport *> Group, StringRef Label, StringRef Colour) {
    const FileReport &First = *Group.front();
    bool IsShared = Group.size() > 1;
    writeHeading({First.File}, Label, Colour,
                 IsShared ? " and " + pluralize(Group.size() - 1, "more file") : "");
    Out << printable(IsShared ? First.Cause : First.Reason);
    if (!First.Advice.empty())
      Out << "; " << printable(First.Advice);
    Out << '\n';
    if (!IsShared || !Style.IsVerbose)
      return;
    for (const FileReport *File : Group) {
      Out.indent(2);
      writeHeading({File->File}, Label, Colour);
      Out << printable(File->Reason) << '\n';
    }
  }

  void writeHeading(const Span &Where, StringRef Label, StringRef Colour, StringRef Others = "") {
    std::string Relative = relativePath(Where.File, Style.Folder);
    std::string Place = printable(Relative.size() <= Where.File.size() ? Relative : Where.File);
    if (Where.Line)
      Place += ":" + utostr(Where.Line) + ":" + utostr(Where.Column);
    Out << paint(Bold, Place + Others + ":") << ' ' << paint(Colour, Label + ":") << ' ';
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
    Excerpt Snippet = excerpt(*Line, Where);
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
      WriteUnder(Edited.Begin, printable(StringRef(Replacement->Replacement).rtrim()));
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

} // namespace

void writeText(raw_ostream &Out, const Report &Result, const TextStyle &Style, SourceReader Read) {
  TextWriter Writer(Out, Style, Read);
  Writer.writeFindings(Result, Severity::Warning);
  Writer.writeAssumedMacros(Result);
  Writer.writeFiles(Result, "note", Cyan, [](const FileReport &File) {
    return File.Status == FileStatus::Analysed && !File.Reason.empty();
  });
  Writer.writeFiles(Result, "partial", Yellow,
                    [](const FileReport &File) { return File.Status == FileStatus::Partial; });
  Writer.writeFiles(Result, "skipped", Yellow, std::mem_fn(&FileReport::HasUnreadCuda));
  // The end of the output is what stays on the screen.
  Writer.writeFindings(Result, Severity::Error);
  if (Style.Layout == TextStyle::Statistics)
    Writer.writeStatistics(Result);
  Out << summarize(Result) << '\n';
}

} // namespace cudalint::report
