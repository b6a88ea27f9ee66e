// All that the lowering asks of Sema: operations that no expression spells, and their instances.
#include "frontend/clang/lower/BodyLowering.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Initialization.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace cudalint::frontend {
namespace {

/// Has Sema build one expression over objects of the IR, and lowers it.
class Resolver {
public:
  explicit Resolver(FunctionLowering &Function)
      : Function(Function), Sema(Function.Unit.Sema),
        Where(Function.Declared ? Function.Declared->getLocation()
                                : Sema.getSourceManager().getLocForStartOfFile(
                                      Sema.getSourceManager().getMainFileID())) {}

  FunctionLowering &Function;
  clang::Sema &Sema;
  SourceLocation Where;

  Expr *operand(const Object &Given) {
    bool IsMovable = Given.IsMovable && !Given.Type->isFunctionType();
    auto *Opaque =
        new (Sema.Context) OpaqueValueExpr({}, Given.Type, IsMovable ? VK_XValue : VK_LValue);
    Function.body().bind(*Opaque, Given.Address);
    Addresses.push_back(Given.Address);
    return Opaque;
  }

  SmallVector<Expr *> operands(ArrayRef<Object> Given) {
    return llvm::map_to_vector(Given, [&](const Object &Each) { return operand(Each); });
  }

  ExprResult initialization(QualType Type, MultiExprArg Arguments) {
    if (!Sema.isCompleteType(Where, Type))
      return ExprError();
    if (Arguments.empty())
      return initialization(Type, InitializationKind::CreateValue(Where, Where, Where), Arguments);
    return initialization(Type, InitializationKind::CreateDirect(Where, Where, Where), Arguments);
  }

  ExprResult invocation(Expr *Callee, MultiExprArg Arguments) {
    if (!Callee->getType()->isMemberFunctionPointerType() || Arguments.empty())
      return Sema.BuildCallExpr(nullptr, Callee, Where, Arguments, Where);
    bool IsArrow = Arguments.front()->getType()->isPointerType();
    ExprResult Bound = Sema.BuildBinOp(nullptr, Where, IsArrow ? BO_PtrMemI : BO_PtrMemD,
                                       Arguments.front(), Callee);
    if (!Bound.isUsable())
      return Bound;
    return Sema.BuildCallExpr(nullptr, Bound.get(), Where, Arguments.drop_front(), Where);
  }

  /// The result initialises the object of type `Type` at `Into`, or with no type is discarded.
  void lower(llvm::function_ref<ExprResult()> Make, ir::Operand Into = {}, QualType Type = {}) {
    const Expr *Made = resolve(Make);
    size_t Depth = Function.Cleanups.size();
    if (Made && Type.isNull()) {
      Function.body().discard(Made);
    } else if (Made) {
      Function.body().initialize(Into, Type, Made);
    } else {
      if (!Type.isNull())
        Addresses.push_back(Into);
      for (ir::Operand Address : Addresses)
        Function.call(Helper::Escape, {Address});
    }
    Function.popCleanups(Depth);
  }

private:
  ExprResult initialization(QualType Type, const InitializationKind &Kind, MultiExprArg Arguments) {
    InitializedEntity Entity = InitializedEntity::InitializeNew(Where, Type);
    return InitializationSequence(Sema, Entity, Kind, Arguments)
        .Perform(Sema, Entity, Kind, Arguments);
  }

  const Expr *resolve(llvm::function_ref<ExprResult()> Make) {
    ExprResult Made;
    {
      Sema::SFINAETrap Trap(Sema);
      Made = Make();
      Sema.DiscardCleanupsInEvaluationContext();
      if (Trap.hasErrorOccurred())
        return nullptr;
    }
    Sema.PerformPendingInstantiations();
    return Made.isUsable() && !Made.get()->containsErrors() ? Made.get() : nullptr;
  }

  SmallVector<ir::Operand> Addresses;
};

} // namespace

