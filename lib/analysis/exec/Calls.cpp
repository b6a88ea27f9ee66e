// Decides whether a call is followed, and what it may have done if it is not.
#include "analysis/exec/DescribedCall.h"
#include "analysis/exec/Executor.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace cudalint::analysis {

constexpr unsigned MaxCallDepth = 32;
/// A callee that cannot reach CUDA is given up after this many steps.
constexpr uint64_t HostCodeSteps = 2'000;
/// One that can is no longer followed once it has been run this often, at this cost.
constexpr unsigned RepeatedRuns = 3;
constexpr uint64_t RepeatedSteps = 40'000;
/// That cost in a hurry, when one that has nothing to do with the GPU is not run again at all.
constexpr uint64_t HurriedSteps = 10'000;

static bool leadsToGpu(const State &At, ArrayRef<Value> Arguments) {
  bool Found = false;
  auto Look = [&](const Object &Target) {
    Found |= Target.isHandle() ||
             (Target.Where != api::Space::Host && Target.Where != api::Space::Unknown);
  };
  for (const Value &Each : Arguments)
    forEachTarget(Each.Number, [&](const Object &Target) {
      Look(Target);
      if (const Facts *Known = At.Objects.find(Target.Id))
        Known->Holds.forEachHeld([&](Term Held) { forEachTarget(Held, Look); });
    });
  return Found;
}

/// Code that we do not follow may have used CUDA in any way.
static void forgetDevice(State &At) {
  At.Queue.clear();
  At.Clock = {};
  At.Driver = At.Context = Presence::Unknown;
  At.HasOneContext = false;
  At.LastReleased = {};
}

Executor::Outcome Executor::call(Frame &In, State At, Site Where) {
  const ir::Instruction &Step = *Where.At;
  SmallVector<Value, 8> Arguments;
  for (const ir::Operand &Each : drop_begin(Step.Operands))
    Arguments.push_back(operand(In, At, Each));
  const Routine *Callee = In.Running.callee(Step);
  if (!Callee)
    if (const Object *Target = Mem.locate(At, operand(In, At, Step.Operands[0]).Number).Target;
        Target && Target->Kind == Object::Function)
      Callee = Target->Code;

  const Routine *Body = Callee ? Callee->Definition : nullptr;
  bool IsOtherProgram = Body && Body->Code.Linkage == ir::Function::External && Body->Home.Main &&
                        Root.Home.Main && &Body->Home != &Root.Home;
  if (Body && !IsOtherProgram && Body->runsOnHost())
    return follow(*Body, std::move(At), Arguments, Where);

  if (Callee && (Callee->Entry || Callee->Library)) {
    DescribedCall Described(Run, *Callee, Where, Arguments);
    Described.run(At);
    if (Described.ThreadFunction.Number)
      startThread(At, Described.ThreadFunction, Described.ThreadArgument, Where);
  } else if (Callee && !Callee->isUsers()) {
    callLibrary(*Callee, At, Arguments, Where);
  } else if (In.Running.isLostCode(Step)) {
    callLostCode(At, Arguments, Where);
  } else {
    callUnknown(Callee, At, Arguments, Where);
  }
  Outcome Ends;
  Ends.Returned.push_back(std::move(At));
  return Ends;
}

