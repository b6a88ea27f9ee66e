#include "analysis/queries/SkippedCreation.h"

#include "analysis/dataflow/Arms.h"
#include "analysis/queries/Extents.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

/// With several, the branches are a chain or a `switch` that is meant to leave no case out.
static const Object *soleTarget(Term Address) {
  SmallVector<const Object *, 2> Targets;
  forEachTarget(Address, [&](const Object &Target) { Targets.push_back(&Target); });
  return !Targets.empty() && all_equal(Targets) ? Targets.front() : nullptr;
}

static bool isUnknownCall(const Routine &Function, const ir::Instruction &Step) {
  if (Step.Code != ir::Opcode::Call)
    return false;
  const Routine *Callee = Function.callee(Step);
  if (Callee && Callee->Definition)
    return Callee->Definition->Summary.IsOpen;
  return !Callee || !(Callee->Library || Callee->Entry || Callee->Code.Name.starts_with("std::"));
}

/// Whether the arm that does without the step calls code that we do not have, which may never
/// return: `if (fits) cudaMalloc(...); else fatal("too large");`.
static bool otherArmMayStop(Site Step, bool IsLeftByReturn) {
  const Routine &Function = *Step.Frame->Running;
  auto Leaves = [&](const ir::Instruction *Other) {
    return Other->Code == ir::Opcode::Stop || Other->Code == ir::Opcode::Throw ||
           (IsLeftByReturn && Other->Code == ir::Opcode::Return);
  };
  for (uint32_t Block : Function.flow().order()) {
    const ir::Instruction &Last = Function.Code.Blocks[Block].Instructions.back();
    for (unsigned Arm = 0; Arm < 2 && Last.Code == ir::Opcode::Branch; ++Arm) {
      uint32_t Taken = Last.Targets[Arm], Other = Last.Targets[1 - Arm];
      SmallVector<const ir::Instruction *> Instead = exclusiveTo(Function, Other, Taken);
      if (any_of(Instead,
                 [&](const ir::Instruction *Call) { return isUnknownCall(Function, *Call); }) &&
          none_of(Instead, Leaves) && is_contained(exclusiveTo(Function, Taken, Other), Step.Step))
        return true;
    }
  }
  return false;
}

static bool mayStopInstead(Site Creation, Site User) {
  for (; Creation; Creation = Creation.Frame->Caller) {
    Site Shared = User;
    while (Shared && Shared.Frame != Creation.Frame)
      Shared = Shared.Frame->Caller;
    if (otherArmMayStop(Creation, /*IsLeftByReturn=*/static_cast<bool>(Shared)))
      return true;
    if (Shared)
      break;
  }
  return false;
}

/// Whether the operation may itself leave the buffer alone on the paths that did not make it, as
/// with `if (count > 0)` around the allocation of `count` elements.
static bool mayFollowGuard(const Operation &Call, const Use &Operand, Term Guarded,
                           const Object &Made) {
  SmallVector<Term> Others;
  for (const Argument &Arg : Call.Arguments)
    if (&Arg != Operand.Source && Arg.Merged && !Arg.Merged->HasAddress)
      Others.push_back(Arg.Merged);
  // Only for a null pointer has the kernel been followed with this launch's values.
  bool TrustsSizes = Operand.Role != Use::KernelArgument || Operand.isNull();
  return Guarded.findAtom([&](const Atom &Part) {
    if ((Part.Kind != Atom::Symbol && Part.Kind != Atom::Address) || Part.Self == Made.Base)
      return false;
    bool IsPassedOn = any_of(Others, [&](Term Other) {
      return Other.findAtom([&](const Atom &Same) { return &Same == &Part; });
    });
    return IsPassedOn ||
           (!Part.isBoolean() && (!TrustsSizes || Part.Self->Confidence != Certainty::Free));
  });
}

std::optional<SkippedCreation> findSkippedCreation(const Operation &Call, const Use &Operand) {
  Term Merged = Operand.Source ? Operand.Source->Merged : Term();
  if (!Merged || Call.FollowsErrors || Call.followsFailure() || Call.Thread ||
      Operand.Role == Use::Destination ||
      !is_contained({Merged, Operand.Source->Actual.Number}, Operand.Address.Number))
    return std::nullopt;
  bool IsNull = Operand.isNull() && !Operand.MayBeNull;
  const Object *Made = IsNull || Operand.UnsetWhen ? soleTarget(Merged) : nullptr;
  if (!Made || !Made->mustBeReleased() || (IsNull && Made->SomeRelease))
    return std::nullopt;

  if (Operand.Role != Use::Release && Operand.Role != Use::Handle) {
    std::optional<Path> Skipping = IsNull ? Call.path() : Call.path().assuming(Operand.UnsetWhen);
    bool IsNeeded = Operand.Role == Use::KernelArgument ? !Operand.MayBeNull
                                                        : Skipping && isTouched(Operand, *Skipping);
    if (!IsNeeded || (Operand.Described && Operand.Described->IsWorkspace) ||
        mayFollowGuard(Call, Operand, IsNull ? Merged : Operand.UnsetWhen, *Made))
      return std::nullopt;
  }
  if (mayStopInstead(Made->Origin, Call.Where))
    return std::nullopt;
  return SkippedCreation{Made, Operand.UnsetWhen};
}

bool isMadeOnDemand(const Operation &Call, const Object &Buffer) {
  for (Site Running = Call.Where; Running; Running = Running.Frame->Caller)
    if (Running.Frame == Buffer.Origin.Frame)
      return false;
  for (std::optional<Path::Entry> Step = Call.path().newest(); Step; Step = Step->Before.newest()) {
    const Atom *Test = Step->Condition.atom();
    if (Test && Test->Kind == Atom::IsZero && Test->Args[0]->HasAddress &&
        Test->Args[0]->Confidence != Certainty::Free)
      return true;
  }
  return false;
}

} // namespace cudalint::analysis
