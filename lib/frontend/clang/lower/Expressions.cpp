// Names, constants, casts, loads and stores, and the dispatch on the kind of expression.
#include "frontend/clang/lower/BodyLowering.h"

#include "frontend/clang/lower/RoundedQuotient.h"
#include "ir/Coordinates.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudalint::frontend {

/// Clang's headers make `threadIdx.x` and its like properties of classes.
static ir::Operand lowerCoordinate(const PseudoObjectExpr &E, const ir::Type *Ty) {
  const auto *Access = dyn_cast<MSPropertyRefExpr>(E.getSyntacticForm()->IgnoreParens());
  const MSPropertyDecl *Axis = Access ? Access->getPropertyDecl() : nullptr;
  const auto *Class = Axis ? dyn_cast<NamedDecl>(Axis->getDeclContext()) : nullptr;
  if (!Class || !Class->getIdentifier())
    return {};
  auto Variable = llvm::StringSwitch<ir::Coordinate>(Class->getName())
                      .Case("__cuda_builtin_threadIdx_t", ir::Coordinate::ThreadIdx)
                      .Case("__cuda_builtin_blockIdx_t", ir::Coordinate::BlockIdx)
                      .Case("__cuda_builtin_blockDim_t", ir::Coordinate::BlockDim)
                      .Case("__cuda_builtin_gridDim_t", ir::Coordinate::GridDim)
                      .Default(ir::Coordinate::None);
  return Variable == ir::Coordinate::None
             ? ir::Operand()
             : ir::coordinate(Variable, Axis->getName().front() - 'x', Ty);
}

using ir::Operand;

namespace {

/// The longest lvalue that a message would quote.
constexpr size_t TextLimit = 48;

/// The operand of a transparent wrapper, such as parentheses; null if `E` is not one.
const Expr *unwrap(const Expr *E) {
  if (const Expr *Inner = E->IgnoreParens(); Inner != E)
    return Inner;
  if (const auto *Constant = dyn_cast<ConstantExpr>(E))
    return Constant->hasAPValueResult() && !isAggregate(E->getType()) && E->isPRValue()
               ? nullptr
               : Constant->getSubExpr();
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return Full->getSubExpr();
  // `materialize` pushes the destructor when it allocates the temporary.
  if (const auto *Binding = dyn_cast<CXXBindTemporaryExpr>(E))
    return Binding->getSubExpr();
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return Default->getExpr();
  if (const auto *Parameter = dyn_cast<SubstNonTypeTemplateParmExpr>(E))
    return Parameter->getReplacement();
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
    return Rewritten->getSemanticForm();
  return nullptr;
}

/// A null pointer to a data member is -1, because 0 is the offset of the first field.
Operand nullMember(QualType Type, const ir::Type *Ty) {
  return integer(Type->isMemberDataPointerType() ? -1 : 0, Ty);
}

const VarDecl *namedVariable(const Expr *E) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return dyn_cast<VarDecl>(Name->getDecl());
  const auto *Member = dyn_cast<MemberExpr>(E);
  return Member ? dyn_cast<VarDecl>(Member->getMemberDecl()) : nullptr;
}

} // namespace

void BodyLowering::setLocation(SourceLocation Where) {
  if (Function.IRFunction.Origin == ir::Function::User)
    if (ir::Location Place = Unit.Sources.location(Where))
      Build.Where = Place;
}

StringRef BodyLowering::text(const Expr *E) {
  if (Function.IRFunction.Origin != ir::Function::User)
    return {};
  E = E->IgnoreParenImpCasts();
  if (const auto *Name = dyn_cast<DeclRefExpr>(E); Name && Name->getDecl()->getIdentifier())
    return Name->getDecl()->isImplicit() ? "" : Unit.Module.save(Name->getDecl()->getName());
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && Function.Declaration && Function.Declaration->isDefaulted())
    return Unit.Module.save(Member->getMemberDecl()->getNameAsString());
  StringRef Text = Unit.Sources.text(*E);
  // Clang locates the implicit expressions of a range-based loop at its colon.
  return Text.size() <= TextLimit && Text != ":" ? Text : "";
}

const ir::Type *BodyLowering::typeOf(const Expr *E) {
  // C gives an enumerator the type `int`.
  if (const auto *Name = dyn_cast<DeclRefExpr>(E); Name && !Context.getLangOpts().CPlusPlus)
    if (const auto *Owner = dyn_cast<EnumDecl>(Name->getDecl()->getDeclContext());
        Owner && Owner->hasNameForLinkage() && !Owner->isInvalidDecl())
      return Types.get(Context.getCanonicalTagType(Owner));
  return Types.get(E->getType());
}

