// Variables with static storage, constants, and tables of virtual functions.
#include "frontend/clang/lower/BodyLowering.h"

#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/VTableBuilder.h"

using namespace clang;

namespace cudalint::frontend {
namespace {

/// A longer initialiser is a table of data, which no check needs.
constexpr size_t DataLimit = 256;

/// The annotation stands in for the keyword where Clang refuses it; see SharedObjects.h.
bool isShared(const VarDecl &Variable) {
  return Variable.hasAttr<CUDASharedAttr>() || hasAnnotation(Variable, "shared");
}

ir::Global::Spaces spaceOf(const VarDecl &Variable) {
  if (hasAnnotation(Variable, "managed"))
    return ir::Global::Managed;
  if (isShared(Variable))
    return Variable.hasExternalStorage() ? ir::Global::DynamicShared : ir::Global::Shared;
  // Clang makes a `constexpr` variable `__constant__` of its own accord.
  if (const auto *Constant = Variable.getAttr<CUDAConstantAttr>())
    return Constant->isImplicit() ? ir::Global::Host : ir::Global::Constant;
  return Variable.hasAttr<CUDADeviceAttr>() ? ir::Global::Device : ir::Global::Host;
}

const VarDecl *definitionOf(const VarDecl &Variable) {
  if (const VarDecl *Definition = Variable.getInitializingDeclaration();
      Definition && (Definition->hasInit() || Definition->isThisDeclarationADefinition()))
    return Definition;
  for (const VarDecl *Redeclaration : Variable.redecls())
    if (Redeclaration->isThisDeclarationADefinition())
      return Redeclaration;
  return nullptr;
}

bool isBrokenDefinition(const VarDecl &Definition) {
  const Expr *Init = Definition.getInit();
  return Definition.isInvalidDecl() ||
         (Init && (Init->containsErrors() || Init->isValueDependent()));
}

/// A model lays a library's class out in its own way, so Clang's value for it would be wrong.
bool holdsLibraryObject(QualType Type, SourceMap &Sources) {
  const CXXRecordDecl *Class = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->isTriviallyCopyable())
    return false;
  auto HoldsOne = [&](QualType Part) { return holdsLibraryObject(Part, Sources); };
  return !Sources.isUsers(Class->getLocation()) || Class->isDynamicClass() ||
         llvm::any_of(Class->fields(), [&](auto *Field) { return HoldsOne(Field->getType()); }) ||
         llvm::any_of(Class->bases(), [&](auto &Base) { return HoldsOne(Base.getType()); });
}

} // namespace

bool ModuleLowering::isInitializedStatically(const VarDecl &Definition) {
  if (isBrokenDefinition(Definition))
    return false;
  if (!Context.getLangOpts().CPlusPlus || isNoOpInitializer(Definition.getInit()))
    return true;
  return Definition.hasConstantInitialization() && !Definition.getType()->isReferenceType() &&
         !holdsLibraryObject(Definition.getType(), Sources);
}

ir::Operand ModuleLowering::synthesizeGlobal(StringRef Name, const ir::Type *Ty) {
  auto Index = static_cast<uint32_t>(Module.Globals.size());
  Module.Globals.push_back({.Symbol = Module.save((Name + "." + Twine(Index)).str()),
                            .Name = Module.save(Name),
                            .Ty = Ty,
                            .Linkage = ir::Function::Internal,
                            .IsDefined = true,
                            .HasData = true});
  return {ir::Operand::Global, Index, 0, Types.pointerTo(Ty)};
}

ir::Operand ModuleLowering::global(const VarDecl &Variable) {
  if (auto It = Globals.find(Variable.getCanonicalDecl()); It != Globals.end())
    return It->second;
  const VarDecl *Definition = definitionOf(Variable);
  const VarDecl &Declaration = Definition ? *Definition : *Variable.getMostRecentDecl();
  ir::Global Global{.Symbol = symbol(&Declaration),
                    .Name = Module.save(Declaration.getName()),
                    .Ty = Types.ofVariable(Declaration),
                    .Where = Sources.location(Declaration.getLocation()),
                    .Space = spaceOf(Declaration),
                    .IsConstant =
                        hasLayout(Context.getBaseElementType(Declaration.getType())) &&
                        Declaration.getType().isConstantStorage(Context, /*ExcludeCtor=*/true,
                                                                /*ExcludeDtor=*/true),
                    .IsThreadLocal = Declaration.getTLSKind() != VarDecl::TLS_None};
  auto Index = static_cast<uint32_t>(Module.Globals.size());
  if (Definition && !Declaration.isInvalidDecl())
    Global.Linkage = Declaration.isThisDeclarationADefinition()
                         ? linkageOf(Context.GetGVALinkageForVariable(&Declaration))
                         : ir::Function::Shared;
  // C gives the static locals of two functions one name.
  if (Declaration.isStaticLocal() && Global.Linkage != ir::Function::Shared) {
    Global.Linkage = ir::Function::Internal;
    Global.Symbol = Module.save((Global.Symbol + "." + Twine(Index)).str());
  }
  ir::Operand Address{ir::Operand::Global, Index, 0, Types.pointerTo(Global.Ty)};
  Module.Globals.push_back(std::move(Global));
  Globals[Variable.getCanonicalDecl()] = Address;
  if (Definition)
    define(*Definition, Address);
  return Address;
}

