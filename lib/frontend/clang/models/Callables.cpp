// `std::function`, and the ways to start a thread: they keep a copy of a callable to call later.
#include "frontend/clang/models/Model.h"

#include "llvm/Support/Alignment.h"

using namespace clang;

namespace cudalint::frontend::models {
namespace {

/// The type that a copy of the object has.
QualType decayed(QualType Type, const ASTContext &Context) {
  return Context.getAdjustedParameterType(Type).getUnqualifiedType();
}

/// Four words: the target, then the functions that call, copy and destroy it. An empty one has no
/// function to call.
class Function : public Model {
public:
  using Model::Model;

  enum Word : uint8_t { Target, Caller, Copier, Destroyer };

  void makeEmpty(Operand Address) { storeWords(Address, {null(), null(), null(), null()}); }

  /// Builds a function at `Address` from parameter 0, whatever that is.
  void build(Operand Address) {
    if (count() == 0 || type(0)->isNullPtrType())
      return makeEmpty(Address);
    Object Given = object(0);
    if (!Code.Unit.Context.hasSameUnqualifiedType(Given.Type, Class))
      return wrap(Address, Given);
    Build.copy(Types.get(Class), Address, Given.Address);
    if (Given.IsMovable)
      return makeEmpty(Given.Address);
    withFunction(Address, Copier, [&](Operand Copy) {
      Build.store(Address, Code.callAddress(Copy, Types.VoidPointer, {loadPointer(Address)}));
    });
  }

  void finish(Operand Address) {
    withFunction(Address, Destroyer, [&](Operand Destroy) {
      Code.callAddress(Destroy, Types.Void, {loadPointer(Address)});
    });
  }

  void assign() {
    Operand Other = Code.temporary(Class);
    build(Other);
    swapObjects(Self, Other);
    finish(Other);
    give(Self);
  }

  /// The caller takes the target, a place for the result, and the address of each argument.
  void call() {
    QualType Returned = Code.Declared->getReturnType();
    Operand Result = isAggregate(Returned)    ? Code.resultAddress()
                     : Returned->isVoidType() ? null()
                                              : Code.temporary(Returned);
    SmallVector<Operand> Arguments = {loadPointer(Self), Result};
    for (const Object &Given : objectsFrom(0))
      Arguments.push_back(Given.Address);
    Code.callAddress(loadPointer(Self, Caller), Types.Void, Arguments);
    if (!isAggregate(Returned) && !Returned->isVoidType())
      give(Build.load(Types.get(Returned), Result));
  }

private:
  /// Copying or destroying an unknown target is not taken to do more than any library call may.
  void withFunction(Operand Address, Word Which, llvm::function_ref<void(Operand)> Use) {
    Operand Callee = loadPointer(Address, Which);
    Build.ifThen(
        surely(Build.binary(Operator::NotEqual, Callee, null())), [&] { Use(Callee); },
        [&] { escape(loadPointer(Address)); });
  }

  Operand copyToHeap(const Object &Given, QualType Type) {
    Operand Copy = Code.call(Helper::HostBuffer, {bytes(number(1), Type)}, pointerTo(Type));
    Code.construct(Copy, Type, {Given});
    return Copy;
  }

  void wrap(Operand Address, const Object &Given) {
    QualType Type = decayed(Given.Type, Code.Unit.Context);
    const auto *Prototype = templateArgument(Class, 0)->castAs<FunctionProtoType>();
    ModuleLowering &Unit = Code.Unit;
    Operand Call = Unit.synthesize(
        "std::function::call",
        SmallVector<const ir::Type *>(2 + Prototype->getNumParams(), Types.VoidPointer), Types.Void,
        [=](FunctionLowering &Body) {
          SmallVector<Object> Arguments;
          for (auto [Number, Param] : llvm::enumerate(Prototype->param_types()))
            Arguments.push_back({Body.parameter(2 + Number), Param.getNonReferenceType(),
                                 !Param->isLValueReferenceType()});
          Body.invoke({Body.parameter(0), Type}, Arguments, Body.parameter(1),
                      Prototype->getReturnType());
        });
    Operand Copy = Unit.synthesize(
        "std::function::copy", {Types.VoidPointer}, Types.VoidPointer, [=](FunctionLowering &Body) {
          Body.Build.ret(Function(Body).copyToHeap({Body.parameter(0), Type.withConst()}, Type));
        });
    Operand Destroy =
        Unit.synthesize("std::function::destroy", {Types.VoidPointer}, Types.Void,
                        [=](FunctionLowering &Body) { Body.destroy(Body.parameter(0), Type); });
    Operand Held = copyToHeap(Given, Type);
    storeWords(Address, {Held, Call, Copy, Destroy});
    if (Type->isPointerType())
      Build.ifThen(loadPointer(Held), [] {}, [&] { makeEmpty(Address); });
  }
};

constexpr Rule<Function> FunctionRules[] = {
    {"(constructor)", "|_", [](Function &F) { F.build(F.Self); }},
    {"(destructor)", "", [](Function &F) { F.finish(F.Self); }},
    {"operator=", "_", [](Function &F) { F.assign(); }},
    {"swap", "c", [](Function &F) { F.swapObjects(F.Self, F.object(0).Address); }},
    {"operator()", "*", [](Function &F) { F.call(); }},
    {"(conversion)", "", [](Function &F) { F.give(F.loadPointer(F.Self, Function::Caller)); }},
};

class Thread : public Model {
public:
  using Model::Model;