Operand BodyLowering::evaluate(const Expr *E) {
  return isAggregateValue(*E) ? materialize(E) : lower(E, {});
}

/// The value of a scalar, of the expression's own type.
Operand BodyLowering::scalar(const Expr *E) {
  Operand Value = isBroken(*E) ? looseValue(E) : E->isGLValue() ? read(E) : evaluate(E);
  return Value.Ty->isScalar() ? Value : unknown(Types.Int);
}

void BodyLowering::discard(const Expr *E) {
  // C would copy an assigned record once more, for the expression's value.
  const auto *Assignment = dyn_cast<BinaryOperator>(E);
  if (isBroken(*E))
    looseValue(E);
  else if (Assignment && Assignment->getOpcode() == BO_Assign)
    lowerAssignment(*Assignment, {});
  else
    evaluate(E);
}

void BodyLowering::initialize(Operand Address, QualType Type, const Expr *Init, StringRef Text) {
  ir::Location Where = Build.Where;
  const ir::Type *Ty = Types.get(Type);
  if (isa<NoInitExpr>(Init))
    return;
  if (!isAggregate(Type)) {
    Operand Value = !Type->isReferenceType() ? scalar(Init)
                    : isBroken(*Init)        ? looseAddress(Init)
                                             : evaluate(Init);
    Build.Where = Where;
    return Build.store(Address, Build.convert(Value, Ty), Text);
  }
  if (isBroken(*Init)) {
    lowerBroken(Init, Address);
  } else if (const auto *Literal = dyn_cast<StringLiteral>(Init->IgnoreParens())) {
    uint64_t Bytes = std::min<uint64_t>(Ty->Size, Literal->getByteLength() + 1);
    if (Bytes < Ty->Size)
      Build.zero(Ty, Address);
    Build.copy(Types.arrayOf(Types.get(Context.CharTy), Bytes), Address, dispatch(Literal, {}),
               Text);
  } else if (isAggregateValue(*Init)) {
    lower(Init, Address);
  } else {
    copyObject(Type, Address, evaluate(Init), Text);
  }
}

void BodyLowering::copyObject(QualType Type, Operand To, Operand From, StringRef Text) {
  if (!isEmptyClass(Type))
    Build.copy(Types.get(Type), To, From, Text);
}

Operand BodyLowering::lower(const Expr *E, Operand Dest) {
  if (isBroken(*E))
    return lowerBroken(E, Dest);
  if (const Expr *Inner = unwrap(E))
    return lower(Inner, Dest);
  if (isAggregateValue(*E) && !Dest.Ty)
    Dest = Function.temporary(E->getType());
  Operand Value = dispatch(E, Dest);
  if (isAggregateValue(*E))
    return Dest;
  return Value.Ty ? Value : unknown(Types.get(E->getType()));
}