std::optional<ir::Operand> ModuleLowering::guard(const VarDecl &Variable) {
  if (!Variable.isStaticLocal() || Variable.isInvalidDecl() || isShared(Variable) ||
      (isInitializedStatically(Variable) && !destructorOf(Variable.getType())))
    return std::nullopt;
  if (auto It = Guards.find(&Variable); It != Guards.end())
    return It->second;
  const ir::Global &Guarded = Module.Globals[global(Variable).Index];
  ir::Operand Address = synthesizeGlobal((Guarded.Name + ".guard").str(), Types.Bool);
  ir::Global &Global = Module.Globals[Address.Index];
  Global.Symbol = Module.save((Guarded.Symbol + ".guard").str());
  Global.Linkage = Guarded.Linkage;
  Global.IsThreadLocal = Guarded.IsThreadLocal;
  return Guards[&Variable] = Address;
}

void ModuleLowering::define(const VarDecl &Definition, ir::Operand Address) {
  ir::Global &Global = Module.Globals[Address.Index];
  Global.IsDefined = true;
  if (isBrokenDefinition(Definition) || Global.Space >= ir::Global::Shared)
    return;
  bool IsStatic = isInitializedStatically(Definition);
  if (isNoOpInitializer(Definition.getInit())) {
    Global.HasData = true;
  } else if (!IsStatic) {
    Global.IsConstant = false;
    Global.HasData = Global.Where || Definition.isStaticLocal();
  } else if (const APValue *Value = Definition.evaluateValue()) {
    std::vector<ir::Global::Datum> Data;
    Global.HasData = flatten(*Value, Definition.getType(), 0, Data);
    if (Data.size() == 1 && Data.front().Value.Kind == ir::Operand::Integer)
      Data.front().Value.SizeOf = measuredType(*Definition.getInit());
    if (Global.HasData)
      Global.Data = std::move(Data);
  }
  if (!Global.Where)
    return;

  auto AddFunction = [&](StringRef Verb, BodyEmitter Emit) {
    uint32_t Index = synthesize((Verb + Global.Name).str(), {}, Types.Void, std::move(Emit)).Index;
    ir::Function &Function = Module.Functions[Index];
    Function.Origin = ir::Function::User;
    Function.Where = Function.Begin = Global.Where;
    return Index;
  };
  if (!IsStatic && !Definition.isStaticLocal())
    Global.Constructor =
        AddFunction("construct ", [&Definition, Address](FunctionLowering &Function) {
          Function.body().initializeVariable(Definition, Address);
        });
  if (destructorOf(Definition.getType()))
    Global.Destructor = AddFunction("destroy ", [&Definition, Address](FunctionLowering &Function) {
      Function.body().destroyStatic(Definition, Address);
    });
}

std::optional<ir::Operand> ModuleLowering::constant(const APValue &Value, QualType Type) {
  const ir::Type *Ty = Types.get(Type);
  if (Value.isInt()) {
    const llvm::APSInt &Number = Value.getInt();
    if (Number.getBitWidth() > 64 && !Number.isRepresentableByInt64())
      return std::nullopt;
    return integer(Number.extOrTrunc(64).getSExtValue(), Ty);
  }
  if (Value.isFloat()) {
    llvm::APFloat Number = Value.getFloat();
    bool LosesPrecision = false;
    Number.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven,
                   &LosesPrecision);
    return floating(Number.convertToDouble(), Ty);
  }
  if (!Value.isLValue())
    return std::nullopt;

  int64_t Offset = Value.getLValueOffset().getQuantity();
  APValue::LValueBase Base = Value.getLValueBase();
  if (!Base)
    return integer(Offset, Ty);
  ir::Operand Address;
  const auto *Target = Base.dyn_cast<const ValueDecl *>();
  const auto *Variable = dyn_cast_or_null<VarDecl>(Target);
  const auto *Literal = dyn_cast_or_null<StringLiteral>(Base.dyn_cast<const Expr *>());
  if (const auto *Function = dyn_cast_or_null<FunctionDecl>(Target))
    Address = function(*Function);
  else if (Variable && Variable->hasGlobalStorage())
    Address = global(*Variable);
  else if (Literal && Literal->getCharByteWidth() == 1)
    Address = string(Literal->getString(), Literal->getSourceRange());
  else
    return std::nullopt;
  Address.Value = Offset;
  return withType(Address, Ty);
}

