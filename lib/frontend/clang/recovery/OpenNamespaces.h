// Closes a namespace whose last brace Clang skipped while it recovered from an error.
#pragma once

#include "frontend/clang/parse/Errors.h"

namespace clang {
class Preprocessor;
class Token;
} // namespace clang

namespace cudalint::frontend {

/// If the namespace stayed open, all later code would be declared inside it and lookups would fail.
/// So extra closing braces are injected after any outermost namespace that had errors. They are
/// harmless at file scope.
class OpenNamespaces {
public:
  OpenNamespaces(clang::Preprocessor &PP, const ErrorLog &Log) : PP(PP), Log(Log) {}

  /// Call with each token that the parser receives.
  void watch(const clang::Token &Tok);

private:
  void injectClosingBraces(clang::SourceLocation Loc);

  clang::Preprocessor &PP;
  const ErrorLog &Log;
  unsigned Depth = 0;
  bool IsNamespace = false;
  size_t ErrorsBeforeNamespace = 0;
};

} // namespace cudalint::frontend
