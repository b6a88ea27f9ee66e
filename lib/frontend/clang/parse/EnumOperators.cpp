// Spares Clang an overload resolution whose outcome is known.
//
// For `desc.kind = Linear` or `status != Success` it ranks hundreds of built-in candidates, which
// in code that drives a C library takes a tenth of the parse. Sema has no hook here, so the linker
// routes the call: see cmake/LinkClang.cmake. The clang-tidy plugin, which shares clang-tidy's
// Clang, goes the long way to the same result.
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

/// No one can overload it.
static bool isPlainEnumAssignment(ASTContext &Context, const Expr &Target, const Expr &Value) {
  return Target.getType()->isEnumeralType() && !Target.isInstantiationDependent() &&
         !Value.isInstantiationDependent() &&
         ASTContext::hasSameUnqualifiedType(Target.getType(), Value.getType()) &&
         Target.isModifiableLvalue(Context) == Expr::MLV_Valid;
}

/// An integer, or an unscoped enumeration of the global namespace, as C libraries have.
static bool isPlainNumber(const Expr &Operand) {
  if (Operand.isInstantiationDependent() || Operand.hasPlaceholderType())
    return false;
  const EnumDecl *Enumeration = Operand.getType()->getAsEnumDecl();
  return Operand.getType()->isIntegralOrUnscopedEnumerationType() &&
         (!Enumeration || Enumeration->getDeclContext()->getRedeclContext()->isTranslationUnit());
}

static bool hasNoOverload(ASTContext &Context, BinaryOperatorKind Kind, const Expr &Left,
                          const Expr &Right) {
  // C++20 would also try other operators in place of a comparison.
  bool IsLookedUpAlone =
      BinaryOperator::isBitwiseOp(Kind) ||
      (BinaryOperator::isComparisonOp(Kind) && !Context.getLangOpts().CPlusPlus20);
  return IsLookedUpAlone && isPlainNumber(Left) && isPlainNumber(Right) &&
         Context.getTranslationUnitDecl()
             ->lookup(Context.DeclarationNames.getCXXOperatorName(
                 BinaryOperator::getOverloadedOperator(Kind)))
             .empty();
}

ExprResult buildOperator(Sema &Actions, SourceLocation Place, BinaryOperatorKind Kind,
                         const UnresolvedSetImpl &Found, Expr *Left, Expr *Right,
                         bool LooksUpByArguments, bool MayRewrite, FunctionDecl *Defaulted) {
  if (Kind == BO_Assign ? isPlainEnumAssignment(Actions.Context, *Left, *Right)
                        : Found.empty() && hasNoOverload(Actions.Context, Kind, *Left, *Right))
    return Actions.CreateBuiltinBinOp(Place, Kind, Left, Right);
  return buildByOverloading(Actions, Place, Kind, Found, Left, Right, LooksUpByArguments,
                            MayRewrite, Defaulted);
}

} // namespace cudalint::frontend
