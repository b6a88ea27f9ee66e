// The buffers of java.nio: their memory, their position and their byte order.
#include "frontend/java/Lowering.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::frontend::java {

using ir::Operand;
using ir::Operator;

/// `OrderSlot` is set while a buffer has the big-endian order that it begins with.
enum BufferSlot : uint8_t { DataSlot, CapacitySlot, PositionSlot, OrderSlot, MarksSlot };
/// The record that a buffer shares with its views: the memory, whether it was accessed as
/// big-endian values, and whether its address was given to JCuda.
enum MarkSlot : uint8_t { MemoryMark, BigEndianMark, SharedMark };

Value MethodLowering::newBuffer(const Type *Ty, Operand Data, Operand Capacity, Operand Order,
                                Operand Marks) {
  return reference(Ty, newSlots({Data, Capacity, number(0).IRValue, Order, Marks}));
}

Value MethodLowering::bufferOver(Operand Data, Operand Bytes) {
  return newBuffer(Types.platform("ByteBuffer"), Data, Body.convert(Bytes, Out.Int),
                   integer(0, Out.Bool), newSlots({Data}, SharedMark + 1));
}

std::optional<Value> MethodLowering::bufferStatic(const Type &Owner, StringRef Name, Arguments Args,
                                                  CallSyntax Call) {
  bool Wraps = Name == "wrap" && Args.size() == 1 && Args[0].Ty->Kind == Type::Array;
  if (Owner.Kind != Type::Buffer || Args.size() != 1 || (!Wraps && !Name.starts_with("allocate")))
    return std::nullopt;
  Operand Data = Wraps ? mutablePart(Args[0]) : Out.null();
  Operand Capacity =
      Wraps ? loadSlot(Args[0].IRValue, LengthSlot, Out.Int) : convert(Args[0], Types.Int);
  if (!Wraps && Owner.Element == Types.Byte) {
    // The memory is left untyped, so that a `Sizeof` in its size decides the element type.
    Data = Body.allocate("builtin::collected", Out.Void, Capacity, Call.Expr);
    Body.name(Data, Destination);
  } else if (!Wraps) {
    Data = mutablePart(newArray(Types.arrayOf(Owner.Element), Capacity, Call.Expr));
  }
  return newBuffer(&Owner, Data, Capacity, integer(Owner.Element == Types.Byte, Out.Bool),
                   newSlots({Data}, SharedMark + 1));
}

/// Emits the call at which the analysis checks for big-endian data that the GPU shares.
void MethodLowering::checkByteOrder(Operand Marks, CallSyntax Call) {
  Body.perform("array_layout::byte_order",
               {loadSlot(Marks, MemoryMark), loadSlot(Marks, BigEndianMark, Out.Bool),
                loadSlot(Marks, SharedMark, Out.Bool)},
               Call);
}

/// Records that multi-byte values are read or written through the buffer, in its byte order.
void MethodLowering::markMultiByteAccess(const Value &Buffer, CallSyntax Call) {
  Operand IsBigEndian = loadSlot(Buffer.IRValue, OrderSlot, Out.Bool);
  Body.ifThen(Body.call("builtin::surely", Out.Bool, {IsBigEndian}), [&] {
    Operand Marks = loadSlot(Buffer.IRValue, MarksSlot);
    Body.store(slot(Marks, BigEndianMark), integer(1, Out.Bool));
    checkByteOrder(Marks, Call);
  });
}

Operand MethodLowering::bufferAddress(const Value &Buffer, bool IsAtPosition, CallSyntax Call) {
  Operand Marks = loadSlot(Buffer.IRValue, MarksSlot);
  Body.store(slot(Marks, SharedMark), integer(1, Out.Bool));
  checkByteOrder(Marks, Call);
  // The type `Buffer` does not tell how large an element is.
  if (IsAtPosition && Buffer.Ty->Name == "Buffer")
    return callPlatform(Types.Unknown, {Buffer}, Call).IRValue;
  return Body.advance(loadSlot(Buffer.IRValue, DataSlot),
                      IsAtPosition ? loadSlot(Buffer.IRValue, PositionSlot, Out.Int) : Out.size(0),
                      Out.size(static_cast<int64_t>(Buffer.Ty->Element->IRType->Size)));
}