Operand BodyLowering::dispatch(const Expr *E, Operand Dest) {
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return lowerCast(*Cast, Dest);
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(E)) {
    lowerLaunch(*Launch);
    return {};
  }
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return lowerCall(*Call, Dest);

  switch (E->getStmtClass()) {
  case Stmt::DeclRefExprClass:
    return lowerName(E, *cast<DeclRefExpr>(E)->getDecl());
  case Stmt::MemberExprClass:
    return lowerMember(*cast<MemberExpr>(E), Dest);
  case Stmt::CXXThisExprClass:
    return withType(thisValue(), typeOf(E));
  case Stmt::IntegerLiteralClass:
  case Stmt::FloatingLiteralClass:
  case Stmt::CharacterLiteralClass:
  case Stmt::CXXBoolLiteralExprClass:
  case Stmt::ConstantExprClass:
  case Stmt::OffsetOfExprClass:
  case Stmt::SizeOfPackExprClass:
  case Stmt::TypeTraitExprClass:
  case Stmt::ArrayTypeTraitExprClass:
  case Stmt::CXXNoexceptExprClass:
  case Stmt::ConceptSpecializationExprClass:
  case Stmt::RequiresExprClass:
  case Stmt::SourceLocExprClass:
    return lowerConstant(E);
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass:
    return integer(0, typeOf(E));
  case Stmt::UnaryExprOrTypeTraitExprClass: {
    const auto &Trait = *cast<UnaryExprOrTypeTraitExpr>(E);
    return Trait.getKind() == UETT_SizeOf ? withType(byteSize(Trait.getTypeOfArgument()), typeOf(E))
                                          : lowerConstant(E);
  }
  case Stmt::StringLiteralClass:
    return Unit.string(cast<StringLiteral>(E)->getBytes(), E->getSourceRange());
  case Stmt::PredefinedExprClass:
    return lower(cast<PredefinedExpr>(E)->getFunctionName(), Dest);
  case Stmt::UnaryOperatorClass:
    return lowerUnary(*cast<UnaryOperator>(E), Dest);
  case Stmt::BinaryOperatorClass:
    return lowerBinary(*cast<BinaryOperator>(E), Dest);
  case Stmt::CompoundAssignOperatorClass:
    return lowerCompoundAssignment(*cast<CompoundAssignOperator>(E));
  case Stmt::ArraySubscriptExprClass: {
    const auto &Subscript = *cast<ArraySubscriptExpr>(E);
    Operand Base = evaluate(Subscript.getBase());
    Operand Index = scalar(Subscript.getIdx());
    setLocation(E->getBeginLoc());
    return fromAddress(E, advance(Base, E->getType(), Index, ir::Operator::Add), Dest);
  }
  case Stmt::ConditionalOperatorClass:
  case Stmt::BinaryConditionalOperatorClass: {
    const ir::Type *Ty = E->isGLValue() ? Types.pointerTo(typeOf(E)) : typeOf(E);
    return lowerConditional(*cast<AbstractConditionalOperator>(E), Ty,
                            [&](const Expr *Arm) { return lower(Arm, Dest); });
  }
  case Stmt::OpaqueValueExprClass:
    if (auto It = Opaques.find(cast<OpaqueValueExpr>(E)); It != Opaques.end())
      return isAggregateValue(*E) ? fromAddress(E, It->second, Dest) : It->second;
    if (const Expr *Source = cast<OpaqueValueExpr>(E)->getSourceExpr())
      return lower(Source, Dest);
    return lowerOther(E, Dest);
  case Stmt::MaterializeTemporaryExprClass: {
    const auto *Temporary = cast<MaterializeTemporaryExpr>(E);
    const Expr *Value = Temporary->getSubExpr();
    return Value->isGLValue() ? evaluate(Value) : materialize(Value, Temporary);
  }
  case Stmt::CompoundLiteralExprClass: {
    Operand Address = isAggregateValue(*E) ? Dest : Function.temporary(E->getType());
    initialize(Address, E->getType(), cast<CompoundLiteralExpr>(E)->getInitializer());
    return isAggregateValue(*E) ? Address : fromAddress(E, Address, Dest);
  }
  case Stmt::CXXDefaultInitExprClass: {
    llvm::SaveAndRestore RestoreThis(ThisOverride, InitializedRecord);
    return lower(cast<CXXDefaultInitExpr>(E)->getExpr(), Dest);
  }
  case Stmt::StmtExprClass:
    return lowerStatementExpression(*cast<StmtExpr>(E), Dest);
  case Stmt::CXXThrowExprClass:
    lowerThrow(*cast<CXXThrowExpr>(E));
    return {};
  case Stmt::PseudoObjectExprClass:
    return lowerCoordinate(*cast<PseudoObjectExpr>(E), typeOf(E));
  default:
    return lowerInitialization(E, Dest);
  }
}

/// The fallback for expressions that the IR cannot represent: the operands are evaluated and
/// escape, and the result is unknown.
Operand BodyLowering::lowerOther(const Expr *E, Operand Dest) {
  const auto *TypeId = dyn_cast<CXXTypeidExpr>(E);
  if (!TypeId || TypeId->isPotentiallyEvaluated())
    for (const Stmt *Child : E->children())
      if (const auto *Part = dyn_cast_or_null<Expr>(Child))
        if (Operand Value = evaluate(Part); Value.Ty->Kind == ir::Type::Pointer)
          Function.call(Helper::Escape, {Value});
  if (isAggregateValue(*E))
    Function.call(Helper::Escape, {Dest});
  return unknown(E->isGLValue() ? Types.pointerTo(typeOf(E)) : typeOf(E));
}

