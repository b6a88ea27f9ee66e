// Closes a namespace whose last brace Clang skipped while it recovered from an error.
#pragma once

#include "frontend/clang/parse/Errors.h"

namespace clang {
class Preprocessor;
class Token;
} // namespace clang

namespace cudalint::frontend {

/// All later code would lie in that namespace, and its names would no longer be found. So an
/// outermost namespace with errors is followed by spare braces, which do no harm at file scope.
class OpenNamespaces {
public:
  OpenNamespaces(clang::Preprocessor &PP, const ErrorLog &Log) : PP(PP), Log(Log) {}

  /// To be given each token that the parser gets.
  void watch(const clang::Token &Next);

private:
  void addSpareBraces(clang::SourceLocation Where);

  clang::Preprocessor &PP;
  const ErrorLog &Log;
  unsigned Depth = 0;
  bool IsNamespace = false;
  size_t EarlierErrors = 0;
};

} // namespace cudalint::frontend