/// `get`, `put`, `getFloat` and their like, of one value or of an array.
std::optional<Value> MethodLowering::bufferAccess(const Value &Buffer, StringRef Name,
                                                  Arguments Args, CallSyntax Call) {
  bool Writes = Name.consume_front("put");
  const Type *Ty = Writes || Name.consume_front("get") ? Buffer.Ty->Element : nullptr;
  if (Ty && !Name.empty())
    Ty = Types.platform(Out.module().save((Name + "Buffer").str()))->Element;
  bool IsBulk = Args.size() == 1 && Args[0].Ty->Kind == Type::Array;
  size_t Indices = IsBulk ? 0 : Args.size() - Writes;
  if (!Ty || Indices > 1 ||
      (!IsBulk && !all_of(Args, [](const Value &Arg) { return Arg.Ty->isNumber(); })))
    return std::nullopt;
  if (Ty != Buffer.Ty->Element)
    markMultiByteAccess(Buffer, Call);

  auto Stride = static_cast<int64_t>(Buffer.Ty->Element->IRType->Size);
  Operand Count = IsBulk ? loadSlot(Args[0].IRValue, LengthSlot, Out.Int)
                         : number(static_cast<int64_t>(Ty->IRType->Size) / Stride).IRValue;
  Operand Index =
      Indices ? convert(Args[0], Types.Int) : loadSlot(Buffer.IRValue, PositionSlot, Out.Int);
  if (!Indices)
    Body.store(slot(Buffer.IRValue, PositionSlot), Body.binary(Operator::Add, Index, Count));
  Operand Address = Body.advance(loadSlot(Buffer.IRValue, DataSlot), Index, Out.size(Stride));
  if (IsBulk) {
    Operand Bytes =
        Body.binary(Operator::Mul, Body.convert(Count, Out.Difference), Out.size(Stride));
    Body.perform(Writes ? "builtin::host_write" : "builtin::host_read", {Address, Bytes}, Call);
    Body.perform("builtin::escape", {mutablePart(Args[0])});
  } else if (Writes) {
    Body.store(Address, convert(Args.back(), Ty));
  }
  return IsBulk || Writes ? Buffer : load({Ty, Address});
}

Value MethodLowering::bufferMethod(const Value &Buffer, StringRef Name, Arguments Args,
                                   CallSyntax Call) {
  if (std::optional<Value> Result = bufferAccess(Buffer, Name, Args, Call))
    return *Result;
  auto Set = [&](BufferSlot Slot, Operand To) {
    Body.store(slot(Buffer.IRValue, Slot), To);
    return Buffer;
  };
  // Any explicit order is deliberate, even big-endian.
  if (Name == "order" && !Args.empty())
    return Set(OrderSlot, integer(0, Out.Bool));
  if (Name == "flip" || Name == "rewind" || Name == "clear")
    return Set(PositionSlot, number(0).IRValue);
  if (Name == "position" && !Args.empty())
    return Set(PositionSlot, convert(Args[0], Types.Int));
  if (Name == "capacity" || Name == "position")
    return {Types.Int,
            loadSlot(Buffer.IRValue, Name == "capacity" ? CapacitySlot : PositionSlot, Out.Int)};
  if (Name == "limit" || Name == "remaining")
    return Args.empty() ? unknown(Types.Int) : Buffer;
  if (Name == "hasRemaining" || Name == "isDirect")
    return unknown(Types.Boolean);
  if (const Type *View = Name.consume_front("as") ? Types.platform(Name) : nullptr;
      View && View->Kind == Type::Buffer) {
    markMultiByteAccess(Buffer, Call);
    Operand Start = loadSlot(Buffer.IRValue, PositionSlot, Out.Int);
    Operand Bytes =
        Body.binary(Operator::Sub, loadSlot(Buffer.IRValue, CapacitySlot, Out.Int), Start);
    return newBuffer(View, Body.advance(loadSlot(Buffer.IRValue, DataSlot), Start, Out.size(1)),
                     Body.binary(Operator::Div, Bytes, Out.sizeOf(View->Element->IRType, Out.Int)),
                     integer(0, Out.Bool), loadSlot(Buffer.IRValue, MarksSlot));
  }
  bool GivesBuffer = is_contained({"put", "slice", "duplicate", "compact"}, Name);
  return callPlatform(GivesBuffer ? Buffer.Ty : Types.platform(""), Args, Call, &Buffer);
}

} // namespace cudalint::frontend::java
