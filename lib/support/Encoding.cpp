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

/// Turns the bytes into UTF-8 if they begin with the byte order mark of UTF-16 or UTF-32.
Error convertWideText(std::string &Bytes) {
  ArrayRef<char> Raw(Bytes.data(), Bytes.size());
  bool IsUtf32 = StringRef(Bytes).starts_with({"\xFF\xFE\0\0", 4}) ||
                 StringRef(Bytes).starts_with({"\0\0\xFE\xFF", 4});
  if (!IsUtf32 && !hasUTF16ByteOrderMark(Raw))
    return Error::success();
  std::string Text;
  if (!(IsUtf32 ? convertUTF32ToUTF8String(Raw, Text) : convertUTF16ToUTF8String(Raw, Text)))
    return createStringError(IsUtf32 ? "is not valid UTF-32" : "is not valid UTF-16");
  Bytes = std::move(Text);
  return Error::success();
}

bool isBinary(StringRef Text) {
  // A stray NUL in a comment is not enough: compilers only warn of it.
  StringRef Sample = Text.take_front(SampleSize);
  // Bell, backspace and escape are not counted: string literals for terminals contain them raw.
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
  for (size_t Offset = Text.find('\r'); Offset != std::string::npos;
       Offset = Text.find('\r', Offset + 1))
    if (Text[Offset + 1] != '\n')
      Text[Offset] = '\n';
}

} // namespace

Expected<std::string> decodeText(std::string Bytes) {
  if (Error Failure = convertWideText(Bytes))
    return Failure;
  if (isBinary(Bytes))
    return createStringError("is a binary file, or UTF-16 or UTF-32 text with no byte order mark");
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
  auto It = Unsaved.find(Path);
  return It == Unsaved.end() ? readText(Path) : decodeText(It->second);
}

void SizeError::log(raw_ostream &Out) const {
  Out << "is larger than " << MaxMegabytes << " MB; --max-file-size raises the limit";
}

Expected<std::string> readSource(StringRef Path, unsigned MaxMegabytes, const Overlays &Unsaved) {
  auto It = Unsaved.find(Path);
  bool IsUnsaved = It != Unsaved.end();
  if ((IsUnsaved ? It->second.size() : stampOf(Path.str()).Size) > uint64_t{MaxMegabytes} << 20)
    return make_error<SizeError>(MaxMegabytes);
  Expected<std::string> Bytes = IsUnsaved ? It->second : readFile(Path, MaxMegabytes);
  return Bytes ? decodeText(std::move(*Bytes)) : Bytes.takeError();
}

} // namespace cudalint
