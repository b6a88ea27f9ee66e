#include "analysis/queries/Extents.h"

#include "analysis/algebra/Sizes.h"
#include "analysis/dataflow/ArrayReads.h"
#include "analysis/queries/Elements.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

using Shapes = api::Operand::Shapes;

static Term elementsOf(const Extent &Spans, Path Constraints) {
  if (Spans.Shape == Shapes::Unsized || !Spans.Rows ||
      (Spans.Shape != Shapes::Linear && !Spans.Leading))
    return {};
  Term Count = Spans.Rows;
  if (Spans.Shape == Shapes::Vector)
    Count = (Spans.Rows - 1) *
                (Constraints.range(Spans.Leading).High <= 0 ? -Spans.Leading : Spans.Leading) +
            1;
  if (Spans.Shape == Shapes::Matrix)
    Count = Spans.Columns ? (Spans.Columns - 1) * Spans.Leading + Spans.Rows : Term();
  return Count && Spans.BatchCount && Spans.BatchStride
             ? Count + (Spans.BatchCount - 1) * Spans.BatchStride
             : Count;
}

Term bytesOf(const Extent &Spans, Path Constraints) {
  Term Count = elementsOf(Spans, Constraints);
  return Count && Spans.ElementSize.Number ? Count * Spans.ElementSize.Number : Term();
}

Term denseBytesOf(const Extent &Spans, Path Constraints) {
  Extent Dense = Spans;
  if (Spans.Shape == Shapes::Vector && !Spans.Leading.is(1))
    Dense.Rows = Spans.ElementSize.Number ? Spans.ElementSize.Number.pool().constant(1) : Term();
  if (Spans.Shape != Shapes::Unsized &&
      (Spans.Shape != Shapes::Matrix || Spans.Leading != Spans.Rows))
    Dense.Shape = Shapes::Linear;
  Dense.BatchCount = {};
  return bytesOf(Dense, Constraints);
}

/// Adds the assumption that the operand is not empty. Fails if it is empty, or if a size is a
/// merged value that may be 0.
static std::optional<Path> assumeNonEmpty(const Extent &Spans, Path Constraints) {
  for (Term Size : {Spans.Rows, Spans.Columns, Spans.BatchCount}) {
    if (!Size || Constraints.range(Size).Low >= 1)
      continue;
    if (Size->HasChoice || !Constraints.assume(isPositive(Size)))
      return std::nullopt;
  }
  return Constraints;
}

/// The condition under which an operand with these sizes has elements, and `Need` exceeds `Limit`.
static Term exceedsWhenNonEmpty(const Extent &Spans, Term Need, Term Limit) {
  Term Condition = isLess(Limit, Need);
  for (Term Size : {Spans.Rows, Spans.Columns, Spans.BatchCount, Limit})
    if (Size && !Size.constant())
      Condition = Condition * isPositive(Size);
  return Condition;
}

Term isLeadingTooSmall(const Extent &Spans) {
  return Spans.Rows ? exceedsWhenNonEmpty(Spans, Spans.Rows, Spans.Leading) : Term();
}

bool isTouched(const Use &Operand, Path Constraints) {
  if (Operand.Role == Use::Handle || Operand.Role == Use::Destination)
    return true;
  const Extent &Spans = Operand.Spans;
  bool IsKnown = Spans.Rows && (Spans.Rows->Confidence != Certainty::Forgotten ||
                                Constraints.range(Spans.Rows).Low > 0);
  // A descriptor that was set out of sight still describes something.
  bool IsSizeUnseen = Spans.Shape == Shapes::Linear && !Spans.Rows && Operand.Described &&
                      Operand.Described->Rows.Kind == api::Expression::Field;
  return (Operand.Reads || Operand.Writes) && (Spans.Shape == Shapes::Unsized || IsSizeUnseen ||
                                               (IsKnown && assumeNonEmpty(Spans, Constraints)));
}

