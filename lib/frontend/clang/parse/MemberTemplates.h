// Calls of a member template that lack the `template` keyword: `tile.advance<4>(offset)`.
#pragma once

#include "llvm/ADT/StringSet.h"

namespace clang {
class Sema;
class TagDecl;
class Token;
} // namespace clang

namespace cudalint::frontend {

/// Where the object's type depends on a template's parameter, C++ wants `tile.template advance<4>`,
/// but nvcc does without. So the keyword is put in, with no column moved. It does no harm where it
/// is not needed.
class MemberTemplates {
public:
  /// Call with each class once it is defined.
  void addNamesOf(const clang::TagDecl &Class);
  /// Call with each token that the parser receives.
  void watch(const clang::Token &Tok, clang::Sema &Actions) const;

private:
  llvm::StringSet<> Names;
};

} // namespace cudalint::frontend
