#include "analysis/queries/Extents.h"

#include "analysis/algebra/Sizes.h"
#include "analysis/queries/Elements.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

using Shapes = api::Operand::Shapes;

static Term elementsOf(const Extent &Spans, Path On) {
  if (Spans.Shape == Shapes::Unsized || !Spans.Rows ||
      (Spans.Shape != Shapes::Linear && !Spans.Leading))
    return {};
  Term Count = Spans.Rows;
  if (Spans.Shape == Shapes::Vector)
    Count =
        (Spans.Rows - 1) * (On.range(Spans.Leading).High <= 0 ? -Spans.Leading : Spans.Leading) + 1;
  if (Spans.Shape == Shapes::Matrix)
    Count = Spans.Columns ? (Spans.Columns - 1) * Spans.Leading + Spans.Rows : Term();
  return Count && Spans.BatchCount && Spans.BatchStride
             ? Count + (Spans.BatchCount - 1) * Spans.BatchStride
             : Count;
}

Term bytesOf(const Extent &Spans, Path On) {
  Term Count = elementsOf(Spans, On);
  return Count && Spans.ElementSize.Number ? Count * Spans.ElementSize.Number : Term();
}

Term denseBytesOf(const Extent &Spans, Path On) {
  Extent Run = Spans;
  if (Spans.Shape == Shapes::Vector && !Spans.Leading.is(1))
    Run.Rows = Spans.ElementSize.Number ? Spans.ElementSize.Number.pool().constant(1) : Term();
  if (Spans.Shape != Shapes::Unsized &&
      (Spans.Shape != Shapes::Matrix || Spans.Leading != Spans.Rows))
    Run.Shape = Shapes::Linear;
  Run.BatchCount = {};
  return bytesOf(Run, On);
}

/// The path on which the operand is not empty. Nothing if it is, or may well be.
static std::optional<Path> whereUsed(const Extent &Spans, Path On) {
  for (Term Size : {Spans.Rows, Spans.Columns, Spans.BatchCount}) {
    if (!Size || On.range(Size).Low >= 1)
      continue;
    if (Size->HasChoice || !On.assume(isPositive(Size)))
      return std::nullopt;
  }
  return On;
}

bool isTouched(const Use &Of, Path On) {
  if (Of.Role == Use::Handle || Of.Role == Use::Destination)
    return true;
  const Extent &Spans = Of.Spans;
  bool IsKnown =
      Spans.Rows && (Spans.Rows->Known != Certainty::Forgotten || On.range(Spans.Rows).Low > 0);
  return (Of.Reads || Of.Writes) &&
         (Spans.Shape == Shapes::Unsized || (IsKnown && whereUsed(Spans, On)));
}

std::optional<Overrun> findOverrun(const Use &Of, Path On) {
  const Object *Buffer = Of.At.Target;
  const Extent &Spans = Of.Spans;
  Term Need = bytesOf(Spans, On);
  std::optional<Path> Used = Need ? whereUsed(Spans, On) : std::nullopt;
  if (!Buffer || !Buffer->Bytes.Number || !Used || (Spans.RowsFrom && Spans.RowsFrom->Given.Past))
    return std::nullopt;
  Term Capacity = On.resolve(Buffer->Bytes.Number);
  Term Room = Capacity - Of.At.Offset;
  // With no room at all, the program may know that the operand is empty.
  if (On.range(Room).High <= 0 && On.range(Spans.Rows).Low < 1 &&
      (Room.is(0) || Spans.Rows->Known != Certainty::Free))
    return std::nullopt;
  Excess Found = excess(Need + Of.At.Offset, Capacity, *Used);
  if (Found == Excess::NotShown)
    return std::nullopt;

  Overrun Made{Overrun::Size, Need, Room, {}, Found == Excess::Always};
  Extent Packed = Spans;
  auto Fits = [&] { return Used->range(bytesOf(Packed, On) - Room).High <= 0; };
  if (Spans.StrideFrom && Spans.BatchCount && Spans.Shape == Shapes::Matrix) {
    Packed.BatchStride = Spans.Leading * Spans.Columns;
    if (Fits())
      return Overrun{Overrun::Stride, Need, Room, Packed.BatchStride, Made.IsAlways};
    Packed.BatchStride = Spans.BatchStride;
  }
  if (Spans.LeadingFrom) {
    Packed.Leading = Spans.Shape == Shapes::Matrix ? Spans.Rows : Need.pool().constant(1);
    if (Fits())
      return Overrun{Overrun::Leading, Need, Room, Packed.Leading, Made.IsAlways};
  }
  if (takesLargerElements(Of))
    Made.Cause = Overrun::Element;
  return Made;
}

