#include "Markdown.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace cudalint::command {
namespace {

constexpr size_t MaxWidth = 100;

/// Puts code in single quotes, as the findings do, and drops emphasis and the targets of links.
std::string withoutMarkup(StringRef Text) {
  std::string Result;
  while (!Text.empty()) {
    if (Text.consume_front("`")) {
      auto [Code, Rest] = Text.split('`');
      Result += "'" + Code.str() + "'";
      Text = Rest;
    } else if (Text.consume_front("](")) {
      Text = Text.split(')').second;
    } else if (Text.starts_with("[") && Text.split(']').second.starts_with("(")) {
      Text = Text.drop_front();
    } else if (!Text.consume_front("**")) {
      Result += Text.front();
      Text = Text.drop_front();
    }
  }
  return Result;
}

/// The cells of a table's row. In a cell, a bar has a backslash before it.
SmallVector<std::string> cellsOf(StringRef Row) {
  SmallVector<std::string> Cells;
  for (StringRef Piece : split(Row.drop_front().drop_back(), '|'))
    if (!Cells.empty() && Cells.back().ends_with('\\'))
      Cells.back().replace(Cells.back().size() - 1, 1, "|" + Piece.str());
    else
      Cells.push_back(Piece.str());
  return Cells;
}

class PageWriter {
public:
  PageWriter(raw_ostream &Out, StringRef Markdown) : Out(Out) {
    Markdown.rtrim().split(AllLines, '\n');
    Lines = AllLines;
    if (unsigned Columns = sys::Process::StandardOutColumns())
      Width = std::min<size_t>(Columns, MaxWidth);
  }

  void write() {
    while (!Lines.empty()) {
      StringRef Line = Lines.consume_front();
      if (Line.empty())
        Out << '\n';
      else if (Line.starts_with("```"))
        writeCode();
      else if (Line.starts_with("#"))
        writeHeading(Line);
      else if (Line.starts_with("|"))
        writeTable(cellsOf(Line));
      else if (Line.consume_front("- "))
        wrap("- ", paragraph(Line));
      else
        wrap("", paragraph(Line));
    }
  }

private:
  std::string paragraph(StringRef First) {
    std::string Text = First.str();
    while (!Lines.empty() && !Lines.front().empty() && !Lines.front().starts_with("- "))
      Text += " " + Lines.consume_front().str();
    return Text;
  }

  void writeHeading(StringRef Line) {
    std::string Title = withoutMarkup(Line.ltrim("# "));
    Out << Title << '\n' << std::string(Title.size(), Line.starts_with("##") ? '-' : '=') << '\n';
  }

  void writeCode() {
    while (!Lines.empty()) {
      StringRef Line = Lines.consume_front();
      if (Line.starts_with("```"))
        return;
      Out.indent(Line.empty() ? 0 : 4) << Line << '\n';
    }
  }

  /// The cells are too long to stand side by side, so each row becomes an item of a list.
  void writeTable(ArrayRef<std::string> Titles) {
    for (Lines = Lines.drop_front(); !Lines.empty() && Lines.front().starts_with("|");) {
      StringRef Lead = "- ";
      for (auto [Title, Cell] : zip(Titles, cellsOf(Lines.consume_front())))
        if (StringRef Name = StringRef(Title).trim(); !StringRef(Cell).trim().empty())
          wrap(std::exchange(Lead, "  "), Name.str() + (Name.empty() ? "" : ":") + Cell);
    }
  }

  void wrap(StringRef Lead, StringRef Markdown) {
    std::string Text = withoutMarkup(Markdown);
    SmallVector<StringRef> Words;
    SplitString(Text, Words);
    Out << Lead;
    size_t Column = Lead.size();
    for (StringRef Word : Words) {
      if (Column > Lead.size() && Column + 1 + Word.size() > Width) {
        (Out << '\n').indent(Lead.size());
        Column = Lead.size();
      }
      bool IsFirst = Column == Lead.size();
      Out << (IsFirst ? "" : " ") << Word;
      Column += Word.size() + !IsFirst;
    }
    Out << '\n';
  }

  raw_ostream &Out;
  SmallVector<StringRef, 0> AllLines;
  /// Those still to be written.
  ArrayRef<StringRef> Lines;
  size_t Width = MaxWidth;
};

} // namespace

void writeAsText(raw_ostream &Out, StringRef Markdown) { PageWriter(Out, Markdown).write(); }

} // namespace cudalint::command
