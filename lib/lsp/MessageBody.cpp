#include "lsp/MessageBody.h"

using namespace llvm;

namespace cudalint::lsp {
namespace {

constexpr uint64_t MaxPunctuation = 4 << 20;
/// Decoding may drop a byte order mark, and a text that was cut must stay over the limit.
constexpr uint64_t Margin = 16;
/// As `\u001b`.
constexpr uint64_t LongestEscape = 6;

} // namespace

bool MessageBody::isTooLarge() const {
  return Punctuation > MaxPunctuation ||
         Json.size() > (LongestEscape * MaxFileBytes) + MaxPunctuation;
}

bool MessageBody::keepsInString(char Byte) {
  constexpr unsigned HexDigits = 4;
  if (EscapeLeft) {
    EscapeLeft = Nesting.IsEscaped && Byte == 'u' ? HexDigits : EscapeLeft - 1;
  } else if (Byte == '"') {
    return true;
  } else {
    ++Characters;
    EscapeLeft = Byte == '\\';
  }
  return Characters <= MaxFileBytes + Margin;
}

void MessageBody::append(StringRef Bytes) {
  if (isTooLarge())
    return;
  for (char Byte : Bytes) {
    bool WasTooDeep = Nesting.Depth > MaxJsonDepth, WasInString = Nesting.IsInString;
    if (!WasInString)
      Characters = EscapeLeft = 0;
    bool IsKept = !WasInString || keepsInString(Byte);
    Nesting.add(Byte);
    if (WasTooDeep || !IsKept)
      continue;
    Punctuation += !WasInString;
    if (Nesting.Depth > MaxJsonDepth)
      Json += "null";
    else
      Json += Byte;
  }
}

std::optional<std::string> MessageBody::take() {
  return isTooLarge() ? std::nullopt : std::optional(std::move(Json));
}

} // namespace cudalint::lsp