Executor::Outcome Executor::follow(const Routine &Body, State At, ArrayRef<Value> Arguments,
                                   Site Where) {
  auto Found = Histories.find(&Body);
  const History *Past = Found == Histories.end() ? nullptr : Found->second.get();
  bool IsSmall = Past && Past->Steps < Past->Runs * uint64_t(200);
  bool IsSpent = Past && Past->Runs >= RepeatedRuns && Past->Steps > RepeatedSteps / Thrift;
  if (Past && isHurried() && !IsSmall)
    IsSpent |= (Past->Runs >= RepeatedRuns && Past->Steps > HurriedSteps) ||
               (!Body.May.UsesCuda && !Body.May.IsOpen && !leadsToGpu(At, Arguments));
  // What is skipped for want of steps is analysed on its own afterwards.
  bool IsAffordable = Steps < Allowance ? IsSmall || !IsSpent : IsSmall && Steps < 2 * Allowance;
  bool IsTooLong = (Past && Past->IsTooLong) ||
                   (!Body.May.UsesCuda && Body.Original->Cost > 4 * HostCodeSteps / Thrift);
  bool CannotInline =
      (Past && Past->IsRunning) || (IsTooLong && !leadsToGpu(At, Arguments)) ||
      (Where && Where.In->Running->callee(*Where.At) && !Body.isFollowedFrom(*Where.In->Running));
  if (IsAffordable && !CannotInline && CallDepth < MaxCallDepth) {
    bool IsOnTrial = StepLimit != Budget;
    bool IsBounded = Body.Code.Blocks.size() == 1 && (IsSmall || !Body.isUsers());
    return Body.May.UsesCuda || IsOnTrial || IsBounded
               ? enter(Body, std::move(At), Arguments, Where)
               : tryHostCode(Body, std::move(At), Arguments, Where);
  }
  skip(Body, At, Arguments, Where);
  Outcome Ends;
  Ends.Returned.push_back(std::move(At));
  return Ends;
}

Executor::Outcome Executor::tryHostCode(const Routine &Body, State At, ArrayRef<Value> Arguments,
                                        Site Where) {
  // A call through a pointer may turn out to reach CUDA after all.
  StepLimit = std::min(Budget - 1, Steps + HostCodeSteps * (Body.May.IsOpen ? 4 : 1));
  Outcome Ends = enter(Body, At, Arguments, Where);
  bool IsTooLong = isOutOfSteps();
  StepLimit = Budget;
  if (!IsTooLong)
    return Ends;
  Histories[&Body]->IsTooLong = true;
  skip(Body, At, Arguments, Where);
  Ends = {};
  Ends.Returned.push_back(std::move(At));
  return Ends;
}

void Executor::skip(const Routine &Body, State &At, ArrayRef<Value> Arguments, Site Where) {
  if (Body.May.UsesCuda || Body.May.IsOpen)
    return callUnknown(&Body, At, Arguments, Where);
  handOver(&Body, At, Arguments, Receiver::Harmless);
  if (Body.May.ChangesAnyGlobal)
    Mem.forgetShared(At, Receiver::Harmless);
  else
    for (Variable Changed : Body.May.Changes)
      Mem.forget(At, Mem.global(Changed));
  Mem.forgetAliased(At);
  At.Result = {};
}

void Executor::handOver(const Routine *Callee, State &At, ArrayRef<Value> Arguments, Receiver To) {
  for (auto [Index, Each] : enumerate(Arguments)) {
    const ir::Type *Declared =
        Callee && Index < Callee->Code.Params.size() ? Callee->Code.Params[Index].Ty : nullptr;
    if (Declared && Declared->pointee() && Declared->pointee()->IsConst)
      Mem.lend(At, Each.Number, To);
    else
      Mem.escape(At, Each.Number, To);
  }
}

void Executor::callUnknown(const Routine *Callee, State &At, ArrayRef<Value> Arguments,
                           Site Where) {
  // Forgetting what is shared would undo the lending of the arguments.
  Mem.forgetShared(At, Receiver::Unknown);
  handOver(Callee, At, Arguments, Receiver::Unknown);
  forgetDevice(At);
  At.ContextId = Mem.freshId();
  At.Result = {};
  const ir::Type *Returned = Where && Where.At->Result != ir::None ? Where.At->Ty : nullptr;
  if (Run.Shared.Program.libraryOfStatus(Returned))
    At.Result = {Mem.terms().symbol({0, INT32_MAX}, Certainty::Free, {}, Atom::Status)};
  else if (Returned)
    At.Result =
        Mem.unknown(Returned, Returned->pointee() ? Certainty::Forgotten : Certainty::Unseen,
                    Mem.save(Where.At->Site->Callee + "()"));
  Run.AllowedLargeShared = true;
}

