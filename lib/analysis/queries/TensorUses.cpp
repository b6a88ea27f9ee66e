#include "analysis/queries/TensorUses.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace cudalint::analysis {

static const Tensor *tensorOf(const Use &Operand) {
  const Mark *Tag = Operand.Address.mark(Mark::TensorData);
  return Tag ? Tag->View : nullptr;
}

/// Whether a kernel goes beyond the first element.
static bool isIndexed(const Operation &Call, const Use &Operand) {
  if (!Operand.Parameter || Operand.Via)
    return Operand.Reads || Operand.Writes;
  const Launch &Config = *Call.Launched;
  return any_of(
      Config.Summary->Params[Operand.Parameter - Config.Kernel->Code.Params.data()]->Accesses,
      [](const Reach::Access &Access) { return Access.IsIndexed || Access.Offset != 0; });
}

const Tensor *findStridedView(const Operation &Call, const Use &Operand) {
  const Tensor *View = tensorOf(Operand);
  // A library is told of a matrix's order by its other arguments.
  bool TakesDense =
      Operand.Role == Use::KernelArgument
          ? isIndexed(Call, Operand)
          : Operand.Role == Use::CopyEnd && Operand.Spans.Shape == api::Operand::Linear;
  if (!View || View->Layout == Tensor::Plain || !TakesDense || View->AreStridesAsked ||
      View->IsContiguityAsked || View->Source->AreStridesAsked)
    return nullptr;
  bool IsToldPitch = View->Pitch && any_of(Call.Arguments, [&](const Argument &Arg) {
                       Term Number = Arg.Actual.Number;
                       return !Number.is(0) && !Number->HasAddress &&
                              exactQuotient(Number, Call.path().resolve(View->Pitch)) &&
                              (!View->Pitch.constant() || Number == View->Pitch);
                     });
  return IsToldPitch ? nullptr : View;
}

std::optional<UntestedTensor> findUntestedTensor(const Operation &Call) {
  if (!Call.Launched || Call.FollowsErrors)
    return std::nullopt;
  UntestedTensor Found{};
  for (const Use &Operand : Call.Uses) {
    const Tensor *Given = tensorOf(Operand);
    if (!Given || Given == Found.Subject)
      continue;
    bool IsContiguous = Call.path().range(Given->IsContiguous).Low == 1;
    if (IsContiguous && (Given->IsArgument || Given->IsMadeContiguous))
      Found.Sibling = Given;
    // An output is mostly made for the call, and so is contiguous.
    if (!Given->IsArgument || Given->IsContiguityAsked || Given->AreStridesAsked ||
        !Operand.Reads || Operand.Writes || !isIndexed(Call, Operand))
      continue;
    if (Found.Subject)
      return std::nullopt;
    Found.Operand = &Operand;
    Found.Subject = Given;
  }
  return Found.Subject && Found.Sibling ? std::optional(Found) : std::nullopt;
}

SmallVector<const Mark *, 1> findNarrowedExtents(const Operation &Call) {
  SmallVector<const Mark *, 1> Found;
  auto Add = [&](const Value &Given) {
    if (const Mark *Tag = Given.mark(Mark::NarrowedExtent); Tag && !is_contained(Found, Tag))
      Found.push_back(Tag);
  };
  for (const Use &Operand : Call.Uses)
    if (Call.Library && Operand.Address.Number->HasAddress)
      Add(Operand.Address);
  if (Call.Launched && Call.Launched->Kernel && !Call.Entry)
    for (auto [Arg, Param] : zip(Call.Arguments, Call.Launched->Kernel->Code.Params))
      if (Param.Ty->Kind == ir::Type::Integer && Param.Ty->Size == 8)
        Add(Arg.Actual);
  return Found;
}

} // namespace cudalint::analysis