std::optional<Overrun> findOverrun(const Use &Operand, Path Constraints) {
  const Object *Buffer = Operand.Location.Target;
  const Extent &Spans = Operand.Spans;
  Term Need = bytesOf(Spans, Constraints);
  std::optional<Path> IfNonEmpty = Need ? assumeNonEmpty(Spans, Constraints) : std::nullopt;
  if (!Buffer || !Buffer->Bytes.Number || !IfNonEmpty ||
      (Spans.RowsFrom && Spans.RowsFrom->Actual.mark(Mark::Overflow)))
    return std::nullopt;
  Term Capacity = Constraints.resolve(Buffer->Bytes.Number);
  Term Room = Capacity - Operand.Location.Offset;
  // With no room at all, the program may know that the operand is empty.
  if (Constraints.range(Room).High <= 0 && Constraints.range(Spans.Rows).Low < 1 &&
      (Room.is(0) || Spans.Rows->Confidence != Certainty::Free))
    return std::nullopt;
  Excess Verdict = excess(Need + Operand.Location.Offset, Capacity, *IfNonEmpty);
  if (Verdict == Excess::NotShown)
    return std::nullopt;

  Overrun Result{Overrun::Size,
                 Need,
                 Room,
                 {},
                 Verdict == Excess::Always ? Term() : exceedsWhenNonEmpty(Spans, Need, Room)};
  Extent Packed = Spans;
  auto Fits = [&] { return IfNonEmpty->range(bytesOf(Packed, Constraints) - Room).High <= 0; };
  if (Spans.StrideFrom && Spans.BatchCount && Spans.Shape == Shapes::Matrix) {
    Packed.BatchStride = Spans.Leading * Spans.Columns;
    if (Fits())
      return Overrun{Overrun::Stride, Need, Room, Packed.BatchStride, Result.When};
    Packed.BatchStride = Spans.BatchStride;
  }
  if (Spans.LeadingFrom) {
    Packed.Leading = Spans.Shape == Shapes::Matrix ? Spans.Rows : Need.pool().constant(1);
    if (Fits())
      return Overrun{Overrun::Leading, Need, Room, Packed.Leading, Result.When};
  }
  if (takesLargerElements(Operand))
    Result.Cause = Overrun::Element;
  return Result;
}

static bool isDimension(const Operation &Call, Term Size) {
  return any_of(Call.Arguments, [&](const Argument &Arg) {
    return Arg.Position < Call.Entry->Params.size() &&
           Call.Entry->Params[Arg.Position].IsDimension && Arg.Actual.Number == Size;
  });
}

Term findUnpackedUse(const Operation &Call, const Use &Matrix) {
  const Extent &Spans = Matrix.Spans;
  const Object *Buffer = Matrix.Location.Target;
  if (Spans.Shape != Shapes::Matrix || !Spans.LeadingFrom || !Spans.Leading || !Spans.Rows ||
      !Spans.Columns || !Spans.ElementSize.Number || !Buffer || Buffer->Kind != Object::Resource)
    return {};
  bool IsPacked = Matrix.Location.Offset.is(0) &&
                  Buffer->Bytes.Number == Spans.Rows * Spans.Columns * Spans.ElementSize.Number;
  const Atom *Leading = Spans.Leading.atom();
  bool IsOwnInput =
      Leading && Leading->Kind == Atom::Symbol && Spans.Leading->Confidence == Certainty::Free &&
      Spans.Rows->Confidence == Certainty::Free &&
      !Buffer->Bytes.Number.findAtom([&](const Atom &Part) { return &Part == Leading; });
  if (!IsPacked || !IsOwnInput || isDimension(Call, Spans.Leading))
    return {};
  return isPositive(Spans.Rows) * isLess(Spans.Rows, Spans.Leading) * isPositive(Spans.Columns - 1);
}

LeadingFault checkLeadingDimension(const Operation &Call, const Use &Matrix) {
  const Extent &Spans = Matrix.Spans;
  if (Spans.Shape != Shapes::Matrix || !Spans.LeadingFrom || !Spans.Leading ||
      (!Spans.Rows && !Spans.LeastRows))
    return LeadingFault::None;
  // A copy of one row never uses its pitch.
  if (Spans.InBytes && Spans.Columns.is(1))
    return LeadingFault::None;
  Path Constraints = Call.path();
  std::optional<Path> IfNonEmpty = assumeNonEmpty(Spans, Constraints);
  if (IfNonEmpty && Spans.Rows &&
      excess(Spans.Rows, Spans.Leading, *IfNonEmpty) != Excess::NotShown)
    return LeadingFault::TooSmall;

  // Any other constant may be a capacity, but a written 1 suits nothing larger than a row.
  bool MayBeUsed = !Spans.Columns || Constraints.range(Spans.Columns).High > 0;
  bool IsLiteralOne =
      Spans.Leading.is(1) && Spans.LeadingFrom->IsLiteral && Spans.LeadingFrom->Actual.Number.is(1);
  if (MayBeUsed && !Spans.InBytes && IsLiteralOne &&
      IfNonEmpty.value_or(Constraints).range(Spans.Rows ? Spans.Rows : Spans.LeastRows).High > 1)
    return LeadingFault::MayBeTooSmall;
  if (!Spans.Rows)
    return LeadingFault::None;
  Term Shortfall = Spans.Rows - Spans.Leading;
  bool MayBeShort = IfNonEmpty && IfNonEmpty->range(Shortfall).High > 0 &&
                    Shortfall->Confidence == Certainty::Free && !Shortfall->HasChoice &&
                    !Constraints.relates(Spans.Rows, Spans.Leading);
  // Sizes that are made from one another are ordered by design.
  bool AreRelated = Spans.Rows.findAtom([&](const Atom &Part) {
    return Spans.Leading.findAtom([&](const Atom &Same) { return &Same == &Part; }) != nullptr;
  });
  return MayBeShort && isDimension(Call, Spans.Leading) && !AreRelated &&
                 !Spans.Leading.constant() && !Spans.Rows.constant()
             ? LeadingFault::MayBeTooSmall
             : LeadingFault::None;
}

