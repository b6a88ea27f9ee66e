// Code that did not parse, as calls of an unknown function.
#include "frontend/clang/lower/BodyLowering.h"

#include "frontend/clang/lower/Spelling.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringMap.h"

using namespace clang;

namespace cudalint::frontend {

using ir::Operand;

namespace {

bool containsToken(ArrayRef<Token> Text, tok::TokenKind Kind) {
  return llvm::any_of(Text, [&](const Token &Tok) { return Tok.is(Kind); });
}

} // namespace

/// Stands in for code that could not be lowered. The unknown callee receives `Arguments` and the
/// address of each variable that `Text` names, so nothing is assumed about them afterwards.
Operand BodyLowering::callUnknown(ArrayRef<Token> Text, SmallVector<Operand> Arguments,
                                  const ir::Type *Returns) {
  Function.IRFunction.HasErrors = true;
  llvm::StringMap<bool> IsAssigned;
  for (auto [Index, Tok] : llvm::enumerate(Text))
    if (Tok.is(tok::raw_identifier))
      IsAssigned[Tok.getRawIdentifier()] |=
          Index + 1 < Text.size() && Text[Index + 1].is(tok::equal);
  for (const VarDecl *Variable : llvm::reverse(InScope)) {
    if (!isa<DecompositionDecl>(Variable) && !IsAssigned.contains(Variable->getName()))
      continue;
    Arguments.push_back(addressOf(*Variable));
    if (IsAssigned.lookup(Variable->getName()))
      escapeValue(Arguments.back());
    IsAssigned.erase(Variable->getName());
  }
  // Any other name may be a member's, or a capture's.
  if (Function.thisPointer().Kind != Operand::Unknown && !IsAssigned.empty())
    Arguments.push_back(Function.thisPointer());
  return Function.callAddress(unknown(Types.VoidPointer), Returns, Arguments);
}

/// Lowers the calls in a broken expression that are certain to run, adds their results and the
/// globals that it names, and takes those calls out of `Text`.
void BodyLowering::salvageCalls(const Stmt *Part, SmallVectorImpl<Operand> &Results,
                                SmallVectorImpl<Token> &Text) {
  if (!Part || isa<UnaryExprOrTypeTraitExpr, StmtExpr>(Part))
    return;
  if (const auto *Lambda = dyn_cast<LambdaExpr>(Part)) {
    if (isBroken(*Lambda))
      return Unit.addPattern(*Lambda->getCallOperator());
    return Results.push_back(evaluate(Lambda));
  }
  if (const auto *E = dyn_cast<Expr>(Part)) {
    if (const VarDecl *Variable = looseVariable(*E); Variable && Variable->hasGlobalStorage())
      return Results.push_back(addressOf(*Variable));
    std::optional<Operand> Result = isBroken(*E)       ? lowerUnresolvedCall(*E)
                                    : isa<CallExpr>(E) ? std::optional(evaluate(E))
                                                       : std::nullopt;
    if (Result) {
      if (Result->Kind != Operand::Unknown)
        Results.push_back(*Result);
      llvm::erase_if(Text,
                     [&](const Token &Tok) { return covers(E->getSourceRange(), Tok, Context); });
      return;
    }
  }
  const auto *Binary = dyn_cast<BinaryOperator>(Part);
  bool IsConditional = isa<AbstractConditionalOperator>(Part) || (Binary && Binary->isLogicalOp());
  for (const Stmt *Child : Part->children()) {
    salvageCalls(Child, Results, Text);
    if (IsConditional)
      break;
  }
}

static bool neverReturns(const Expr &E) {
  const auto *Name = isa<CallExpr, RecoveryExpr>(E) && !E.children().empty()
                         ? dyn_cast<DeclRefExpr>(cast<Expr>(*E.child_begin())->IgnoreImpCasts())
                         : nullptr;
  const auto *Callee = Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
  return isa<CXXThrowExpr>(E) || (Callee && Callee->isNoReturn());
}

Operand BodyLowering::lowerBroken(const Expr *E, Operand Dest) {
  SmallVector<Operand> Arguments;
  SmallVector<Token> Text = tokensAround(E->getSourceRange(), Context);
  if (isBroken(*E))
    salvageCalls(E, Arguments, Text);
  if (Dest.Ty)
    Arguments.push_back(Dest);
  const ir::Type *Ty = Types.get(E->getType());
  if (E->isGLValue() || !Ty->isScalar())
    Ty = Types.pointerTo(Types.Unknown);
  setLocation(E->getBeginLoc());
  Operand Result = callUnknown(Text, std::move(Arguments), Ty);
  if (neverReturns(*E))
    Build.stop();
  return Dest.Ty ? Dest : Result;
}

/// A computed `goto`, a coroutine's body and their like.
void BodyLowering::lowerUnsupported(const Stmt &S) {
  callUnknown(tokensBetween(S.getBeginLoc(), S.getEndLoc(), Context), {}, Types.Void);
}

void BodyLowering::recoverStatementAt(SourceLocation Start) {
  SmallVector<Token> Text = tokensBetween(Start, {}, Context);
  if (Text.size() < 2 || !Unit.hasErrorIn({Start, Text.back().getLocation()}))
    return;
  setLocation(Start);
  callUnknown(Text, {}, Types.Void);
}

void BodyLowering::recoverInitializers(const CXXConstructorDecl &Constructor) {
  callUnknown(
      tokensBetween(Constructor.getLocation(), Constructor.getBody()->getBeginLoc(), Context), {},
      Types.Void);
}

void BodyLowering::recoverDeclaration(const DeclStmt &Declaration) {
  if (!Unit.hasErrors())
    return;
  bool IsLost = llvm::any_of(Declaration.decls(), [&](const Decl *Member) {
    const auto *Variable = dyn_cast<VarDecl>(Member);
    if (!Variable || (Variable->hasInit() && Variable->hasLocalStorage()))
      return false;
    return Variable->isInvalidDecl() ||
           (!Variable->hasInit() && Unit.hasErrorIn(Declaration.getSourceRange()));
  });
  if (IsLost)
    callUnknown(tokensBetween(Declaration.getBeginLoc(), Declaration.getEndLoc(), Context), {},
                Types.Void);
}

/// Looks for statements that Clang dropped between two tokens. It drops them without a diagnostic
/// if they use a declaration that already had an error.
void BodyLowering::recoverBetween(SourceLocation After, SourceLocation Before) {
  if (Function.IRFunction.Origin != ir::Function::User || After.isInvalid() || Before.isInvalid())
    return;
  const SourceManager &Sources = Context.getSourceManager();
  CharSourceRange Use = Sources.getExpansionRange(After);
  SourceLocation NextStart = Sources.getExpansionLoc(Before);
  if (Use.getBegin() == NextStart) {
    if (After.isMacroID() && Unit.hasErrorIn(After))
      callUnknown(tokensBetween(After, Before, Context), {}, Types.Void);
    return;
  }
  SmallVector<Token> Tokens = tokensBetween(Use.getEnd(), NextStart, Context);
  while (!Tokens.empty() && Tokens.back().getLocation() >= NextStart)
    Tokens.pop_back();
  ArrayRef<Token> Text = ArrayRef(Tokens).drop_front(std::min<size_t>(Tokens.size(), 1));
  Text = Text.drop_while([](const Token &Tok) { return Tok.is(tok::semi); });
  if (Text.empty())
    return;
  bool IsStatement = (containsToken(Text, tok::semi) || containsToken(Text, tok::r_brace)) &&
                     !containsToken(Text, tok::hash);
  if (!IsStatement && !Unit.hasErrorIn({Text.front().getLocation(), Text.back().getLocation()}))
    return;
  setLocation(Text.front().getLocation());
  callUnknown(Text, {}, Types.Void);
}

} // namespace cudalint::frontend