/// Appends the non-zero scalars of a constant, with their offsets. Returns false if there are too
/// many, or the IR cannot represent one.
bool ModuleLowering::flatten(const APValue &Value, QualType Type, uint64_t Offset,
                             std::vector<ir::Global::Datum> &Data) {
  if (Data.size() > DataLimit)
    return false;
  if (Value.isAbsent() || Value.isIndeterminate())
    return true;
  if (Value.isStruct() || Value.isUnion())
    return flattenRecord(Value, *Type->getAsRecordDecl(), Offset, Data);
  if (Value.isComplexFloat()) {
    QualType Part = Type->castAs<ComplexType>()->getElementType();
    return flatten(APValue(Value.getComplexFloatReal()), Part, Offset, Data) &&
           flatten(APValue(Value.getComplexFloatImag()), Part, Offset + sizeOf(Part), Data);
  }
  if (Value.isArray()) {
    QualType Element = Context.getAsArrayType(Type)->getElementType();
    for (unsigned Index = 0; Index < Value.getArraySize(); ++Index) {
      bool IsFiller = Index >= Value.getArrayInitializedElts();
      size_t SizeBefore = Data.size();
      if (!flatten(IsFiller ? Value.getArrayFiller() : Value.getArrayInitializedElt(Index), Element,
                   Offset + Index * sizeOf(Element), Data))
        return false;
      if (IsFiller && Data.size() == SizeBefore)
        break;
    }
    return true;
  }
  std::optional<ir::Operand> Scalar = constant(Value, Type);
  bool IsZero = Scalar && Scalar->Value == 0 &&
                (Scalar->Kind == ir::Operand::Integer || Scalar->Kind == ir::Operand::Float);
  if (Scalar && !IsZero)
    Data.push_back({Offset, *Scalar});
  return Scalar.has_value();
}

bool ModuleLowering::flattenRecord(const APValue &Value, const RecordDecl &Record, uint64_t Offset,
                                   std::vector<ir::Global::Datum> &Data) {
  auto FlattenField = [&](const FieldDecl &Field, const APValue &Part) {
    std::optional<int64_t> Start = fieldOffset(Field);
    bool IsZero = (Part.isLValue() && Part.isNullPointer()) || (Part.isInt() && Part.getInt() == 0);
    if (!IsZero && (!Part.isArray() || Part.getArrayInitializedElts() > 0))
      Members.hideStores(Field);
    return Start && (Field.isBitField() || flatten(Part, Field.getType(), Offset + *Start, Data));
  };
  if (Value.isUnion())
    return !Value.getUnionField() || FlattenField(*Value.getUnionField(), Value.getUnionValue());
  if (const auto *Class = dyn_cast<CXXRecordDecl>(&Record))
    for (auto [Index, Base] : llvm::enumerate(Class->bases()))
      if (Index >= Value.getStructNumBases() ||
          !flatten(Value.getStructBase(Index), Base.getType(),
                   Offset +
                       baseOffset(*Class, *Base.getType()->getAsCXXRecordDecl(), Base.isVirtual()),
                   Data))
        return false;
  return llvm::all_of(Record.fields(), [&](const FieldDecl *Field) {
    return FlattenField(*Field, Value.getStructField(Field->getFieldIndex()));
  });
}

const ir::Type *ModuleLowering::measuredType(const Expr &Constant) {
  const Expr *Stripped = Constant.IgnoreParenCasts();
  if (const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(Stripped))
    return Trait->getKind() == UETT_SizeOf ? Types.get(Trait->getTypeOfArgument()) : nullptr;
  if (const auto *List = dyn_cast<InitListExpr>(Stripped))
    return List->getNumInits() == 1 && !isAggregate(List->getType())
               ? measuredType(*List->getInit(0))
               : nullptr;
  if (const auto *Name = dyn_cast<DeclRefExpr>(Stripped)) {
    const Expr *Init = nullptr;
    if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
      Init = Variable->getAnyInitializer();
    else if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Name->getDecl()))
      Init = Enumerator->getInitExpr();
    auto [It, IsNew] = MeasuredTypes.try_emplace(Name->getDecl(), nullptr);
    if (!IsNew || !Init)
      return It->second;
    const ir::Type *Result = measuredType(*Init);
    return MeasuredTypes[Name->getDecl()] = Result;
  }
  const auto *Binary = dyn_cast<BinaryOperator>(Stripped);
  if (!Binary)
    return nullptr;
  const ir::Type *Left = measuredType(*Binary->getLHS());
  const ir::Type *Right = measuredType(*Binary->getRHS());
  if (Binary->getOpcode() == BO_Mul || Binary->isAdditiveOp())
    return Left ? Left : Right;
  // A quotient of two sizes is a count.
  return (Binary->getOpcode() == BO_Div || Binary->isShiftOp()) && !Right ? Left : nullptr;
}

