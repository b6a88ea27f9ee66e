#include "support/Encoding.h"

#include "support/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"

#include <optional>

using namespace llvm;

namespace cudalint {
namespace {

constexpr size_t SampleSize = 4096;

struct WideEncoding {
  size_t UnitSize;
  bool IsBigEndian;

  uint32_t unitAt(StringRef Bytes, size_t Offset) const {
    uint32_t Unit = 0;
    for (size_t Index = 0; Index < UnitSize; ++Index)
      Unit = Unit << 8 | Bytes.bytes_begin()[Offset + (IsBigEndian ? Index : UnitSize - 1 - Index)];
    return Unit;
  }

  /// With no byte order mark, source code shows itself by being mostly ASCII.
  bool fits(StringRef Bytes) const {
    if (Bytes.size() < UnitSize)
      return false;
    if (unitAt(Bytes, 0) == UNI_UTF16_BYTE_ORDER_MARK_NATIVE)
      return true;
    size_t Units = std::min(Bytes.size(), SampleSize) / UnitSize, Ascii = 0;
    for (size_t Index = 0; Index < Units; ++Index) {
      uint32_t Unit = unitAt(Bytes, Index * UnitSize);
      Ascii += Unit < 0x80 && (isPrint(Unit) || isSpace(Unit));
    }
    return Ascii * 2 > Units;
  }

  std::optional<std::string> decode(StringRef Bytes) const {
    std::vector<UTF32> Units;
    for (size_t Offset = 0; Offset + UnitSize <= Bytes.size(); Offset += UnitSize)
      Units.push_back(unitAt(Bytes, Offset));
    std::string Text;
    bool IsValid =
        UnitSize == 4
            ? convertUTF32ToUTF8String(Units, Text)
            : convertUTF16ToUTF8String(std::vector<UTF16>(Units.begin(), Units.end()), Text);
    return IsValid && Bytes.size() % UnitSize == 0 ? std::optional(Text) : std::nullopt;
  }
};

constexpr WideEncoding WideEncodings[] = {{4, false}, {4, true}, {2, false}, {2, true}};

bool isBinary(StringRef Text) {
  // A stray NUL in a comment is not enough: compilers only warn of it.
  StringRef Sample = Text.take_front(SampleSize);
  // Strings for a terminal hold its escapes as they are.
  size_t Controls = count_if(Sample, [](char Byte) {
    return isASCII(Byte) && !isPrint(Byte) && !isSpace(Byte) &&
           !StringRef("\a\b\x1B").contains(Byte);
  });
  return Controls > 1 && Controls * 32 > Sample.size();
}

/// In GBK, Big5 and Shift JIS a character's second byte may be that of a backslash. At the end of a
/// comment it would make the next line part of the comment.
void hideTrailingBackslashBytes(std::string &Text) {
  for (size_t Index = 0; Index + 2 < Text.size(); ++Index) {
    if (isASCII(Text[Index]))
      continue;
    ++Index;
    if (Text[Index] == '\\' && (Text[Index + 1] == '\n' || Text[Index + 1] == '\r'))
      Text[Index] = '?';
  }
}

void endLinesAtLoneReturns(std::string &Text) {
  for (size_t At = Text.find('\r'); At != std::string::npos; At = Text.find('\r', At + 1))
    if (Text[At + 1] != '\n')
      Text[At] = '\n';
}

} // namespace

Expected<std::string> decodeText(std::string Bytes) {
  if (StringRef(Bytes).take_front(SampleSize).contains('\0')) {
    const WideEncoding *Wide =
        find_if(WideEncodings, [&](const WideEncoding &Tried) { return Tried.fits(Bytes); });
    if (Wide != std::end(WideEncodings)) {
      std::optional<std::string> Text = Wide->decode(Bytes);
      if (!Text)
        return createStringError("is not valid UTF-" + Twine(Wide->UnitSize * 8));
      Bytes = std::move(*Text);
    }
  }
  if (isBinary(Bytes))
    return createStringError("is a binary file, not source text");
  if (StringRef(Bytes).starts_with("\xEF\xBB\xBF"))
    Bytes.erase(0, 3);
  // DOS editors end a file with Ctrl-Z.
  if (StringRef(Bytes).ends_with("\x1A"))
    Bytes.pop_back();
  if (!json::isUTF8(Bytes))
    hideTrailingBackslashBytes(Bytes);
  endLinesAtLoneReturns(Bytes);
  return Bytes;
}

Expected<std::string> readText(StringRef Path) {
  Expected<std::string> Bytes = readFile(Path);
  return Bytes ? decodeText(std::move(*Bytes)) : Bytes.takeError();
}

Expected<std::string> readText(StringRef Path, const Overlays &Unsaved) {
  auto Found = Unsaved.find(Path);
  return Found == Unsaved.end() ? readText(Path) : decodeText(Found->second);
}

void SizeError::log(raw_ostream &Out) const {
  Out << "is larger than " << MaxMegabytes << " MB; --max-file-size raises the limit";
}

Expected<std::string> readSource(StringRef Path, unsigned MaxMegabytes, const Overlays &Unsaved) {
  auto Found = Unsaved.find(Path);
  bool IsUnsaved = Found != Unsaved.end();
  if ((IsUnsaved ? Found->second.size() : stampOf(Path.str()).Size) > uint64_t{MaxMegabytes} << 20)
    return make_error<SizeError>(MaxMegabytes);
  Expected<std::string> Bytes = IsUnsaved ? Found->second : readFile(Path, MaxMegabytes);
  return Bytes ? decodeText(std::move(*Bytes)) : Bytes.takeError();
}

} // namespace cudalint
