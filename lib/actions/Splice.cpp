#include "actions/Splice.h"

#include "support/Encoding.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace cudalint::actions {
namespace {

/// How decoded text lies in a file.
struct Layout {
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
    const UTF8 *Next = Text.bytes_begin();
    for (UTF32 Code;
         UnitSize == 4 && Next != Text.bytes_end() &&
         convertUTF8Sequence(&Next, Text.bytes_end(), &Code, strictConversion) == conversionOK;)
      Append(Code);
    return Bytes;
  }

  /// Where `Text` begins in `Bytes`, if they hold it in this layout.
  std::optional<size_t> find(StringRef Text, StringRef Bytes) const {
    StringRef Body = Bytes;
    Body.consume_front(encode("\xEF\xBB\xBF"));
    size_t Start = Bytes.size() - Body.size();
    Body.consume_back(encode("\x1A"));
    // Decoding stands these two in for a lone return and for a character's second byte.
    bool IsSame = equal(encode(Text), Body, [](char Decoded, char Stored) {
      return Decoded == Stored || Decoded == '\n' || Decoded == '?';
    });
    return IsSame ? std::optional(Start) : std::nullopt;
  }
};

constexpr Layout Layouts[] = {{1, false}, {2, false}, {2, true}, {4, false}, {4, true}};

} // namespace

Expected<std::string> spliceEncoded(StringRef Bytes, ArrayRef<report::Splice> Splices) {
  Expected<std::string> Text = decodeText(Bytes.str());
  if (!Text)
    return Text.takeError();
  for (const Layout &Tried : Layouts) {
    std::optional<size_t> Start = Tried.find(*Text, Bytes);
    if (!Start)
      continue;
    std::string Made = Bytes.take_front(*Start).str();
    StringRef Rest = Bytes.drop_front(*Start);
    auto Take = [&, Done = size_t{0}](size_t End) mutable {
      StringRef Piece = Rest.take_front(Tried.encode(StringRef(*Text).slice(Done, End)).size());
      Rest = Rest.drop_front(Piece.size());
      Done = End;
      return Piece;
    };
    for (const report::Splice &Next : Splices) {
      Made += Take(Next.Begin);
      Made += Tried.encode(Next.Text);
      Take(Next.End);
    }
    return Made + Rest.str();
  }
  return createStringError("has an encoding that cannot be written");
}

} // namespace cudalint::actions