int64_t ModuleLowering::virtualSlot(const CXXMethodDecl &Method) {
  const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Method);
  GlobalDecl Variant = Destructor ? GlobalDecl(Destructor, Dtor_Complete) : GlobalDecl(&Method);
  auto &Tables = *cast<ItaniumVTableContext>(Context.getVTableContext());
  return static_cast<int64_t>(Tables.getMethodVTableIndex(Variant) * Types.VoidPointer->Size);
}

std::vector<ir::Global::Datum> ModuleLowering::virtualPointers(const CXXRecordDecl &Class) {
  if (!Class.isDynamicClass() || !hasLayout(Context.getCanonicalTagType(&Class)))
    return {};
  const VTableLayout &Layout =
      cast<ItaniumVTableContext>(Context.getVTableContext())->getVTableLayout(&Class);
  std::map<uint64_t, size_t> Slots;
  for (const auto &[Base, Point] : Layout.getAddressPoints())
    Slots[Base.getBaseOffset().getQuantity()] =
        Layout.getVTableOffset(Point.VTableIndex) + Point.AddressPointIndex;
  std::vector<ir::Global::Datum> Pointers;
  for (auto [Offset, Slot] : Slots) {
    ir::Operand Address = withType(virtualTable(Class), Types.VoidPointer);
    Address.Value = static_cast<int64_t>(Slot * Types.VoidPointer->Size);
    Pointers.push_back({Offset, Address});
  }
  return Pointers;
}

ir::Operand ModuleLowering::virtualTable(const CXXRecordDecl &Class) {
  if (auto It = Globals.find(&Class); It != Globals.end())
    return It->second;
  const VTableLayout &Layout =
      cast<ItaniumVTableContext>(Context.getVTableContext())->getVTableLayout(&Class);
  ir::Operand Address = Globals[&Class] =
      synthesizeGlobal("virtual table of " + qualifiedName(Class),
                       Types.arrayOf(Types.VoidPointer, Layout.vtable_components().size()));
  ir::Global &Global = Module.Globals[Address.Index];
  Global.IsConstant = true;
  for (auto [Slot, Component] : llvm::enumerate(Layout.vtable_components())) {
    if (!Component.isUsedFunctionPointerKind())
      continue;
    const CXXMethodDecl &Method = *Component.getFunctionDecl();
    const auto *Thunk = llvm::find_if(Layout.vtable_thunks(),
                                      [&](const auto &Entry) { return Entry.first == Slot; });
    ir::Operand Callee = unknown(Types.VoidPointer);
    if (Thunk == Layout.vtable_thunks().end())
      Callee = function(Method);
    else if (Thunk->second.Return.isEmpty() && Thunk->second.This.Virtual.isEmpty())
      Callee = thunk(Method, Thunk->second.This.NonVirtual);
    Global.Data.push_back({Slot * Types.VoidPointer->Size, Callee});
  }
  return Address;
}

/// A function that adjusts `this` from a non-primary base to the complete object, and calls
/// `Method`.
ir::Operand ModuleLowering::thunk(const CXXMethodDecl &Method, int64_t Adjustment) {
  ir::Operand Callee = function(Method);
  const ir::Function &Target = Module.Functions[Callee.Index];
  ir::Operand Thunk = synthesize(Target.Name, {}, Target.Returns, [=](FunctionLowering &Function) {
    SmallVector<ir::Operand> Arguments;
    for (auto [Number, Param] : llvm::enumerate(Function.IRFunction.Params)) {
      ir::Operand Value = Function.incoming(Number);
      if (Param.Role == ir::Parameter::This)
        Value = Function.Build.offset(Value, Adjustment, Param.Ty->Element);
      Arguments.push_back(Value);
    }
    Function.returnValue(Function.callAddress(Callee, Function.IRFunction.Returns, Arguments));
  });
  Module.Functions[Thunk.Index].Params = Target.Params;
  return Thunk;
}

} // namespace cudalint::frontend
