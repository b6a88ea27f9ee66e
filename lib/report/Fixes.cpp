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
  Lines All;
  for (; !Text.empty(); Text = Text.drop_front(All.back().size()))
    All.push_back(Text.take_front(std::min(Text.find('\n'), Text.size()) + 1));
  return All;
}

/// Old lines that give way to new ones.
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
  size_t At = Changes.front().OldBegin - Before, NewAt = Changes.front().NewBegin - Before;
  Out << "@@ -" << At + 1 << ',' << Changes.back().OldEnd + After - At << " +" << NewAt + 1 << ','
      << Changes.back().NewEnd + After - NewAt << " @@\n";
  for (const Change &Next : Changes) {
    Write(' ', Old, At, Next.OldBegin);
    Write('-', Old, Next.OldBegin, Next.OldEnd);
    Write('+', New, Next.NewBegin, Next.NewEnd);
    At = Next.OldEnd;
  }
  Write(' ', Old, At, At + After);
}

bool isInName(char Next) { return isAlnum(Next) || Next == '_'; }

/// Whether the preprocessor would take the call for one argument of a macro.
bool isOneArgument(StringRef Call) {
  int Depth = 0;
  for (char Next : Call) {
    Depth += (Next == '(') - (Next == ')');
    if (Next == ',' && Depth == 0)
      return false;
  }
  return true;
}

bool hasDirective(StringRef Text) {
  return any_of(split(Text, '\n'), [](StringRef Line) { return Line.ltrim().starts_with("#"); });
}

bool fitAroundStatement(Fix &Offered, const SourceText &File, bool NeedsBraces) {
  Edit &Open = Offered.Edits.front(), &Close = Offered.Edits.back();
  size_t Begin = File.offsets(Open.Where)->first, End = File.offsets(Close.Where)->first;
  StringRef Before = File.code().take_front(Begin).rtrim();
  StringRef After = File.code().drop_front(End).ltrim();
  StringRef Word = Before.take_back(find_if_not(reverse(Before), isInName) - Before.rbegin());
  bool BeginsStatement = !Before.empty() && (StringRef(";{}):").contains(Before.back()) ||
                                             Word == "else" || Word == "do");
  if (!BeginsStatement || !After.consume_front(";") ||
      !isOneArgument(File.code().slice(Begin, End)) || hasDirective(File.text().slice(Begin, End)))
    return false;
  if (!NeedsBraces && Word != "do" && After.ltrim().take_while(isInName) != "else")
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

bool fitToText(Fix &Offered, Sources &Text, bool NeedsBraces) {
  auto IsInFile = [&](const Edit &Next) {
    return Text[Next.Where.File].offsets(Next.Where).has_value();
  };
  if (Offered.Edits.empty() || !all_of(Offered.Edits, IsInFile))
    return false;
  return Offered.Wrapper.empty() ||
         fitAroundStatement(Offered, Text[Offered.Edits.front().Where.File], NeedsBraces);
}

bool FixSet::add(const Fix &Offered) {
  std::vector<std::pair<std::string, Splice>> Added;
  for (const Edit &Next : Offered.Edits) {
    auto Ends = Text[Next.Where.File].offsets(Next.Where);
    auto Touches = [&](const Splice &Other) {
      return Other.Begin <= Ends->second && Ends->first <= Other.End;
    };
    auto Taken = ByFile.find(Next.Where.File);
    if (!Ends || (Taken != ByFile.end() && any_of(Taken->second, Touches)))
      return false;
    Added.emplace_back(Next.Where.File, Splice{Ends->first, Ends->second, Next.Replacement});
  }
  for (const auto &[Path, Next] : Added)
    ByFile[Path].insert(upper_bound(ByFile[Path], Next), Next);
  return !Added.empty();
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
  for (ArrayRef<Change> Left = Changes; !Left.empty();) {
    size_t Count = 1;
    while (Count < Left.size() && Left[Count].OldBegin - Left[Count - 1].OldEnd <= 2 * ContextLines)
      ++Count;
    writeHunk(Out, Old, New, Left.take_front(Count));
    Left = Left.drop_front(Count);
  }
  return Diff;
}

} // namespace cudalint::report