Operand BodyLowering::lowerConstant(const Expr *E) {
  Expr::EvalResult Result;
  if (E->EvaluateAsRValue(Result, Context))
    if (std::optional<Operand> Value = Unit.constant(Result.Val, E->getType())) {
      if (Value->Kind == Operand::Integer)
        Value->SizeOf = Unit.measuredType(*E);
      return *Value;
    }
  return unknown(typeOf(E));
}

Operand BodyLowering::lowerName(const Expr *E, const ValueDecl &Declaration) {
  if (const auto *Callee = dyn_cast<FunctionDecl>(&Declaration))
    return Unit.function(*Callee);
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(&Declaration)) {
    Operand Value = integer(Enumerator->getInitVal().extOrTrunc(64).getSExtValue(), typeOf(E));
    Value.SizeOf = Unit.measuredType(*E);
    return Value;
  }
  setLocation(E->getExprLoc());
  return addressOf(Declaration);
}

Operand BodyLowering::lowerMember(const MemberExpr &E, Operand Dest) {
  Operand Base = evaluate(E.getBase());
  const auto *Field = dyn_cast<FieldDecl>(E.getMemberDecl());
  if (!Field)
    return lowerName(&E, *E.getMemberDecl());
  setLocation(E.getBeginLoc());
  Operand Address = fieldAddress(Base, *Field);
  if (Field->getType()->isReferenceType())
    Address = Build.load(Types.get(Field->getType()), Address, text(&E));
  return fromAddress(&E, Address, Dest);
}

/// The result of an expression that designates the object at `Address`.
Operand BodyLowering::fromAddress(const Expr *E, Operand Address, Operand Dest) {
  if (isAggregateValue(*E)) {
    copyObject(E->getType(), Dest, Address, text(E));
    return Dest;
  }
  if (E->isGLValue() || E->getType()->isFunctionType() || E->getType()->isVoidType())
    return Address;
  return loadFrom(E, Address);
}

std::optional<Operand> BodyLowering::readConstant(const Expr *Place) {
  const VarDecl *Variable = namedVariable(Place);
  if (!Variable || Variable->isInvalidDecl() || !Variable->getType().isConstQualified() ||
      !Types.get(Variable->getType())->isScalar())
    return std::nullopt;
  const VarDecl *Definition = nullptr;
  const Expr *Init = Variable->getAnyInitializer(Definition);
  if (!Init || isBroken(*Init) || !Variable->isUsableInConstantExpressions(Context))
    return std::nullopt;
  const APValue *Value = Definition->evaluateValue();
  std::optional<Operand> Constant = Value ? Unit.constant(*Value, Place->getType()) : std::nullopt;
  if (Constant && Constant->Kind == Operand::Integer)
    Constant->SizeOf = Unit.measuredType(*Init);
  return Constant;
}

/// The scalar that a glvalue holds.
Operand BodyLowering::read(const Expr *Place) {
  Place = Place->IgnoreParens();
  if (const auto *Conditional = dyn_cast<ConditionalOperator>(Place))
    return lowerConditional(*Conditional, typeOf(Place),
                            [&](const Expr *Arm) { return scalar(Arm); });
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Place); Cast && Cast->getCastKind() == CK_NoOp)
    return scalar(Cast->getSubExpr());
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(Place))
    return scalar(Temporary->getSubExpr());
  if (std::optional<Operand> Constant = readConstant(Place))
    return *Constant;
  return loadFrom(Place, evaluate(Place));
}

Operand BodyLowering::loadFrom(const Expr *Place, Operand Address) {
  const ir::Type *Ty = Types.get(Place->getType());
  if (Place->refersToBitField())
    return unknown(Ty);
  setLocation(Place->getBeginLoc());
  return Build.load(Ty, Address, text(Place), Place->getType().isVolatileQualified());
}

void BodyLowering::storeTo(const Expr *Place, Operand Address, Operand Value) {
  setLocation(Place->getBeginLoc());
  if (!Place->refersToBitField())
    Build.store(Address, Build.convert(Value, Types.get(Place->getType())), text(Place),
                Place->getType().isVolatileQualified());
  else if (Value.Kind == Operand::Register)
    Function.call(Helper::Escape, {Value});
}

