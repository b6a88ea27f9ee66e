// Spares Clang an overload resolution whose outcome is known.
//
// For `desc.kind = SomeEnumerator` it ranks hundreds of built-in candidates, which in code that
// fills in a C library's structures takes a tenth of the parse. No one can overload that
// assignment. Sema has no hook here, so the linker routes the call: see cmake/LinkClang.cmake. The
// clang-tidy plugin, which shares clang-tidy's Clang, goes the long way to the same result.
#include "clang/AST/ASTContext.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cudalint::frontend {

/// `Sema::CreateOverloadedBinOp`, as a free function.
using OperatorBuilder = ExprResult(Sema &, SourceLocation, BinaryOperatorKind,
                                   const UnresolvedSetImpl &, Expr *, Expr *, bool, bool,
                                   FunctionDecl *);
OperatorBuilder buildByOverloading asm("__real_" CUDA_LINT_OPERATOR_BUILDER);
OperatorBuilder buildOperator asm("__wrap_" CUDA_LINT_OPERATOR_BUILDER);

static bool isPlainEnumAssignment(ASTContext &Context, const Expr &Target, const Expr &Value) {
  return Target.getType()->isEnumeralType() && !Target.isInstantiationDependent() &&
         !Value.isInstantiationDependent() &&
         ASTContext::hasSameUnqualifiedType(Target.getType(), Value.getType()) &&
         Target.isModifiableLvalue(Context) == Expr::MLV_Valid;
}

ExprResult buildOperator(Sema &Actions, SourceLocation Place, BinaryOperatorKind Kind,
                         const UnresolvedSetImpl &Found, Expr *Left, Expr *Right,
                         bool LooksUpByArguments, bool MayRewrite, FunctionDecl *Defaulted) {
  if (Kind == BO_Assign && isPlainEnumAssignment(Actions.Context, *Left, *Right))
    return Actions.CreateBuiltinBinOp(Place, Kind, Left, Right);
  return buildByOverloading(Actions, Place, Kind, Found, Left, Right, LooksUpByArguments,
                            MayRewrite, Defaulted);
}

} // namespace cudalint::frontend
