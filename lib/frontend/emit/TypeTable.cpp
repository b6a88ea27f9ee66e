#include "frontend/emit/TypeTable.h"

#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace cudalint::frontend {

const ir::Type *TypeTable::pointerTo(const ir::Type *Pointee) {
  const ir::Type *&Pointer = Pointers[Pointee];
  if (Pointer)
    return Pointer;
  auto PointerName = [&](StringRef Name) {
    return Module.save((Name + (Name.ends_with("*") ? "*" : " *")).str());
  };
  return Pointer = &Module.Types.emplace_back(ir::Type{.Kind = ir::Type::Pointer,
                                                       .Size = VoidPointer->Size,
                                                       .Align = VoidPointer->Align,
                                                       .Name = PointerName(Pointee->Name),
                                                       .Canonical = PointerName(Pointee->Canonical),
                                                       .Element = Pointee});
}

const ir::Type *TypeTable::arrayOf(const ir::Type *Element, uint64_t Count) {
  auto ArrayName = [&](StringRef Name) {
    return Module.save((Name + "[" + Twine(Count) + "]").str());
  };
  return &Module.Types.emplace_back(ir::Type{.Kind = ir::Type::Array,
                                             .Size = Element->Size * Count,
                                             .Align = Element->Align,
                                             .Name = ArrayName(Element->Name),
                                             .Canonical = ArrayName(Element->Canonical),
                                             .Element = Element});
}

} // namespace cudalint::frontend
