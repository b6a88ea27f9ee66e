#include "analysis/program/Layout.h"

#include "analysis/Limits.h"

#include <algorithm>

namespace cudalint::analysis {

const ir::Type *elementOf(const ir::Type *Ty) {
  while (Ty && Ty->Kind == ir::Type::Array)
    Ty = Ty->Element;
  return Ty;
}

const ir::Type *leafOf(const ir::Type *Ty) {
  Ty = elementOf(Ty);
  if (!Ty || Ty->isScalar())
    return Ty;
  const ir::Type *Leaf = nullptr;
  for (const ir::Field &Field : Ty->Fields) {
    const ir::Type *FieldLeaf = leafOf(Field.Ty);
    if (!FieldLeaf || (Leaf && (Leaf->Size != FieldLeaf->Size || Leaf->Kind != FieldLeaf->Kind)))
      return nullptr;
    Leaf = FieldLeaf;
  }
  return Leaf;
}

/// Null for padding, and for the members of a union.
static const ir::Field *fieldAt(const ir::Type &Record, uint64_t Offset) {
  const ir::Field *Match = nullptr;
  for (const ir::Field &Field : Record.Fields)
    if (Field.Offset <= Offset && Offset < Field.Offset + Field.Ty->Size) {
      if (Match)
        return nullptr;
      Match = &Field;
    }
  return Match;
}

const ir::Type *scalarAt(const ir::Type *Ty, uint64_t Offset) {
  Ty = elementOf(Ty);
  if (!Ty || Ty->Size == 0)
    return nullptr;
  Offset %= Ty->Size;
  if (Ty->isScalar())
    return Offset == 0 ? Ty : nullptr;
  const ir::Field *Field = fieldAt(*Ty, Offset);
  return Field ? scalarAt(Field->Ty, Offset - Field->Offset) : nullptr;
}

std::optional<std::pair<uint64_t, uint64_t>> arrayAround(const ir::Type *Ty, uint64_t Offset) {
  uint64_t Begin = 0;
  while (Ty && Ty->Kind == ir::Type::Record) {
    const ir::Field *Field = fieldAt(*Ty, Offset - Begin);
    Ty = Field ? Field->Ty : nullptr;
    Begin += Field ? Field->Offset : 0;
  }
  if (!Ty || Ty->Kind != ir::Type::Array || Ty->Size == 0)
    return std::nullopt;
  return std::pair(Begin, Begin + Ty->Size);
}

void forEachScalar(const ir::Type &Ty, llvm::function_ref<void(uint64_t, const ir::Type &)> Visit,
                   uint64_t Offset) {
  if (Ty.isScalar())
    Visit(Offset, Ty);
  for (const ir::Field &Field : Ty.Fields)
    forEachScalar(*Field.Ty, Visit, Offset + Field.Offset);
  const ir::Type *Element = Ty.Kind == ir::Type::Array ? elementOf(&Ty) : nullptr;
  if (Element && Element->Size)
    for (uint64_t Index = 0; Index < std::min(Ty.Size / Element->Size, limits::ArrayElements);
         ++Index)
      forEachScalar(*Element, Visit, Offset + Index * Element->Size);
}

} // namespace cudalint::analysis