Shortness judgeLeading(const Operation &In, const Use &Matrix) {
  const Extent &Spans = Matrix.Spans;
  if (Spans.Shape != Shapes::Matrix || !Spans.LeadingFrom || !Spans.Leading ||
      (!Spans.Rows && !Spans.LeastRows))
    return Shortness::None;
  // A copy of one row never uses its pitch.
  if (Spans.InBytes && Spans.Columns.is(1))
    return Shortness::None;
  Path On = In.path();
  std::optional<Path> Used = whereUsed(Spans, On);
  if (Used && Spans.Rows && excess(Spans.Rows, Spans.Leading, *Used) != Excess::NotShown)
    return Shortness::Certain;

  // Any other constant may be a capacity, but a written 1 suits nothing larger than a row.
  bool MayBeUsed = !Spans.Columns || On.range(Spans.Columns).High > 0;
  if (MayBeUsed && !Spans.InBytes && Spans.Leading.is(1) && Spans.LeadingFrom->IsLiteral &&
      Spans.LeadingFrom->Given.Number.is(1) &&
      Used.value_or(On).range(Spans.Rows ? Spans.Rows : Spans.LeastRows).High > 1)
    return Shortness::UnlessOrdered;
  if (!Spans.Rows)
    return Shortness::None;
  Term Gap = Spans.Rows - Spans.Leading;
  bool IsOpen = Used && Used->range(Gap).High > 0 && Gap->Known != Certainty::Forgotten &&
                !Gap->HasChoice && !On.relates(Spans.Rows, Spans.Leading);
  bool IsDimension = any_of(In.Arguments, [&](const Argument &Each) {
    return Each.Position < In.Entry->Params.size() && In.Entry->Params[Each.Position].IsDimension &&
           Each.Given.Number == Spans.Leading;
  });
  // Sizes that are made from one another are ordered by design.
  bool AreRelated = Spans.Rows.findAtom([&](const Atom &Part) {
    return Spans.Leading.findAtom([&](const Atom &Same) { return &Same == &Part; }) != nullptr;
  });
  return IsOpen && IsDimension && !AreRelated && !Spans.Leading.constant() && !Spans.Rows.constant()
             ? Shortness::UnlessOrdered
             : Shortness::None;
}

const ir::Type *findCountForBytes(const Use &Of) {
  const Extent &Spans = Of.Spans;
  const ir::Type *Element = elementAt(Of);
  if (!Spans.InBytes || Spans.Shape != Shapes::Linear || Spans.ElementSize.SizeOf || !Spans.Rows ||
      !Element || Element->Size < 2)
    return nullptr;
  // A sweep over a table of sizes meets that number by chance.
  if (Spans.Rows.constant() && Spans.RowsFrom && !Spans.RowsFrom->IsLiteral &&
      Spans.RowsFrom->Written && Spans.RowsFrom->Written->Text.contains('['))
    return nullptr;
  const Object *Buffer = Of.At.Target;
  bool IsMoreThanOne = Spans.Rows.constant().value_or(Element->Size + 1) > Element->Size;
  return Buffer && Of.At.Offset.is(0) && IsMoreThanOne &&
                 Spans.Rows * Int(Element->Size) == Buffer->Bytes.Number
             ? Element
             : nullptr;
}

std::optional<Int> findMisalignment(const Use &Of) {
  const Object *Buffer = Of.At.Target;
  Int Needed = Of.Alignment ? Of.Alignment.constant().value_or(0) : 0;
  if (!Buffer || !Buffer->isAlignedByCuda() || Needed < 2 || Needed > AllocationAlignment)
    return std::nullopt;
  std::optional<Int> Past = residue(Of.At.Offset, Needed);
  return Past == Int(0) ? std::nullopt : Past;
}

bool isOneElement(const Use &Of) {
  const Extent &Spans = Of.Spans;
  return Spans.Shape == Shapes::Linear && Spans.Rows &&
         (Spans.Rows.is(1) || (Spans.InBytes && Spans.Rows.is(Of.At.Offset.stride())));
}

Term threadsPerBlock(const Launch &Config) {
  auto [X, Y, Z] = Config.Block;
  return X.Given.Number && Y.Given.Number && Z.Given.Number
             ? X.Given.Number * Y.Given.Number * Z.Given.Number
             : Term();
}

bool countsSharedElements(const Launch &Config) {
  const Argument &Shared = Config.SharedBytes;
  const ir::Argument *Block = Config.Block[0].Written;
  // Two constants may be equal by chance, unless they are written alike.
  return Config.Summary && Config.Summary->SharedElementBytes > 1 && Shared.Given.Number &&
         !Shared.Given.SizeOf && Shared.Given.Number == threadsPerBlock(Config) &&
         (!Shared.Given.Number.constant() ||
          (Shared.Written && Block && Shared.Written->Text == Block->Text));
}

std::optional<Int> findSwappedSizes(const Launch &Config) {
  constexpr Int Warp = 32;
  Term Grid = Config.Grid[0].Given.Number;
  Term Block = Config.Block[0].Given.Number;
  if (!Grid || !Block || !Grid.constant() || Grid->Constant < Warp || Grid->Constant % Warp != 0 ||
      Block->Parts.size() != 1)
    return std::nullopt;
  const Atom &Quotient = *Block->Parts[0].Of;
  return Quotient.Kind == Atom::Div && Quotient.Args[1] == Grid && Block->Parts[0].Coefficient == 1
             ? Grid.constant()
             : std::nullopt;
}

} // namespace cudalint::analysis