/// The statement may have changed each variable that it names. But a pointer to CUDA's memory is
/// taken to stay one of its kind.
void Executor::callLostCode(State &At, ArrayRef<Value> Arguments, Site Where) {
  SmallVector<std::pair<const Object *, const Object *>> Pointers;
  for (const Value &Each : Arguments) {
    Pointer Named = Mem.locate(At, Each.Number);
    if (!Named.Target || Named.Target->Kind != Object::Local || !Named.Target->Ty->pointee() ||
        Mem.facts(At, *Named.Target).HasEscaped)
      continue;
    Pointer Held = Mem.locate(At, Mem.load(At, Named, *Named.Target->Ty).Number);
    bool IsKept = Held.Target && Held.Offset.is(0) && Held.Target->Family &&
                  Held.Target->Family->IsMemory && Held.Target->Where != api::Space::Host &&
                  !Mem.facts(At, *Held.Target).Dead.is(1);
    Pointers.emplace_back(Named.Target, IsKept ? Held.Target : nullptr);
  }
  callUnknown(nullptr, At, Arguments, Where);
  for (auto [Holder, Held] : Pointers) {
    Mem.edit(At, *Holder).HasEscaped = false;
    At.Shared.erase(Holder->Id);
    At.Aliased.erase(Holder->Id);
    if (Held)
      Mem.store(At, {Holder, Mem.constant(0)},
                Mem.someMemory(*Held->Family, Held->Origin, Certainty::Unseen, Holder->Name),
                *Holder->Ty, Where);
  }
  // It may also have left the function, so what was released before it proves nothing.
  for (const Object *Each : Run.Owned)
    if (Mem.facts(At, *Each).Released) {
      Facts &Known = Mem.edit(At, *Each);
      Known.Dead = Mem.constant(0);
      Known.Released = {};
    }
}

void Executor::callLibrary(const Routine &Callee, State &At, ArrayRef<Value> Arguments,
                           Site Where) {
  bool MayCallBack = false;
  for (const Value &Each : Arguments) {
    forEachTarget(Each.Number, [&](const Object &Target) {
      At.HasCallbacks |= Target.Kind == Object::Function && Target.Code->isUsers();
      MayCallBack |= Target.Kind == Object::Local && Target.Ty->Canonical.contains("(lambda");
    });
  }
  StringRef Name = Callee.Code.Name;
  bool IsStandard = Name.starts_with("std::") || Name.starts_with("__");
  if (MayCallBack || (At.HasCallbacks && !IsStandard))
    return callUnknown(&Callee, At, Arguments, Where);
  if (!IsStandard && (Name.contains("::") || leadsToGpu(At, Arguments)))
    forgetDevice(At);
  handOver(&Callee, At, Arguments, Receiver::Harmless);
  At.Result = {};
}

/// The thread is looked at as if it ran at once. What it leaves behind is not relied on.
void Executor::startThread(State &At, Value Function, Value Argument, Site Where) {
  const Object *Target = Mem.locate(At, Function.Number).Target;
  const Routine *Body =
      Target && Target->Kind == Object::Function ? Target->Code->Definition : nullptr;
  if (Body) {
    State Own = At;
    Own.Queue.clear();
    Own.Context = Presence::Absent;
    Own.HasOneContext = false;
    Own.Driver = At.Driver == Presence::Present ? Presence::Present : Presence::Unknown;
    SaveAndRestore Started(Run.Thread, Where);
    follow(*Body, std::move(Own), Argument, Where);
  }
  Presence Context = At.Context;
  callUnknown(nullptr, At, Argument, Where);
  At.Context = Context;
}

} // namespace cudalint::analysis
