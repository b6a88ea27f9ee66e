#include "actions/Splice.h"

#include "support/Encoding.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace cudalint::actions {
namespace {

/// A way to store text in a file: UTF-8, UTF-16 or UTF-32, and the byte order.
struct TextEncoding {
  size_t UnitSize;
  bool IsBigEndian;

  std::string encode(StringRef Text) const {
    if (UnitSize == 1)
      return Text.str();
    std::string Bytes;
    auto Append = [&](uint32_t Unit) {
      for (size_t Index = 0; Index < UnitSize; ++Index)
        Bytes += static_cast<char>(Unit >> 8 * (IsBigEndian ? UnitSize - 1 - Index : Index));
    };
    if (SmallVector<UTF16> Units; UnitSize == 2 && convertUTF8ToUTF16String(Text, Units))
      for_each(Units, Append);
    const UTF8 *Cursor = Text.bytes_begin();
    for (UTF32 Code;
         UnitSize == 4 && Cursor != Text.bytes_end() &&
         convertUTF8Sequence(&Cursor, Text.bytes_end(), &Code, strictConversion) == conversionOK;)
      Append(Code);
    return Bytes;
  }

  /// Where `Text` begins in `Bytes`, if they hold it in this encoding.
  std::optional<size_t> find(StringRef Text, StringRef Bytes) const {
    StringRef Body = Bytes;
    Body.consume_front(encode("\xEF\xBB\xBF"));
    size_t Start = Bytes.size() - Body.size();
    Body.consume_back(encode("\x1A"));
    // Decoding turns a lone carriage return into '\n', and a multibyte character's trailing
    // backslash at the end of a line into '?'.
    bool IsSame = equal(encode(Text), Body, [](char Decoded, char Stored) {
      return Decoded == Stored || Decoded == '\n' || Decoded == '?';
    });
    return IsSame ? std::optional(Start) : std::nullopt;
  }
};

constexpr TextEncoding Encodings[] = {{1, false}, {2, false}, {2, true}, {4, false}, {4, true}};

} // namespace

Expected<std::string> spliceEncoded(StringRef Bytes, ArrayRef<report::Splice> Splices) {
  Expected<std::string> Text = decodeText(Bytes.str());
  if (!Text)
    return Text.takeError();
  for (const TextEncoding &Encoding : Encodings) {
    std::optional<size_t> Start = Encoding.find(*Text, Bytes);
    if (!Start)
      continue;
    std::string Result = Bytes.take_front(*Start).str();
    StringRef Rest = Bytes.drop_front(*Start);
    auto Take = [&, Offset = size_t{0}](size_t End) mutable {
      StringRef Piece =
          Rest.take_front(Encoding.encode(StringRef(*Text).slice(Offset, End)).size());
      Rest = Rest.drop_front(Piece.size());
      Offset = End;
      return Piece;
    };
    for (const report::Splice &Edit : Splices) {
      Result += Take(Edit.Begin);
      Result += Encoding.encode(Edit.Text);
      Take(Edit.End);
    }
    return Result + Rest.str();
  }
  return createStringError("has an encoding that cannot be written");
}

} // namespace cudalint::actions
