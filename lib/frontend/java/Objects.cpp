// Makes objects and arrays, and finds their parts.
#include "frontend/java/Lowering.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::frontend::java {

using ir::Operand;

/// A longer initialiser is bulk data, whose numbers are not worth tracking.
constexpr size_t MaxListedElements = 64;

Operand MethodLowering::slot(Operand Object, int64_t Index) {
  return Body.offset(Object, Index * SlotBytes, Out.Void);
}

Operand MethodLowering::loadSlot(Operand Object, int64_t Index, const ir::Type *Ty) {
  return Body.load(Ty ? Ty : Out.VoidPointer, slot(Object, Index));
}

Operand MethodLowering::newSlots(ArrayRef<Operand> Values, size_t Count) {
  Count = std::max(Count, Values.size());
  Operand Object = Body.allocate("builtin::collected", Out.VoidPointer,
                                 Out.size(static_cast<int64_t>(Count) * SlotBytes));
  for (auto [Index, Initial] : enumerate(Values))
    Body.store(slot(Object, static_cast<int64_t>(Index)), Initial);
  return Object;
}

int64_t MethodLowering::slotOf(const Field &Member) {
  size_t Index = FirstFieldSlot + Member.Index;
  SmallVector<Class *> Lineage = Types.lineage(*Member.Owner);
  for (const Class *Base : drop_begin(Lineage))
    Index += Base->Fields.size();
  return static_cast<int64_t>(Index);
}

Value MethodLowering::create(Node Expr) {
  const Type *Ty = Types.resolve(Expr["type"], *CurrentClass);
  std::vector<Node> Members = Expr.child("class_body").children();
  // An anonymous class that is one method is a lambda in all but its spelling.
  if (Members.size() == 1 && Members[0].is("method_declaration") && !Ty->Decl &&
      !Expr["arguments"].first()) {
    Value Closure = closure(Members[0], Members[0]["parameters"], Members[0]["body"]);
    return reference(Ty->Kind == Type::Platform ? Ty : Closure.Ty, Closure.IRValue);
  }
  SmallVector<Value> Args = arguments(Expr["arguments"]);
  CallSyntax Call{Expr, Expr["type"]};
  if (Expr.child("class_body")) {
    Prog.lowerAll(Types.declareLocal(Expr, *CurrentClass));
    escapeVariables(Expr, /*MayRunNow=*/true);
    return callUnknown(Types.Unknown, Args, Call);
  }
  if (Ty->Decl)
    return newObject(*Ty->Decl, Args, Expr);
  if (Ty->isJCuda()) {
    // A handle can be made from its twin in the other API.
    bool IsCopy = Args.size() == 1 && Args[0].Ty->isJCuda();
    return Args.empty() || IsCopy
               ? reference(Ty, newSlots({IsCopy ? nativeValue(Args[0]) : Out.null()}))
               : callPlatform(Ty, Args, Call);
  }
  if (Ty->Kind == Type::Unknown)
    return callUnknown(Ty, Args, Call);
  // A thread is represented by its task.
  for (const Value &Arg : Args)
    if (Ty->Name == "Thread" && (Arg.Ty->Decl || Arg.Ty->Name == "Runnable"))
      return reference(Ty, Arg.IRValue);
  return withImage(callPlatform(Ty, Args, Call), Args);
}

Value MethodLowering::newObject(Class &Cls, Arguments Args, Node Expr) {
  size_t Count = FirstFieldSlot;
  for (const Class *Ancestor : Types.lineage(Cls))
    Count += Ancestor->Fields.size();
  Operand Run = frontend::unknown(Out.VoidPointer);
  for (StringRef Name : {"call", "run"})
    if (Method *Task = resolveOverload(Cls, Name, {});
        Task && !Task->IsStatic && Task->Syntax["body"])
      Run = Prog.functionOf(*Task);
  Value Object{Cls.SelfType,
               newSlots({Run, Cls.IsInner ? thisFor(*Cls.Outer) : Out.null()}, Count)};
  Object.IsExact = true;
  CallSyntax Call{Expr, Expr["type"]};
  if (Method *Constructor = resolveOverload(Cls, Cls.Name, Args))
    invoke(*Constructor, Object.IRValue, Args, Call);
  else
    callUnknown(Types.Void, Args, Call, &Object);
  return Object;
}

Value MethodLowering::createArray(Node Expr) {
  const Type *Ty = Types.resolve(Expr["type"], *CurrentClass);
  SmallVector<Operand> Lengths;
  for (Node Dimension : Expr.all("dimensions")) {
    if (Dimension.is("dimensions_expr"))
      Lengths.push_back(convert(expression(Dimension.first()), Types.Int));
    for (size_t Count = Dimension.is("dimensions") ? Dimension.text().count('[') : 1; Count > 0;
         --Count)
      Ty = Types.arrayOf(Ty);
  }
  if (Lengths.empty() || Ty->Kind != Type::Array)
    return expression(Expr["value"], Ty);
  Value Array = newArray(Ty, Lengths.front(), Expr);
  // The rows are arrays of which we know nothing.
  if (Lengths.size() > 1)
    Body.perform("builtin::escape", {mutablePart(Array)});
  return Array;
}

Value MethodLowering::newArray(const Type *Ty, Operand Length, Node Expr) {
  const ir::Type *Element = Ty->Element->IRType;
  Operand Bytes = Body.binary(ir::Operator::Mul, Body.convert(Length, Out.Difference),
                              Out.sizeOf(Element, Out.Difference));
  Operand Elements = Body.allocate("builtin::collected", Element, Bytes, Expr);
  Body.name(Elements, std::exchange(Destination, {}));
  return reference(Ty, newSlots({Elements, Length}));
}

Value MethodLowering::arrayOf(const Type *Ty, Arguments Elements, Node Expr) {
  Value Array = newArray(Ty, number(static_cast<int64_t>(Elements.size())).IRValue, Expr);
  if (Elements.size() > MaxListedElements)
    Body.perform("builtin::escape", {mutablePart(Array)});
  for (auto [Index, Element] : enumerate(Elements))
    if (Elements.size() <= MaxListedElements || Element.Ty->isReference())
      Body.store(elementAt(Array, Out.size(static_cast<int64_t>(Index))),
                 convert(Element, Ty->Element));
  return Array;
}

Operand MethodLowering::elementAt(const Value &Array, Operand Index) {
  return Body.advance(loadSlot(Array.IRValue, ElementsSlot), Index,
                      Out.size(static_cast<int64_t>(Array.Ty->Element->IRType->Size)));
}

/// The part of a value that other code can change. For an array that is the elements, not the
/// length.
Operand MethodLowering::mutablePart(const Value &V) {
  if (V.Ty == Types.Void || V.Ty == Types.String)
    return Out.null();
  return V.Ty->Kind == Type::Array ? loadSlot(V.IRValue, ElementsSlot) : V.IRValue;
}

} // namespace cudalint::frontend::java
