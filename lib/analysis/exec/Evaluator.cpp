#include "analysis/exec/Evaluator.h"

#include "analysis/program/Layout.h"

#include "analysis/exec/Arithmetic.h"

#include "llvm/ADT/bit.h"

using namespace llvm;

namespace cudalint::analysis {

using api::Expression;

static const ir::Type &integerOf(uint64_t Bytes) {
  auto Make = [](uint64_t Size) {
    return ir::Type{.Kind = ir::Type::Integer, .IsSigned = true, .Size = Size};
  };
  static const ir::Type Integers[] = {Make(1), Make(2), Make(4), Make(8)};
  return Integers[std::min(countr_zero(Bytes), 3)];
}

const ir::Type &Evaluator::fieldType() { return integerOf(8); }

const Cell *Evaluator::field(const Expression &Code) {
  Term Handle = term(Code.Operands[0]);
  const Object *Of = Handle ? Mem.locate(In, Handle).Target : nullptr;
  int64_t Offset = fieldOffset(Code.Value);
  ArrayRef<Cell> Found =
      Of ? Mem.facts(In, *Of).Holds.overlapping(Offset, Offset + 1) : ArrayRef<Cell>();
  return !Found.empty() && Found[0].Kind == Cell::Scalar ? Found.data() : nullptr;
}

const api::DataType *Evaluator::dataType(const Expression &Code) {
  Term Number = term(Code);
  const auto *Found =
      find_if(Api.dataTypes(), [&](const api::DataType &Each) { return Number.is(Each.Value); });
  return Found != Api.dataTypes().end() && Found->Size ? Found : nullptr;
}

Value Evaluator::load(const Expression &Code) {
  static const ir::Type Address{.Kind = ir::Type::Pointer, .Size = sizeof(void *)};
  Term From = term(Code.Operands[0]);
  Pointer At = From ? Mem.locate(In, From) : Pointer();
  if (!At.Target || At.Target->Where == api::Space::Device)
    return {};
  const ir::Type *Ty = Code.Kind == Expression::Load ? &integerOf(Code.Value) : &Address;
  // A scalar of a library's may be floating.
  if (const ir::Type *Held = At.Offset.is(0) ? scalarAt(At.Target->Ty, 0) : nullptr;
      Held && Held->Kind == ir::Type::Float && Held->Size == Ty->Size && Ty != &Address)
    Ty = Held;
  Value Loaded = Mem.load(In, At, *Ty);
  return isUninitialized(Loaded.Number) ? Value() : Loaded;
}

Value Evaluator::binary(const Expression &Code) {
  Value Left = (*this)(Code.Operands[0]);
  Value Right = (*this)(Code.Operands[1]);
  Term A = Left.Number;
  Term B = Right.Number;
  if (Code.Kind == Expression::And || Code.Kind == Expression::Or) {
    auto Truth = [&](Term Of) {
      return Of ? isNonZero(Of) : Mem.terms().forgotten(Interval::boolean());
    };
    return {In.On.resolve(Code.Kind == Expression::And
                              ? Truth(A) * Truth(B)
                              : negation(negation(Truth(A)) * negation(Truth(B))))};
  }
  if (!A || !B)
    return {};
  switch (Code.Kind) {
  case Expression::Add:
    return {A + B, Left.SizeOf || Right.SizeOf ? mixedSizes() : nullptr};
  case Expression::Sub:
    return {A - B};
  case Expression::Mul:
    return multiply(Left, Right);
  case Expression::Div:
    return {apply(Atom::Div, A, B)};
  case Expression::Rem:
    return {apply(Atom::Rem, A, B)};
  case Expression::BitAnd:
    return {apply(Atom::BitAnd, A, B)};
  case Expression::Min:
    return {apply(Atom::Min, A, B)};
  case Expression::Max:
    return {apply(Atom::Max, A, B)};
  case Expression::Equal:
    return {isZero(A - B)};
  case Expression::NotEqual:
    return {isNonZero(A - B)};
  case Expression::Less:
    return {isLess(A, B)};
  default:
    return {isAtMost(A, B)};
  }
}

Value Evaluator::operator()(const Expression &Code) {
  Value Found;
  switch (Code.Kind) {
  case Expression::Absent:
  case Expression::Unknown:
    return {};
  case Expression::Constant:
    return {Mem.constant(Code.Value)};
  case Expression::Parameter:
    Found = Arguments[Code.Value].Given;
    break;
  case Expression::Result:
    return Result;
  case Expression::Field:
    if (const Cell *Held = field(Code))
      Found = Held->Held;
    break;
  case Expression::Load:
  case Expression::LoadPointer:
    Found = load(Code);
    break;
  case Expression::SizeOfDataType:
    if (const api::DataType *Named = dataType(Code.Operands[0]))
      return {Mem.constant(Named->Size), mixedSizes()};
    return {};
  case Expression::OnDevice:
    if (Term Address = term(Code.Operands[0]))
      if (const Object *Target = Mem.locate(In, Address).Target)
        return {Mem.constant(Target->Where == api::Space::Device)};
    return {};
  case Expression::Abs:
    if (Term Inner = term(Code.Operands[0]))
      Found = {apply(Atom::Max, Inner, -Inner)};
    break;
  case Expression::Select:
    if (std::optional<bool> Chosen = holds(Code.Operands[0]))
      return (*this)(Code.Operands[*Chosen ? 1 : 2]);
    Found = (*this)(Code.Operands[1]);
    return Found.Number == term(Code.Operands[2]) ? Found : Value();
  default:
    Found = binary(Code);
  }
  if (Found.Number)
    Found.Number = In.On.resolve(Found.Number);
  return Found;
}

std::optional<bool> Evaluator::holds(const Expression &Condition) {
  if (!Condition)
    return true;
  Term Number = term(Condition);
  std::optional<Int> Only = Number ? In.On.range(isNonZero(Number)).single() : std::nullopt;
  return Only ? std::optional(*Only != 0) : std::nullopt;
}

const Argument *Evaluator::source(const Expression &Code) {
  if (Code.Kind == Expression::Parameter)
    return &Arguments[Code.Value];
  if (Code.Kind == Expression::Select)
    if (std::optional<bool> Chosen = holds(Code.Operands[0]))
      return source(Code.Operands[*Chosen ? 1 : 2]);
  for (const Expression &Each : Code.Operands)
    if (const Argument *Found = source(Each))
      return Found;
  return nullptr;
}

Site Evaluator::whereSet(const Expression &Code) {
  if (Code.Kind == Expression::Field)
    return field(Code) ? field(Code)->Written : Site();
  for (const Expression &Each : Code.Operands)
    if (Site Found = whereSet(Each))
      return Found;
  return {};
}

Extent Evaluator::extent(const api::Operand &Described) {
  Extent Made{.Shape = Described.Shape,
              .Rows = term(Described.Rows),
              .Columns = term(Described.Columns),
              .Leading = term(Described.Leading),
              .BatchCount = term(Described.BatchCount),
              .BatchStride = term(Described.BatchStride),
              .RowsFrom = source(Described.Rows),
              .LeadingFrom = source(Described.Leading),
              .StrideFrom = source(Described.BatchStride),
              .InBytes = Described.InBytes};
  if (!Made.Rows && Described.Rows.Kind == Expression::Select)
    if (Term First = term(Described.Rows.Operands[1]), Second = term(Described.Rows.Operands[2]);
        First && Second)
      Made.LeastRows = apply(Atom::Min, First, Second);
  if (Described.InBytes) {
    Made.ElementSize = {Mem.constant(1), (*this)(Described.Rows).SizeOf};
  } else if (Described.ElementSize) {
    Made.ElementSize = (*this)(Described.ElementSize);
    Made.ElementFrom = source(Described.ElementSize);
  } else if (Described.ElementType) {
    Made.DataType = dataType(Described.ElementType);
    Made.ElementSize = {Made.DataType ? Mem.constant(Made.DataType->Size) : Term()};
    Made.ElementFrom = source(Described.ElementType);
    // A type that the call works out is blamed on the argument that decides it.
    if (!Made.ElementFrom && Described.ElementType.Kind == Expression::Select)
      Made.ElementFrom = source(Described.ElementType.Operands[0]);
  } else if (const ir::Type *Declared = Arguments[Described.Position].Declared;
             Declared && Described.Pointer.Kind == Expression::Parameter) {
    const ir::Type *Element = Declared->pointee();
    if (Element && Described.PointerCount)
      Element = Element->pointee();
    if (Element && Element->Size && Element->Kind != ir::Type::Void)
      Made.ElementSize = {Mem.constant(Element->Size)};
  }
  return Made;
}

} // namespace cudalint::analysis