  /// Copies the parameters from `First` on, and calls the first with the rest on a new thread.
  void start(unsigned First, QualType Returned = {}) {
    SmallVector<Object> Given = objectsFrom(First);
    SmallVector<std::pair<QualType, int64_t>> Layout;
    uint64_t Size = 0;
    for (const Object &Each : Given) {
      QualType Type = decayed(Each.Type, Code.Unit.Context);
      Layout.emplace_back(Type, Size);
      Size = llvm::alignTo(Size + Code.Unit.sizeOf(Type), llvm::Align(16));
    }
    Operand Copies = Code.call(Helper::HostBuffer, {number(static_cast<int64_t>(Size))});
    for (auto [Each, Place] : llvm::zip(Given, Layout))
      Code.construct(Build.offset(Copies, Place.second, Types.Void), Place.first, {Each});

    auto Run = [=](FunctionLowering &Body) {
      SmallVector<Object> Objects;
      for (auto [Type, Offset] : Layout)
        Objects.push_back(
            {Body.Build.offset(Body.parameter(0), Offset, Body.Types.Void), Type, true});
      bool HasResult = !Returned.isNull() && !Returned->isVoidType();
      Operand Result = HasResult ? Body.temporary(Returned) : Operand();
      Body.invoke(Objects.front(), ArrayRef(Objects).drop_front(), Result, Returned);
      if (HasResult)
        Body.call(Helper::Escape, {Result});
      for (const Object &Each : Objects)
        Body.destroy(Each.Address, Each.Type);
    };
    Operand Entry = Code.Unit.synthesize("std::thread::run", {Types.VoidPointer}, Types.Void, Run);
    Code.call(Helper::Thread, {Entry, Copies});
  }

  /// A task that may be deferred runs on a thread that is not known.
  void startTask() {
    QualType Returned = templateArgument(Code.Declared->getReturnType(), 0);
    if (!type(0)->isEnumeralType()) {
      start(0, Returned);
    } else {
      constexpr int64_t LaunchAsync = 1;
      Operand Policy = value(0);
      Build.ifThen(
          surely(equal(Policy, integer(LaunchAsync, Policy.Ty))), [&] { start(1, Returned); },
          [&] {
            for (const Object &Given : objectsFrom(1))
              escape(Given);
            runUnknownCode();
          });
    }
    giveUnknown();
  }

  void callOnce() {
    Operand Flag = object(0).Address;
    Build.ifThen(equal(Build.load(Types.Int, Flag), integer(0, Types.Int)), [&] {
      Build.store(Flag, integer(1, Types.Int));
      Code.invoke(object(1), objectsFrom(2));
    });
  }
};

/// A thread runs where it is started, so its object holds nothing.
constexpr Rule<Thread> ThreadRules[] = {
    {"(constructor)|(destructor)|join|detach|joinable", "|m", [](Thread &) {}},
    {"(constructor)", "_*", [](Thread &T) { T.start(0); }},
    {"operator=", "m", [](Thread &T) { T.give(T.Self); }},
    {"std::async", "_*", [](Thread &T) { T.startTask(); }},
    {"std::call_once", "__*", [](Thread &T) { T.callOnce(); }},
};

} // namespace

BodyEmitter modelFunction(const Signature &Called) { return choose(FunctionRules, Called); }
BodyEmitter modelThread(const Signature &Called) { return choose(ThreadRules, Called); }

} // namespace cudalint::frontend::models
