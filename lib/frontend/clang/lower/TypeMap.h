// Clang's types as the IR's.
#pragma once

#include "frontend/emit/TypeTable.h"

namespace clang {
class ASTContext;
class QualType;
class RecordDecl;
class VarDecl;
} // namespace clang

namespace cudalint::frontend {

/// Adds each type to the module on first use. No result is null.
class TypeMap : public TypeTable {
public:
  TypeMap(clang::ASTContext &Context, ir::Module &Module);

  const ir::Type *get(clang::QualType SourceType);
  /// As `get`, but a pointer or an array stays one where nothing is known of its elements.
  const ir::Type *loosely(clang::QualType SourceType, bool IsInvalid = false);
  const ir::Type *ofVariable(const clang::VarDecl &Variable);

  const ir::Type *Unknown = nullptr;

private:
  void describe(clang::QualType SourceType, ir::Type &Result);
  void addFields(const clang::RecordDecl &Record, uint64_t Start, ir::Type &Result);
  llvm::StringRef name(clang::QualType Type, bool IsCanonical);

  clang::ASTContext &Context;
  llvm::DenseMap<void *, const ir::Type *> Cache;
};

/// Whether values of the type live only in memory: records, arrays, vectors and complex numbers.
bool isAggregate(clang::QualType Type);
/// Whether the type is complete and free of errors, so that Clang can be asked for its layout.
bool hasLayout(clang::QualType Type);
/// Whether Clang does not know the variable's type, for an error or a template's parameter.
bool isLoose(const clang::VarDecl &Variable);

} // namespace cudalint::frontend
