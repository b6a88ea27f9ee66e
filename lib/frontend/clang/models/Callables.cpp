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
    Object Argument = object(0);
    if (!Lowering.Unit.Context.hasSameUnqualifiedType(Argument.Type, Class))
      return wrap(Address, Argument);
    Build.copy(Types.get(Class), Address, Argument.Address);
    if (Argument.IsMovable)
      return makeEmpty(Argument.Address);
    withFunction(Address, Copier, [&](Operand Copy) {
      Build.store(Address, Lowering.callAddress(Copy, Types.VoidPointer, {loadPointer(Address)}));
    });
  }

  void destruct(Operand Address) {
    withFunction(Address, Destroyer, [&](Operand Destroy) {
      Lowering.callAddress(Destroy, Types.Void, {loadPointer(Address)});
    });
  }

  void assign() {
    Operand Other = Lowering.temporary(Class);
    build(Other);
    swapObjects(Self, Other);
    destruct(Other);
    returnValue(Self);
  }

  /// The `Caller` function takes the target, a place for the result, and the address of each
  /// argument.
  void call() {
    QualType ReturnType = Lowering.Declaration->getReturnType();
    Operand Result = isAggregate(ReturnType)    ? Lowering.resultAddress()
                     : ReturnType->isVoidType() ? null()
                                                : Lowering.temporary(ReturnType);
    SmallVector<Operand> Arguments = {loadPointer(Self), Result};
    for (const Object &Argument : objectsFrom(0))
      Arguments.push_back(Argument.Address);
    Lowering.callAddress(loadPointer(Self, Caller), Types.Void, Arguments);
    if (!isAggregate(ReturnType) && !ReturnType->isVoidType())
      returnValue(Build.load(Types.get(ReturnType), Result));
  }

private:
  /// Runs `Use` on the function in word `Slot`, if it is known to be set. Otherwise the target only
  /// escapes, as in any library call; calling an unknown address would lose far more.
  void withFunction(Operand Address, Word Slot, llvm::function_ref<void(Operand)> Use) {
    Operand Callee = loadPointer(Address, Slot);
    Build.ifThen(
        surely(Build.binary(Operator::NotEqual, Callee, null())), [&] { Use(Callee); },
        [&] { escape(loadPointer(Address)); });
  }

  Operand copyToHeap(const Object &Argument, QualType Type) {
    Operand Copy = Lowering.call(Helper::HostBuffer, {bytes(number(1), Type)}, pointerTo(Type));
    Lowering.construct(Copy, Type, {Argument});
    return Copy;
  }

  void wrap(Operand Address, const Object &Argument) {
    QualType Type = decayed(Argument.Type, Lowering.Unit.Context);
    const auto *Prototype = templateArgument(Class, 0)->castAs<FunctionProtoType>();
    ModuleLowering &Unit = Lowering.Unit;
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
    Operand HeapCopy = copyToHeap(Argument, Type);
    storeWords(Address, {HeapCopy, Call, Copy, Destroy});
    if (Type->isPointerType())
      Build.ifThen(loadPointer(HeapCopy), [] {}, [&] { makeEmpty(Address); });
  }
};

constexpr Rule<Function> FunctionRules[] = {
    {"(constructor)", "|_", [](Function &F) { F.build(F.Self); }},
    {"(destructor)", "", [](Function &F) { F.destruct(F.Self); }},
    {"operator=", "_", [](Function &F) { F.assign(); }},
    {"swap", "c", [](Function &F) { F.swapObjects(F.Self, F.object(0).Address); }},
    {"operator()", "*", [](Function &F) { F.call(); }},
    {"(conversion)", "",
     [](Function &F) { F.returnValue(F.loadPointer(F.Self, Function::Caller)); }},
};

class Thread : public Model {
public:
  using Model::Model;

  /// Copies the parameters from `First` on, and calls the first with the rest on a new thread.
  void start(unsigned First, QualType ReturnType = {}) {
    SmallVector<Object> Arguments = objectsFrom(First);
    SmallVector<std::pair<QualType, int64_t>> Layout;
    uint64_t Size = 0;
    for (const Object &Argument : Arguments) {
      QualType Type = decayed(Argument.Type, Lowering.Unit.Context);
      Layout.emplace_back(Type, Size);
      Size = llvm::alignTo(Size + Lowering.Unit.sizeOf(Type), llvm::Align(16));
    }
    Operand Copies = Lowering.call(Helper::HostBuffer, {number(static_cast<int64_t>(Size))});
    for (auto [Argument, Slot] : llvm::zip(Arguments, Layout))
      Lowering.construct(Build.offset(Copies, Slot.second, Types.Void), Slot.first, {Argument});

    auto Run = [=](FunctionLowering &Body) {
      SmallVector<Object> Objects;
      for (auto [Type, Offset] : Layout)
        Objects.push_back(
            {Body.Build.offset(Body.parameter(0), Offset, Body.Types.Void), Type, true});
      bool HasResult = !ReturnType.isNull() && !ReturnType->isVoidType();
      Operand Result = HasResult ? Body.temporary(ReturnType) : Operand();
      Body.invoke(Objects.front(), ArrayRef(Objects).drop_front(), Result, ReturnType);
      if (HasResult)
        Body.call(Helper::Escape, {Result});
      for (const Object &Argument : Objects)
        Body.destroy(Argument.Address, Argument.Type);
    };
    Operand Entry =
        Lowering.Unit.synthesize("std::thread::run", {Types.VoidPointer}, Types.Void, Run);
    Lowering.call(Helper::Thread, {Entry, Copies});
  }

  /// `std::async`. A task that may be deferred runs on an unknown thread, so it is not followed.
  void startTask() {
    QualType ReturnType = templateArgument(Lowering.Declaration->getReturnType(), 0);
    if (!type(0)->isEnumeralType()) {
      start(0, ReturnType);
    } else {
      constexpr int64_t LaunchAsync = 1;
      Operand Policy = value(0);
      Build.ifThen(
          surely(equal(Policy, integer(LaunchAsync, Policy.Ty))), [&] { start(1, ReturnType); },
          [&] {
            for (const Object &Argument : objectsFrom(1))
              escape(Argument);
            runUnknownCode();
          });
    }
    returnUnknown();
  }

  void callOnce() {
    Operand Flag = object(0).Address;
    Build.ifThen(equal(Build.load(Types.Int, Flag), integer(0, Types.Int)), [&] {
      Build.store(Flag, integer(1, Types.Int));
      Lowering.invoke(object(1), objectsFrom(2));
    });
  }
};

/// A thread's body is analysed at the point where it starts, so the `std::thread` holds no state.
constexpr Rule<Thread> ThreadRules[] = {
    {"(constructor)|(destructor)|join|detach|joinable", "|m", [](Thread &) {}},
    {"(constructor)", "_*", [](Thread &T) { T.start(0); }},
    {"operator=", "m", [](Thread &T) { T.returnValue(T.Self); }},
    {"std::async", "_*", [](Thread &T) { T.startTask(); }},
    {"std::call_once", "__*", [](Thread &T) { T.callOnce(); }},
};

} // namespace

BodyEmitter modelFunction(const Signature &Called) { return matchRule(FunctionRules, Called); }
BodyEmitter modelThread(const Signature &Called) { return matchRule(ThreadRules, Called); }

} // namespace cudalint::frontend::models