const ir::Type *findCountForBytes(const Operation &Call, const Use &Operand) {
  const Extent &Spans = Operand.Spans;
  const ir::Type *Element = elementAt(Operand);
  if (!Spans.InBytes || Spans.Shape != Shapes::Linear || Spans.ElementSize.SizeOf || !Spans.Rows ||
      !Element || Element->Size < 2)
    return nullptr;
  // A size taken from a table, as in `sizes[i]`, may equal the element count by chance.
  if (Spans.Rows.constant() && Spans.RowsFrom && Spans.RowsFrom->Syntax &&
      readsArrayElement(*Call.Where.Frame->Running,
                        Call.Where.Step->Operands[Spans.RowsFrom->Position + 1]))
    return nullptr;
  const Object *Buffer = Operand.Location.Target;
  bool IsMoreThanOne = Spans.Rows.constant().value_or(Element->Size + 1) > Element->Size;
  return Buffer && Operand.Location.Offset.is(0) && IsMoreThanOne && Buffer->Bytes.Number &&
                 Spans.Rows * Int(Element->Size) == Call.path().resolve(Buffer->Bytes.Number)
             ? Element
             : nullptr;
}

std::optional<Int> findMisalignment(const Use &Operand) {
  const Object *Buffer = Operand.Location.Target;
  Int Needed = Operand.Alignment ? Operand.Alignment.constant().value_or(0) : 0;
  if (!Buffer || !Buffer->isAlignedByCuda() || Needed < 2 || Needed > AllocationAlignment)
    return std::nullopt;
  std::optional<Int> Remainder = residue(Operand.Location.Offset, Needed);
  return Remainder == Int(0) ? std::nullopt : Remainder;
}

bool isOneElement(const Use &Operand) {
  const Extent &Spans = Operand.Spans;
  return Spans.Shape == Shapes::Linear && Spans.Rows &&
         (Spans.Rows.is(1) || (Spans.InBytes && Spans.Rows.is(Operand.Location.Offset.stride())));
}

Term threadsPerBlock(const Launch &Config) {
  auto [X, Y, Z] = Config.Block;
  return X.Actual.Number && Y.Actual.Number && Z.Actual.Number
             ? X.Actual.Number * Y.Actual.Number * Z.Actual.Number
             : Term();
}

bool countsSharedElements(const Launch &Config) {
  const Argument &Shared = Config.SharedBytes;
  const ir::Argument *Block = Config.Block[0].Syntax;
  // Two constants may be equal by chance, unless they are written alike.
  return Config.Summary && Config.Summary->SharedElementBytes > 1 && Shared.Actual.Number &&
         !Shared.Actual.SizeOf && Shared.Actual.Number == threadsPerBlock(Config) &&
         (!Shared.Actual.Number.constant() ||
          (Shared.Syntax && Block && Shared.Syntax->Text == Block->Text));
}

std::optional<Int> findSwappedSizes(const Launch &Config) {
  constexpr Int Warp = 32;
  Term Grid = Config.Grid[0].Actual.Number;
  Term Block = Config.Block[0].Actual.Number;
  if (!Grid || !Block || !Grid.constant() || Grid->Constant < Warp || Grid->Constant % Warp != 0 ||
      Block->Parts.size() != 1)
    return std::nullopt;
  const Atom &Quotient = *Block->Parts[0].Variable;
  return Quotient.Kind == Atom::Div && Quotient.Args[1] == Grid && Block->Parts[0].Coefficient == 1
             ? Grid.constant()
             : std::nullopt;
}

} // namespace cudalint::analysis
