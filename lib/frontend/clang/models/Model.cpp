// The base class of the library models.
#include "frontend/clang/models/Model.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace cudalint::frontend::models {
namespace {

bool holdsNoAddress(const ir::Type &Ty) {
  switch (Ty.Kind) {
  case ir::Type::Bool:
  case ir::Type::Float:
    return true;
  case ir::Type::Integer:
    // This may be a `CUdeviceptr`, whose name is lost in a template argument.
    return Ty.Canonical != "unsigned long long";
  case ir::Type::Array:
    return holdsNoAddress(*Ty.Element);
  case ir::Type::Record:
    return llvm::all_of(Ty.Fields,
                        [](const ir::Field &Field) { return holdsNoAddress(*Field.Ty); });
  default:
    return false;
  }
}

} // namespace

Model::Model(FunctionLowering &Lowering)
    : Lowering(Lowering), Build(Lowering.Build), Types(Lowering.Types),
      Self(Lowering.thisPointer()) {
  if (const auto *Method = dyn_cast_if_present<CXXMethodDecl>(Lowering.Declaration))
    Class = Lowering.Unit.Context.getCanonicalTagType(Method->getParent());
}

SmallVector<Object> Model::objectsFrom(unsigned First) {
  return llvm::map_to_vector(llvm::seq(First, count()),
                             [&](unsigned Number) { return object(Number); });
}

Operand Model::value(unsigned Number) {
  return Build.load(Types.get(type(Number)), object(Number).Address);
}

Operand Model::position(unsigned Number) {
  return Build.load(pointerTo(cursorOf(type(Number))->Element), object(Number).Address);
}

Span Model::range(unsigned Number) {
  Cursor Start = *cursorOf(type(Number));
  Operand First = position(Number);
  Operand Count = distance(First, position(Number + 1), Start.Element);
  return {First, Build.convert(Count, Types.Size), Start.Element, Start.UsedFrom};
}

Operand Model::word(Operand Address, unsigned Number) {
  return Build.offset(Address, static_cast<int64_t>(Number * Types.VoidPointer->Size), Types.Void);
}

Operand Model::loadPointer(Operand Address, unsigned Word) {
  return Build.load(Types.VoidPointer, word(Address, Word));
}

Operand Model::loadNumber(Operand Address, unsigned Word) {
  return Build.load(Types.Size, word(Address, Word));
}

void Model::storeWords(Operand Address, ArrayRef<Operand> Values) {
  for (auto [Number, Value] : llvm::enumerate(Values))
    Build.store(word(Address, Number), Value);
}

void Model::swapObjects(Operand Left, Operand Right) {
  const ir::Type *Ty = Types.get(Class);
  Operand Temporary = Build.local(Ty);
  Build.copy(Ty, Temporary, Left);
  Build.copy(Ty, Left, Right);
  Build.copy(Ty, Right, Temporary);
}

Operand Model::bytes(Operand Count, QualType Element) {
  Operand Size = number(static_cast<int64_t>(Lowering.Unit.sizeOf(Element)));
  if (Count.Kind == Operand::Unknown || Size.Value == 0)
    return unknown(Types.Size);
  Size.SizeOf = Types.get(Element.getUnqualifiedType());
  if (Count.Kind == Operand::Integer && Count.Value == 1)
    return Size;
  return Build.binary(Operator::Mul, Build.convert(Count, Types.Size), Size);
}

Operand Model::advance(Operand First, Operand Index, QualType Element, Operator Direction) {
  auto Size = static_cast<int64_t>(Lowering.Unit.sizeOf(Element));
  return Build.advance(withType(First, pointerTo(Element)), Index,
                       Size ? integer(Size, Types.Difference) : unknown(Types.Difference),
                       Direction);
}

Operand Model::distance(Operand From, Operand To, QualType Element) {
  Operand Bytes = Build.compute(Operator::Sub, Types.Difference, {To, From});
  auto Size = static_cast<int64_t>(Lowering.Unit.sizeOf(Element));
  if (Size == 0)
    return unknown(Types.Difference);
  return Size > 1 ? Build.binary(Operator::Div, Bytes, integer(Size, Types.Difference)) : Bytes;
}

void Model::forEach(const Span &Range, llvm::function_ref<void(Object, Operand)> Body) {
  auto Visit = [&](Operand Index) {
    Body({advance(Range.First, Index, Range.Element), Range.Element}, Index);
  };
  if (Range.Count.Kind == Operand::Integer && Range.Count.Value == 1)
    return Visit(number(0));
  Build.forEachIndex(Range.Count, Visit);
}

bool Model::isPlainData(QualType Type) {
  return Type.isTriviallyCopyableType(Lowering.Unit.Context) && holdsNoAddress(*Types.get(Type));
}

void Model::read(const Span &Range) {
  if (Range.UsedFrom != Side::Unknown)
    Lowering.call(Range.UsedFrom == Side::Host ? Helper::HostRead : Helper::DeviceRead,
                  {Range.First, bytes(Range.Count, Range.Element)});
}

void Model::write(const Span &Range) {
  Operand Bytes = bytes(Range.Count, Range.Element);
  if (Range.UsedFrom == Side::Unknown)
    Lowering.call(Helper::MoveBytes, {Range.First, unknown(Types.VoidPointer), Bytes});
  else
    Lowering.call(Range.UsedFrom == Side::Host ? Helper::HostWrite : Helper::DeviceWrite,
                  {Range.First, Bytes});
}

void Model::copy(const Span &To, const Span &From) {
  read(From);
  write({To.First, From.Count, To.Element, To.UsedFrom});
  if (Lowering.Unit.Context.hasSameUnqualifiedType(To.Element, From.Element) &&
      (To.Element.isTriviallyCopyableType(Lowering.Unit.Context) || isText(To.Element)))
    Lowering.call(Helper::MoveBytes, {To.First, From.First, bytes(From.Count, To.Element)});
  else if (!isPlainData(From.Element))
    escape(From.First);
}

void Model::escape(const Object &Argument) {
  if (Argument.Type->isFunctionType())
    return escape(Argument.Address);
  if (isPlainData(Argument.Type))
    return;
  // Only a copy escapes, so that the object itself, and any object that contains it, stay tracked.
  const ir::Type *Ty = Types.get(Argument.Type);
  if (Ty->isScalar())
    return escape(loadPointer(Argument.Address));
  if (Ty->Size == 0)
    return escape(Argument.Address);
  Operand Copy = Build.local(Ty);
  Build.copy(Ty, Copy, Argument.Address);
  escape(Copy);
}

void Model::runUnknownCode() { Lowering.callAddress(unknown(Types.VoidPointer), Types.Void, {}); }

void Model::returnValue(Operand Value) {
  QualType ReturnType = Lowering.Declaration->getReturnType();
  if (ReturnType->isVoidType())
    return;
  if (!isAggregate(ReturnType))
    return Build.ret(Build.convert(Value, Lowering.IRFunction.Returns));
  if (Lowering.Unit.sizeOf(ReturnType) == Value.Ty->Size)
    return Build.store(Lowering.resultAddress(), Value);
  escape(Value);
  returnUnknown();
}

void Model::returnUnknown() {
  if (QualType ReturnType = Lowering.Declaration->getReturnType(); isAggregate(ReturnType))
    write({Lowering.resultAddress(), number(1), ReturnType, Side::Unknown});
}

} // namespace cudalint::frontend::models
