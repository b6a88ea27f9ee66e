// Gathers the JSON of one message as it arrives, within limits of size and nesting.
#pragma once

#include "support/Json.h"

namespace cudalint::lsp {

/// A value that is nested too deeply becomes null, and a string is cut soon after it has grown
/// longer than a file may be. So the message can still be answered.
class MessageBody {
public:
  explicit MessageBody(uint64_t MaxFileBytes) : MaxFileBytes(MaxFileBytes) {}

  void append(llvm::StringRef Bytes);
  /// Nothing if the message is too large even after truncation.
  std::optional<std::string> take();

private:
  /// Counts one byte of a string, and returns whether to keep it.
  bool keepsInString(char Byte);
  bool isTooLarge() const;

  uint64_t MaxFileBytes;
  std::string Json;
  JsonNesting Nesting;
  /// The number of bytes outside strings. Each may become a JSON value of dozens of bytes.
  uint64_t Punctuation = 0;
  /// The length of the string being read. An escape counts as one.
  uint64_t Characters = 0;
  /// The bytes that are left of the escape being read, as far as is known.
  unsigned EscapeLeft = 0;
};

} // namespace cudalint::lsp
