#include "report/Sources.h"

#include "report/Code.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace cudalint::report {

SourceText::SourceText(StringRef Path, std::string Content)
    : Path(Path), Text(std::move(Content)), LineStarts{0}, IsAscii(isASCII(Text)) {
  for (size_t Offset = Text.find('\n'); Offset != std::string::npos;
       Offset = Text.find('\n', Offset + 1))
    LineStarts.push_back(Offset + 1);
}

StringRef SourceText::code() const {
  if (!Code)
    Code = blankNonCode(Path, Text);
  return *Code;
}

StringRef SourceText::line(uint32_t Number) const {
  if (Number == 0 || Number > lineCount())
    return {};
  size_t End = Number < lineCount() ? LineStarts[Number] - 1 : Text.size();
  return text().slice(LineStarts[Number - 1], End).rtrim('\r');
}

std::optional<size_t> SourceText::offset(uint32_t Line, uint32_t Column) const {
  if (Line == 0 || Line > lineCount() || Column == 0 || Column > line(Line).size() + 1)
    return std::nullopt;
  return LineStarts[Line - 1] + Column - 1;
}

std::optional<std::pair<size_t, size_t>> SourceText::offsets(const Span &Where) const {
  std::optional<size_t> Begin = offset(Where.Line, Where.Column);
  std::optional<size_t> End = Where.EndLine ? offset(Where.EndLine, Where.EndColumn) : Begin;
  if (!Begin || !End || *End < *Begin)
    return std::nullopt;
  return std::pair(*Begin, *End);
}

uint32_t SourceText::utf16Column(uint32_t Line, uint32_t Column) const {
  if (IsAscii)
    return Column;
  StringRef Before = line(Line).take_front(Column - 1);
  SmallVector<UTF16, 128> Units;
  // In other encodings, and past the end, a byte is taken for a character.
  return convertUTF8ToUTF16String(Before, Units) ? Column - Before.size() + Units.size() : Column;
}

const SourceText &Sources::operator[](StringRef Path) {
  auto It = Files.find(Path);
  return (It != Files.end() ? It : Files.try_emplace(Path, Path, Read(Path)).first)->second;
}

} // namespace cudalint::report
