#include "analysis/queries/KernelElements.h"

#include "analysis/program/Layout.h"

namespace cudalint::analysis {

std::optional<ElementClash> findParameterClash(const Use &Of) {
  if (!Of.Parameter || Of.Via || !Of.At.Target || Of.isOnWrongSide() || (!Of.Reads && !Of.Writes))
    return std::nullopt;
  const ir::Type *Held = elementAt(Of);
  const ir::Type *Wanted = Of.Parameter->Ty->pointee();
  // A structure may be made of anything, and `half` is one; bytes may hold anything.
  const ir::Type *Has = leafOf(Held);
  const ir::Type *Takes = leafOf(Wanted);
  if (!Has || !Takes || Has->Size < 2 || Takes->Size < 2 || Takes->Kind == ir::Type::Pointer ||
      Has->Kind == ir::Type::Pointer || (!Wanted->isScalar() && Takes->Kind != ir::Type::Float))
    return std::nullopt;
  bool HasFloats = Has->Kind == ir::Type::Float;
  bool TakesFloats = Takes->Kind == ir::Type::Float;
  // Small values are often moved as wider integers.
  if (!TakesFloats && Has->Size < 4)
    return std::nullopt;
  // A `Sizeof` in an allocation tells only a size.
  bool IsDeclared = Of.At.Target->Ty == Held;
  if (Has->Size != Takes->Size || (IsDeclared && HasFloats != TakesFloats))
    return ElementClash{Of.From, Held, Wanted};
  return std::nullopt;
}

} // namespace cudalint::analysis
