// Parses untrusted JSON.
#pragma once

#include "llvm/Support/JSON.h"

namespace cudalint {

/// LLVM's parser recurses for each level, and has no limit of its own.
inline constexpr unsigned MaxJsonDepth = 256;

/// Follows a JSON text byte by byte, without parsing it.
struct JsonNesting {
  /// The arrays and objects that are open.
  size_t Depth = 0;
  bool IsInString = false;
  /// Whether a backslash in a string came last.
  bool IsEscaped = false;

  void add(char Byte) {
    if (IsInString) {
      IsInString = IsEscaped || Byte != '"';
      IsEscaped = !IsEscaped && Byte == '\\';
    } else if (Byte == '"') {
      IsInString = true;
    } else if (Byte == '[' || Byte == '{') {
      ++Depth;
    } else if ((Byte == ']' || Byte == '}') && Depth > 0) {
      --Depth;
    }
  }
};

/// As `llvm::json::parse`, but deep nesting is an error.
inline llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text) {
  JsonNesting Nesting;
  for (char Byte : Text) {
    Nesting.add(Byte);
    if (Nesting.Depth > MaxJsonDepth)
      return llvm::createStringError("it is nested more than " + llvm::Twine(MaxJsonDepth) +
                                     " levels deep");
  }
  return llvm::json::parse(Text);
}

/// An error names the place of the fault, starting from `RootName`.
template <typename T> llvm::Expected<T> parseJson(llvm::StringRef Text, const char *RootName) {
  llvm::Expected<llvm::json::Value> Parsed = parseJson(Text);
  if (!Parsed)
    return Parsed.takeError();
  llvm::json::Path::Root Root(RootName);
  T Result;
  if (!fromJSON(*Parsed, Result, Root))
    return Root.getError();
  return Result;
}

} // namespace cudalint
