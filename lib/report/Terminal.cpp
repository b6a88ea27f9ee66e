#include "report/Terminal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace cudalint::report {
namespace {

constexpr size_t TabWidth = 8;
constexpr size_t LongestLine = 200;

struct Glyph {
  std::string Text;
  size_t Width = 0;
};

Glyph escaped(const std::string &Code) { return {"<" + Code + ">", Code.size() + 2}; }

/// Takes the first character off `Text`.
Glyph takeGlyph(StringRef &Text) {
  const UTF8 *Cursor = Text.bytes_begin();
  UTF32 Code = 0;
  if (convertUTF8Sequence(&Cursor, Text.bytes_end(), &Code, strictConversion) != conversionOK) {
    uint8_t Byte = Text.front();
    Text = Text.drop_front();
    return escaped(utohexstr(Byte));
  }
  StringRef Character = Text.take_front(Cursor - Text.bytes_begin());
  Text = Text.drop_front(Character.size());
  int Width = sys::unicode::columnWidthUTF8(Character);
  if (Width < 0 || sys::unicode::isFormatting(static_cast<int>(Code)))
    return escaped("U+" + utohexstr(Code, /*LowerCase=*/false, /*Width=*/Code > 0xFFFF ? 6 : 4));
  return {Character.str(), static_cast<size_t>(Width)};
}

} // namespace

std::string printable(StringRef Text) {
  std::string Result;
  while (!Text.empty())
    Result += takeGlyph(Text).Text;
  return Result;
}

Excerpt excerpt(StringRef Line, size_t Begin, size_t End) {
  Begin = std::min(Begin, Line.size());
  size_t First = Line.size() > LongestLine && Begin > LongestLine / 2 ? Begin - LongestLine / 2 : 0;
  while (First > 0 && First < Begin && (Line[First] & 0xC0) == 0x80)
    ++First;

  Excerpt Result{First > 0 ? "..." : ""};
  size_t Column = Result.Begin = Result.End = Result.Text.size();
  Result.BeginByte = Result.EndByte = Column;
  StringRef Rest = Line.drop_front(First);
  auto Offset = [&] { return Line.size() - Rest.size(); };
  while (!Rest.empty() && Offset() < First + LongestLine) {
    size_t TabStop = TabWidth - Column % TabWidth;
    Glyph Current =
        Rest.consume_front("\t") ? Glyph{std::string(TabStop, ' '), TabStop} : takeGlyph(Rest);
    Result.Text += Current.Text;
    Column += Current.Width;
    if (Offset() <= Begin) {
      Result.Begin = Column;
      Result.BeginByte = Result.Text.size();
    }
    if (Offset() <= std::max(Begin, End)) {
      Result.End = Column;
      Result.EndByte = Result.Text.size();
    }
  }
  if (!Rest.empty())
    Result.Text += "...";
  Result.End = std::max(Result.End, Result.Begin + 1);
  return Result;
}

Excerpt excerpt(StringRef Line, const Span &Where) {
  size_t End = Where.EndLine > Where.Line ? Line.size() : std::max(Where.EndColumn, 1U) - 1;
  return excerpt(Line, std::max(Where.Column, 1U) - 1, End);
}

} // namespace cudalint::report