/// The offset of the base at the end of the cast's path within the derived class.
int64_t BodyLowering::pathOffset(const CastExpr &E, QualType Derived) {
  const CXXRecordDecl *MostDerived =
      Derived->isPointerType() ? Derived->getPointeeCXXRecordDecl() : Derived->getAsCXXRecordDecl();
  const CXXRecordDecl *Class = MostDerived;
  int64_t Offset = 0;
  for (const CXXBaseSpecifier *Specifier : E.path()) {
    const CXXRecordDecl *Base = Specifier->getType()->getAsCXXRecordDecl();
    if (!Class || !Base)
      break;
    Offset = Specifier->isVirtual() ? Unit.baseOffset(*MostDerived, *Base, /*IsVirtual=*/true)
                                    : Offset + Unit.baseOffset(*Class, *Base, /*IsVirtual=*/false);
    Class = Base;
  }
  return Offset;
}

Operand BodyLowering::lowerCast(const CastExpr &E, Operand Dest) {
  const Expr *From = E.getSubExpr();
  const ir::Type *To = E.isGLValue() ? Types.pointerTo(typeOf(&E)) : typeOf(&E);
  switch (E.getCastKind()) {
  case CK_LValueToRValue:
    if (!isAggregate(E.getType()))
      return read(From);
    copyObject(E.getType(), Dest, evaluate(From), text(From));
    return Dest;
  case CK_LValueToRValueBitCast:
    return fromAddress(&E, evaluate(From), Dest);
  case CK_ToVoid:
    // `(void)status` counts as a use.
    if (namedVariable(From->IgnoreParens()))
      read(From);
    else
      discard(From);
    noteConversion(From, To);
    return {};
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
  case CK_LValueBitCast:
    return withType(evaluate(From), To);
  case CK_NullToPointer:
    discard(From);
    return integer(0, To);
  case CK_NullToMemberPointer:
    return nullMember(E.getType(), To);
  case CK_MemberPointerToBoolean: {
    Operand Member = scalar(From);
    return Build.binary(ir::Operator::NotEqual, Member, nullMember(From->getType(), Member.Ty));
  }
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived: {
    int64_t Offset = E.getCastKind() == CK_BaseToDerived ? -pathOffset(E, E.getType())
                                                         : pathOffset(E, From->getType());
    Operand Address = Build.offset(evaluate(From), Offset, Types.Void);
    return isAggregateValue(E) ? fromAddress(&E, Address, Dest) : withType(Address, To);
  }
  case CK_NoOp:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
  case CK_AtomicToNonAtomic:
  case CK_NonAtomicToAtomic:
    if (E.isGLValue())
      return evaluate(From);
    if (isAggregateValue(E)) {
      initialize(Dest, E.getType(), From);
      return Dest;
    }
    break;
  case CK_FloatingRealToComplex:
    Build.zero(To, Dest);
    initialize(withType(Dest, Types.pointerTo(typeOf(From))), From->getType(), From);
    return Dest;
  case CK_Dynamic:
  case CK_BaseToDerivedMemberPointer:
  case CK_DerivedToBaseMemberPointer:
    return lowerOther(&E, Dest);
  case CK_FloatingToIntegral:
    if (std::optional<RoundedQuotient> Quotient = matchRoundedQuotient(*From)) {
      const ir::Type *Wide = Types.get(Context.LongLongTy);
      auto Whole = [&](const Expr *Part) {
        const auto *Literal = dyn_cast<FloatingLiteral>(Part);
        return Literal ? integer(static_cast<int64_t>(Literal->getValueAsApproximateDouble()), Wide)
                       : Build.convert(scalar(Part), Wide);
      };
      Operand Dividend = Whole(Quotient->Dividend);
      Operand Divisor = Quotient->Divisor ? Whole(Quotient->Divisor) : integer(1, Wide);
      Operand Padded = Build.binary(ir::Operator::Add, Dividend,
                                    Build.binary(ir::Operator::Sub, Divisor, integer(1, Wide)));
      return Build.convert(Build.binary(ir::Operator::Div, Padded, Divisor), To);
    }
    break;
  default:
    break;
  }
  if (isAggregate(E.getType()) || isAggregate(From->getType()))
    return lowerOther(&E, Dest);
  Operand Value = evaluate(From);
  if (!Context.hasSameUnqualifiedType(E.getType(), From->getType()))
    noteConversion(From, To);
  setLocation(E.getBeginLoc());
  // Clang does the work of `(size_t)n` in an implicit cast below the written one.
  const auto *Implicit = dyn_cast<ImplicitCastExpr>(&E);
  return Build.convert(Value, To, /*IsExplicit=*/!Implicit || Implicit->isPartOfExplicitCast());
}

} // namespace cudalint::frontend
