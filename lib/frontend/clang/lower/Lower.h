// Lowers Clang's AST to IR.
#pragma once

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace clang {
class Decl;
class Sema;
} // namespace clang

namespace cudalint::api {
class Table;
} // namespace cudalint::api

namespace cudalint::ir {
class Module;
} // namespace cudalint::ir

namespace cudalint::frontend {

class SourceMap;

struct LowerInput {
  /// Still alive, as it is in `ASTConsumer::HandleTranslationUnit`.
  clang::Sema &Sema;
  /// Where the compiler reported errors.
  llvm::ArrayRef<clang::SourceLocation> Errors;
  /// The declarations passed to the `ASTConsumer`. If empty, the translation unit's own
  /// declarations are walked; those of a precompiled header are not.
  llvm::ArrayRef<clang::Decl *> TopLevelDecls;
  const api::Table &Table;
  /// The map of the module being filled.
  SourceMap &Sources;
};

struct LowerResult {
  /// Where the callee is named in each call and launch of the user's that was resolved and lowered.
  /// These may be macro locations, and may repeat.
  std::vector<clang::SourceLocation> ResolvedCalls;
  /// A function of the user's that is needed, and whose body the parser skipped; empty if none is.
  std::string NeededSkippedBody;
};

/// Fills all of `Module` but its Coverage, DiscardedCalls, Architecture and HasPerThreadStream.
LowerResult lowerTranslationUnit(const LowerInput &Input, ir::Module &Module);

} // namespace cudalint::frontend