void FunctionLowering::construct(ir::Operand Address, QualType Type, ArrayRef<Object> Arguments) {
  if (Arguments.size() == 1 && Type.isTriviallyCopyableType(Unit.Context) && isAggregate(Type) &&
      Unit.Context.hasSameUnqualifiedType(Type, Arguments.front().Type))
    return Build.copy(Types.get(Type), Address, Arguments.front().Address);
  Resolver Resolve(*this);
  SmallVector<Expr *> Operands = Resolve.operands(Arguments);
  Resolve.lower([&] { return Resolve.initialization(Type, Operands); }, Address, Type);
}

void FunctionLowering::assign(const Object &To, const Object &From) {
  Resolver Resolve(*this);
  Expr *Left = Resolve.operand({To.Address, To.Type});
  Expr *Right = Resolve.operand(From);
  Resolve.lower(
      [&] { return Unit.Sema.BuildBinOp(nullptr, Resolve.Where, BO_Assign, Left, Right); });
}

void FunctionLowering::invoke(const Object &Callee, ArrayRef<Object> Arguments, ir::Operand Into,
                              QualType ResultType) {
  if (!ResultType.isNull() && ResultType->isVoidType())
    ResultType = {};
  Resolver Resolve(*this);
  Expr *Called = Resolve.operand(Callee);
  SmallVector<Expr *> Operands = Resolve.operands(Arguments);
  Resolve.lower(
      [&] {
        ExprResult Call = Resolve.invocation(Called, Operands);
        if (!Call.isUsable() || ResultType.isNull())
          return Call;
        Expr *Value = Call.get();
        return Resolve.initialization(ResultType, Value);
      },
      Into, ResultType);
}

const Expr *FunctionLowering::defaultArgument(const FunctionDecl &Callee,
                                              const ParmVarDecl &Param) {
  if (!Param.hasDefaultArg() || Param.hasUnparsedDefaultArg())
    return nullptr;
  ExprResult Default = Unit.Sema.BuildCXXDefaultArgExpr(
      Callee.getLocation(), const_cast<FunctionDecl *>(&Callee), const_cast<ParmVarDecl *>(&Param));
  Unit.Sema.DiscardCleanupsInEvaluationContext();
  return Default.isUsable() ? Default.get() : nullptr;
}

const FunctionDecl *FunctionLowering::classDeallocator(QualType Type) {
  CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !hasLayout(Type))
    return nullptr;
  FunctionDecl *Found = nullptr;
  Unit.Sema.FindDeallocationFunction(
      Class->getLocation(), Class, Unit.Context.DeclarationNames.getCXXOperatorName(OO_Delete),
      Found,
      {Type, TypeAwareAllocationMode::No, AlignedAllocationMode::No, SizedDeallocationMode::No},
      /*Diagnose=*/false);
  return Found;
}

void ModuleLowering::requireDefinition(const FunctionDecl &Needed) {
  if (Needed.isUsed() || Needed.isDefined() || Needed.isInvalidDecl() ||
      !(Needed.isDefaulted() || Needed.isImplicitlyInstantiable()))
    return;
  Sema.MarkFunctionReferenced(Needed.getLocation(), const_cast<FunctionDecl *>(&Needed));
  Sema.PerformPendingInstantiations();
}

LowerResult lowerTranslationUnit(const LowerInput &Input, ir::Module &Module) {
  // What goes wrong in the instances that are made here is not the user's doing.
  DiagnosticsEngine &Diagnostics = Input.Sema.getDiagnostics();
  bool WasSuppressed = Diagnostics.getSuppressAllDiagnostics();
  Diagnostics.setSuppressAllDiagnostics(true);

  ASTContext &Context = Input.Sema.Context;
  Module.Main = Input.Sources.file(Context.getSourceManager().getMainFileID());
  ModuleLowering Unit(Input, Context, Module);
  std::vector<const Decl *> Roots(Input.TopLevelDecls.begin(), Input.TopLevelDecls.end());
  if (Roots.empty())
    llvm::append_range(Roots, Context.getTranslationUnitDecl()->noload_decls());
  for (const Decl *Root : Roots)
    Unit.addDefinitions(*Root);
  Unit.lowerPendingBodies();
  Unit.lowerUnusedPatterns();

  Diagnostics.setSuppressAllDiagnostics(WasSuppressed);
  return {std::move(Unit.SeenCalls), std::move(Unit.LackingBody)};
}

} // namespace cudalint::frontend
