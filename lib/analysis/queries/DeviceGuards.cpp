#include "analysis/queries/DeviceGuards.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

/// A guard lasts for its function, so one within a callee that does work of its own does not count.
static bool mayChooseDevice(const Routine &Function) {
  bool Chooses = Function.Summary.SetsDevice || Function.Code.HasErrors;
  Function.flow().forEach([&](Point, const ir::Instruction &Step) {
    const Routine *Callee = Step.Code == ir::Opcode::Call ? Function.callee(Step) : nullptr;
    if (const Routine *Body = Callee ? Callee->Definition : nullptr)
      Chooses |= Body->Summary.ChoosesDevice && !Body->Summary.TouchesGpu;
    else if (Callee)
      Chooses |= Callee->isUsers() && !Callee->Entry;
  });
  return Chooses;
}

/// A copy or a fill works whichever device is current.
static bool runsCode(const Operation &Call) {
  return Call.Launched ||
         (Call.Library && !Call.Library->SetsLastError && !Call.Library->NeedsContext);
}

std::optional<MissingGuard> findMissingGuard(const Operation &Call) {
  const Use *Operand = find_if(Call.Uses, [](const Use &Candidate) {
    const Object *Target = Candidate.Location.Target;
    return Target && Target->Family && !Target->Family->OrderingStream.empty();
  });
  if (Operand == Call.Uses.end() || !runsCode(Call))
    return std::nullopt;
  SmallVector<const Routine *> Callers;
  for (Site Step = Call.Where; Step; Step = Step.Frame->Caller)
    Callers.push_back(Step.Frame->Running);
  const Routine *Root = Callers.back()->Original;
  if (!Root->GuardedSibling || any_of(make_pointee_range(Callers), mayChooseDevice))
    return std::nullopt;
  return MissingGuard{Root, Root->GuardedSibling, Operand};
}

} // namespace cudalint::analysis
