// A text as tokens, with no preprocessing.
#pragma once

#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace cudalint::frontend {

struct RawToken {
  /// Keywords are `raw_identifier` too.
  clang::tok::TokenKind Kind = clang::tok::eof;
  bool StartsLine = false;
  uint32_t Offset = 0;
  llvm::StringRef Text;

  bool is(clang::tok::TokenKind Other) const { return Kind == Other; }
  bool isName() const { return Kind == clang::tok::raw_identifier; }
};

/// Comments are left out. The tokens point into `Text`.
void forEachToken(llvm::StringRef Text, llvm::function_ref<void(const RawToken &)> Visit);
/// All the tokens in one vector, which takes up to 24 times the memory of the text.
std::vector<RawToken> tokenize(llvm::StringRef Text);

/// The tokens of the first logical line (a backslash joins lines). `Tokens` must not be empty.
llvm::ArrayRef<RawToken> firstLine(llvm::ArrayRef<RawToken> Tokens);

/// Whether `Name` is a keyword of C, C++ or CUDA.
bool isKeyword(llvm::StringRef Name);

/// The token at `Index`, or `eof` beyond either end.
inline RawToken tokenAt(llvm::ArrayRef<RawToken> Tokens, size_t Index) {
  return Index < Tokens.size() ? Tokens[Index] : RawToken();
}

} // namespace cudalint::frontend
