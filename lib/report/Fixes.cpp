#include "report/Fixes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace cudalint::report {
namespace {

constexpr size_t ContextLines = 3;

using Lines = std::vector<StringRef>;

/// Each with its line end.
Lines splitLines(StringRef Text) {
  Lines Result;
  for (; !Text.empty(); Text = Text.drop_front(Result.back().size()))
    Result.push_back(Text.take_front(std::min(Text.find('\n'), Text.size()) + 1));
  return Result;
}

/// A range of old lines, and the range of new lines that replaces it.
struct Change {
  size_t OldBegin, OldEnd, NewBegin, NewEnd;
};

/// Fixes seldom add or remove a line. Where they do, all between the first and the last difference
/// is one change.
std::vector<Change> findChanges(const Lines &Old, const Lines &New) {
  if (Old.size() != New.size()) {
    size_t Head = std::ranges::mismatch(Old, New).in1 - Old.begin();
    size_t Tail =
        std::mismatch(Old.rbegin(), Old.rend(), New.rbegin(), New.rend()).first - Old.rbegin();
    Tail = std::min(Tail, std::min(Old.size(), New.size()) - Head);
    return {{Head, Old.size() - Tail, Head, New.size() - Tail}};
  }
  std::vector<Change> Changes;
  for (size_t Line = 0; Line < Old.size(); ++Line) {
    if (Old[Line] == New[Line])
      continue;
    if (Changes.empty() || Changes.back().OldEnd != Line)
      Changes.push_back({Line, Line, Line, Line});
    Changes.back().OldEnd = Changes.back().NewEnd = Line + 1;
  }
  return Changes;
}

void writeHunk(raw_ostream &Out, const Lines &Old, const Lines &New, ArrayRef<Change> Changes) {
  auto Write = [&](char Mark, const Lines &From, size_t Begin, size_t End) {
    for (StringRef Line : ArrayRef(From).slice(Begin, End - Begin))
      Out << Mark << Line << (Line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
  };
  size_t Before = std::min(ContextLines, Changes.front().OldBegin);
  size_t After = std::min(ContextLines, Old.size() - Changes.back().OldEnd);
  size_t OldLine = Changes.front().OldBegin - Before, NewLine = Changes.front().NewBegin - Before;
  Out << "@@ -" << OldLine + 1 << ',' << Changes.back().OldEnd + After - OldLine << " +"
      << NewLine + 1 << ',' << Changes.back().NewEnd + After - NewLine << " @@\n";
  for (const Change &Current : Changes) {
    Write(' ', Old, OldLine, Current.OldBegin);
    Write('-', Old, Current.OldBegin, Current.OldEnd);
    Write('+', New, Current.NewBegin, Current.NewEnd);
    OldLine = Current.OldEnd;
  }
  Write(' ', Old, OldLine, OldLine + After);
}

bool isIdentifierChar(char C) { return isAlnum(C) || C == '_'; }

/// Whether the preprocessor would take the call for one argument of a macro.
bool isOneArgument(StringRef Call) {
  int Depth = 0;
  for (char C : Call) {
    Depth += (C == '(') - (C == ')');
    if (C == ',' && Depth == 0)
      return false;
  }
  return true;
}

bool hasDirective(StringRef Text) {
  return any_of(split(Text, '\n'), [](StringRef Line) { return Line.ltrim().starts_with("#"); });
}

/// Checks that a fix's wrapper macro would enclose a whole statement, and adds braces if needed.
bool fitAroundStatement(Fix &Candidate, const SourceText &File, bool NeedsBraces) {
  Edit &Open = Candidate.Edits.front(), &Close = Candidate.Edits.back();
  size_t Begin = File.offsets(Open.Where)->first, End = File.offsets(Close.Where)->first;
  StringRef Before = File.code().take_front(Begin).rtrim();
  StringRef After = File.code().drop_front(End).ltrim();
  StringRef PreviousWord =
      Before.take_back(find_if_not(reverse(Before), isIdentifierChar) - Before.rbegin());
  bool BeginsStatement = !Before.empty() && (StringRef(";{}):").contains(Before.back()) ||
                                             PreviousWord == "else" || PreviousWord == "do");
  bool IsWholeStatement = BeginsStatement && After.consume_front(";");
  if (!IsWholeStatement || !isOneArgument(File.code().slice(Begin, End)) ||
      hasDirective(File.text().slice(Begin, End)))
    return false;
  bool PrecedesElse = After.ltrim().take_while(isIdentifierChar) == "else";
  if (!NeedsBraces && PreviousWord != "do" && !PrecedesElse)
    return true;
  StringRef Ending = File.text().slice(End, File.code().size() - After.size());
  if (Ending.ltrim(" \t") != ";")
    return false;
  Open.Replacement = "{ " + Open.Replacement;
  Close.Replacement += "; }";
  Close.Where.EndLine = Close.Where.Line;
  Close.Where.EndColumn = Close.Where.Column + Ending.size();
  return true;
}

} // namespace

bool fitToText(Fix &Candidate, Sources &Text, bool NeedsBraces) {
  auto IsInFile = [&](const Edit &TextEdit) {
    return Text[TextEdit.Where.File].offsets(TextEdit.Where).has_value();
  };
  if (Candidate.Edits.empty() || !all_of(Candidate.Edits, IsInFile))
    return false;
  return Candidate.Wrapper.empty() ||
         fitAroundStatement(Candidate, Text[Candidate.Edits.front().Where.File], NeedsBraces);
}

bool FixSet::add(const Fix &Candidate) {
  std::vector<std::pair<std::string, Splice>> NewSplices;
  for (const Edit &TextEdit : Candidate.Edits) {
    auto Offsets = Text[TextEdit.Where.File].offsets(TextEdit.Where);
    auto Touches = [&](const Splice &Other) {
      return Other.Begin <= Offsets->second && Offsets->first <= Other.End;
    };
    auto Existing = ByFile.find(TextEdit.Where.File);
    if (!Offsets || (Existing != ByFile.end() && any_of(Existing->second, Touches)))
      return false;
    NewSplices.emplace_back(TextEdit.Where.File,
                            Splice{Offsets->first, Offsets->second, TextEdit.Replacement});
  }
  for (const auto &[Path, NewSplice] : NewSplices)
    ByFile[Path].insert(upper_bound(ByFile[Path], NewSplice), NewSplice);
  return !NewSplices.empty();
}

std::string unifiedDiff(StringRef Path, StringRef OldText, StringRef NewText) {
  Lines Old = splitLines(OldText), New = splitLines(NewText);
  std::vector<Change> Changes = findChanges(Old, New);
  std::string Diff;
  raw_string_ostream Out(Diff);
  // The tab ends a name that has spaces.
  StringRef End = Path.contains(' ') ? "\t\n" : "\n";
  if (!Changes.empty())
    Out << "--- a/" << Path << End << "+++ b/" << Path << End;
  for (ArrayRef<Change> Remaining = Changes; !Remaining.empty();) {
    size_t Count = 1;
    while (Count < Remaining.size() &&
           Remaining[Count].OldBegin - Remaining[Count - 1].OldEnd <= 2 * ContextLines)
      ++Count;
    writeHunk(Out, Old, New, Remaining.take_front(Count));
    Remaining = Remaining.drop_front(Count);
  }
  return Diff;
}

} // namespace cudalint::report
