#include "analysis/queries/Elements.h"

#include "analysis/program/Layout.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

static const ir::Type *known(const ir::Type *Ty) {
  Ty = elementOf(Ty);
  return Ty && Ty->Size && (Ty->isScalar() || Ty->Kind == ir::Type::Record) ? Ty : nullptr;
}

/// Of the scalars that a type is made of; 0 if they differ, and for bytes, which may hold anything.
static uint64_t leafSize(const ir::Type *Ty) {
  const ir::Type *Leaf = leafOf(Ty);
  return Leaf && Leaf->Size > 1 ? Leaf->Size : 0;
}

static bool isFloating(const ir::Type *Ty) {
  return leafOf(Ty) && leafOf(Ty)->Kind == ir::Type::Float;
}

const ir::Type *elementAt(const Use &Of) {
  const ir::Type *Written = Of.From && Of.From->Written ? Of.From->Written->Uncast : nullptr;
  bool IsItself =
      !Of.Via && Of.Role != Use::Symbol && Of.From && Of.Address.Number == Of.From->Given.Number;
  if (IsItself && Written && known(Written->Element))
    return known(Written->Element);
  // Further on, an arena may hold something else.
  const Object *Buffer = Of.At.Target;
  if (!Buffer || !Of.At.Offset.is(0))
    return nullptr;
  return known(Buffer->Ty) ? known(Buffer->Ty) : known(Buffer->Bytes.SizeOf);
}

std::optional<ElementClash> compareElements(const Use &Of) {
  const Extent &Spans = Of.Spans;
  ElementClash Clash{Spans.InBytes ? Spans.RowsFrom : Spans.ElementFrom, elementAt(Of),
                     known(Spans.ElementSize.SizeOf), Spans.DataType};
  uint64_t Held = leafSize(Clash.Held);
  if (!Held || !Of.Described || Of.Described->IsWorkspace || !Spans.ElementSize.Number ||
      (Of.Described->PointerCount && !Of.Via))
    return std::nullopt;
  Clash.SaidBytes = Spans.ElementSize.Number.constant().value_or(0);
  if (!Clash.By && !Spans.InBytes && !Of.Via && Of.From->Declared) {
    Clash.By = Of.From;
    Clash.Said = known(Of.From->Declared->pointee());
    Clash.IsDeclared = true;
  }

  bool Differs = false;
  if (Clash.SaidDataType)
    Differs =
        Clash.SaidDataType->Size / (Clash.SaidDataType->Class == api::DataType::Complex ? 2 : 1) !=
        Held;
  else if (Clash.Said)
    Differs = leafSize(Clash.Said) && leafSize(Clash.Said) != Held;
  else if (!Spans.InBytes)
    Differs = Clash.SaidBytes > 1 && Clash.SaidBytes % Held != 0;
  return Differs && Clash.By ? std::optional(Clash) : std::nullopt;
}

bool takesLargerElements(const Use &Of) {
  std::optional<ElementClash> Clash = compareElements(Of);
  return Clash && (Clash->Said ? Int(Clash->Said->Size) : Clash->SaidBytes) > Clash->Held->Size;
}

/// `sizeof` of a pointer or a container, where the data that it leads to was meant.
static bool measuresHolder(const Operation &In, const Use &Of) {
  const ir::Type *Measured = Of.Spans.ElementSize.SizeOf;
  const ir::Type *Held = elementAt(Of);
  if (!Of.Spans.InBytes || !Measured || !Held || !Of.Spans.Rows)
    return false;
  bool IsOnce = Of.Spans.Rows.is(Measured->Size);
  bool IsItsPointer =
      Measured->pointee() && elementOf(Measured->pointee())->Canonical == Held->Canonical &&
      (IsOnce || Held->Size > Measured->Size || !Of.At.Target || !Of.At.Target->Bytes.Number);
  bool IsContainer = Measured->Kind == ir::Type::Record && Measured->Fields.empty() && IsOnce &&
                     Held->isScalar() && Held->Size > 1;
  return ((IsItsPointer && (IsOnce || Held->Size != Measured->Size)) || IsContainer) &&
         all_of(In.Uses, [&](const Use &Each) {
           const ir::Type *Element = Each.Described ? elementAt(Each) : nullptr;
           bool IsExact = Each.At.Target && Each.At.Target->Bytes.Number.is(Measured->Size);
           return !IsExact &&
                  (!Element || (leafOf(Element) && leafOf(Element)->Kind != ir::Type::Pointer));
         });
}

std::optional<ElementClash> findElementClash(const Operation &In, const Use &Of) {
  if (Of.isOnWrongSide())
    return std::nullopt;
  if (measuresHolder(In, Of))
    return ElementClash{Of.Spans.RowsFrom, elementAt(Of), Of.Spans.ElementSize.SizeOf};
  std::optional<ElementClash> Clash = compareElements(Of);
  if (!Clash)
    return std::nullopt;
  if (Clash->IsDeclared)
    return isFloating(Clash->Said) && isFloating(Clash->Held) ? Clash : std::nullopt;
  // A grouped call takes an array of pointers in the place of a scalar.
  if (Of.Role == Use::Scalar && Clash->Held->pointee())
    return std::nullopt;
  // Small values are often packed in wider integers.
  if (Clash->SaidDataType)
    return isFloating(Clash->Held) ||
                   Clash->SaidDataType->Size >= std::min<uint64_t>(Clash->Held->Size, 4)
               ? Clash
               : std::nullopt;
  if (!Of.Spans.InBytes)
    return Clash;

  const Use *Other = find_if(
      In.Uses, [&](const Use &Each) { return &Each != &Of && Each.Described && elementAt(Each); });
  if (Other != In.Uses.end() && !compareElements(*Other))
    return isFloating(Clash->Held) && isFloating(elementAt(*Other)) ? Clash : std::nullopt;
  return leafSize(Clash->Said) < leafSize(Clash->Held) ? Clash : std::nullopt;
}

std::optional<ElementClash> findAllocationClash(const Operation &In) {
  const ir::Type *Measured = known(In.Allocated.SizeOf);
  const ir::Type *Held = known(In.AllocatedAs);
  if (!Measured || !Held || !In.AllocatedBytes || Measured->Size >= Held->Size)
    return std::nullopt;
  bool IsSmaller = Measured->Kind == ir::Type::Pointer ||
                   (leafSize(Measured) && leafSize(Measured) < leafSize(Held));
  return IsSmaller ? std::optional(ElementClash{In.AllocatedBytes, Held, Measured}) : std::nullopt;
}

} // namespace cudalint::analysis
