#include "analysis/exec/Context.h"

#include "analysis/dataflow/Statuses.h"
#include "analysis/queries/Extents.h"
#include "analysis/state/Merge.h"
#include "analysis/state/Streams.h"

using namespace llvm;

namespace cudalint::analysis {

static const Atom *firstOpenChoice(Path CurrentPath, ArrayRef<Term> Values,
                                   function_ref<bool(const Atom &)> Accept) {
  for (Term Element : Values)
    if (const Atom *Choice = openChoice(CurrentPath, Element, Accept))
      return Choice;
  return nullptr;
}

void Context::observe(const State &Current, Site Where,
                      function_ref<void(State &, SmallVectorImpl<Term> &)> Inputs,
                      function_ref<void(State &, Operation &)> Describe, unsigned Depth) {
  if (IsMuted)
    return;
  State Case = Current;
  SmallVector<Term, 16> Values;
  Inputs(Case, Values);
  const Atom *Choice = firstOpenChoice(Current.Constraints, Values, [&](const Atom &Candidate) {
    return Splitter.isTrusted(Current.Constraints, Candidate);
  });
  if (Choice && Depth < limits::CaseDepth) {
    for (Path Arm : Splitter.split(Current.Constraints, *Choice)) {
      Case.Constraints = Arm;
      observe(Case, Where, Inputs, Describe, Depth + 1);
    }
    return;
  }
  Operation Op{.Where = Where, .Before = Case, .When = When, .Thread = Thread};
  Op.IsExactState = Depth == 0 && !Thread && !Current.hasFailed();
  Op.FollowsErrors = FaultyFrames > 0;
  auto HasFallback = [&] {
    return hasFallback(Shared.Program, *Where.Frame->Running, *Where.Step);
  };
  Op.HasFallback = HasFallback;
  Describe(Case, Op);
  if (!IsReplayingThread)
    Observer.onOperation(Op);
  else if (Op.WrongDevice)
    Observer.onOperation({.Where = Where,
                          .Before = Case,
                          .Library = Op.Library,
                          .Api = Op.Api,
                          .WrongDevice = Op.WrongDevice,
                          .Thread = Thread,
                          .IsExactState = false,
                          .HasFallback = HasFallback});
}

void Context::forEachTarget(State &Current, ArrayRef<Term> Pointers,
                            function_ref<void(State &)> Act, unsigned Depth) {
  const Atom *Choice = firstOpenChoice(Current.Constraints, Pointers, [](const Atom &Candidate) {
    return Candidate.Args[1]->HasAddress || Candidate.Args[2]->HasAddress;
  });
  SmallVector<State, 2> Arms;
  if (Choice && Depth < limits::CaseDepth)
    for (Term Condition : {Choice->Args[0], negation(Choice->Args[0])})
      if (std::optional<Path> Arm = Current.Constraints.assuming(Condition)) {
        Arms.emplace_back(Current).Constraints = *Arm;
        forEachTarget(Arms.back(), Pointers, Act, Depth + 1);
      }
  if (Arms.empty())
    return Act(Current);
  // The split was ours and not a branch of the program, so restore the path condition.
  Path Before = Current.Constraints;
  Current = merge(Mem, Arms);
  Current.Constraints = Before;
}

static api::Space spaceOf(const State &Current, const Facts &TargetFacts, const Use &NewUse,
                          bool HasPageableAccess) {
  // Code that queries the pointer mode and branches on it relies on its caller to pass memory that
  // matches.
  if (Current.AskedMode &&
      (Current.Constraints.range(isZero(Current.AskedMode - api::HostSide)).single() ||
       Current.Constraints.range(isZero(Current.AskedMode - api::DeviceSide)).single()))
    return api::Space::Unknown;
  if (TargetFacts.Subject->MemorySpace != api::Space::Host)
    return TargetFacts.Subject->MemorySpace;
  bool MayBePinned = TargetFacts.IsRegistered || TargetFacts.IsExposed ||
                     TargetFacts.Subject->MayBePinned || Current.TrustsPageable ||
                     HasPageableAccess;
  // Unknown code is far likelier to fill a buffer than to pin it and have it copied to as device
  // memory.
  return (NewUse.Role == Use::CopyEnd ? TargetFacts.IsRegistered : MayBePinned) ? api::Space::Pinned
                                                                                : api::Space::Host;
}

Use &Context::addUse(State &Current, Operation &Op, Use NewUse) {
  NewUse.Location = Mem.locate(Current, NewUse.Address.Number);
  if (NewUse.Location.Target && allocationFailed(Current, *NewUse.Location.Target))
    NewUse.Location = {nullptr, NewUse.Address.Number};
  if (const Object *Target = NewUse.Location.Target) {
    const Facts &TargetFacts = Mem.facts(Current, *Target);
    NewUse.MemorySpace = spaceOf(Current, TargetFacts, NewUse, Shared.HasPageableAccess);
    bool ReleaseFailed = TargetFacts.ReleaseStatus &&
                         !Current.Constraints.range(TargetFacts.ReleaseStatus).contains(0);
    bool IsTracked =
        FaultyFrames == 0 || Target->mustBeReleased() || Target->Kind == Object::Foreign;
    // A checking macro that jumps to the clean-up, used within it, comes back to its own call.
    bool IsRetried = Current.hasFailed() && TargetFacts.Released == Op.Where;
    if (TargetFacts.Released && !ReleaseFailed && !IsRetried && IsTracked &&
        Splitter.canHappen(Current.Constraints, TargetFacts.Dead)) {
      NewUse.Released = TargetFacts.Released;
      // The path on which the release failed may have been merged with others.
      NewUse.ReleasedWhen = TargetFacts.ReleaseStatus
                                ? TargetFacts.Dead * isZero(TargetFacts.ReleaseStatus)
                                : TargetFacts.Dead;
    }
    // A merge keeps the pointer that one path has set, so its target may not exist on the other.
    if (Target->Kind == Object::Resource && !TargetFacts.Released &&
        Splitter.canHappen(Current.Constraints, negation(TargetFacts.Live)))
      NewUse.UnsetWhen = negation(TargetFacts.Live);
    NewUse.IsSurelyLive =
        Target->Kind != Object::Foreign &&
        !(Target->Kind == Object::Resource && TargetFacts.HasEscaped) &&
        (ReleaseFailed || Current.Constraints.range(TargetFacts.Dead).single() == Int(0));
    if (NewUse.Role == Use::Release && !TargetFacts.WasRead)
      NewUse.UnreadInfo = TargetFacts.InfoFrom;
    // A volatile access is how the host signals to a running kernel, or watches it.
    if (NewUse.Role == Use::HostAccess && !Op.Where.Step->IsVolatile)
      NewUse.Races = Streams(Mem, Current)
                         .conflict(Splitter, NewUse.Location,
                                   bytesOf(NewUse.Spans, Current.Constraints), NewUse.Writes);
  }
  return Op.Uses.emplace_back(NewUse);
}

void Context::addDataFault(State &Current, Operation &Op, DataFault Fault) {
  Site Call = Fault.Buffer->Origin;
  while (Thread && Call && Call != Thread)
    Call = Call.Frame->Caller;
  if (!Call)
    return;
  if (data(Current).isRecording()) {
    if (Fault.Kind != DataFault::Unwritten || Fault.When || Fault.IsCopy || Fault.Awaits)
      return;
    AwaitedUse *Launch = Data.await(Op.Where, /*NeedsEveryPath=*/true);
    if (Launch->Buffer && Launch->Buffer != Fault.Buffer)
      return;
    Launch->Buffer = Fault.Buffer;
    Fault.Awaits = Launch;
  }
  // A statement that did not parse may have been meant to write it.
  Fault.IsCertain &= !Op.FollowsErrors;
  // Of two buffers that are swapped, the program fetches the blank one.
  if (!Fault.Awaits)
    Fault.Awaits = Data.awaitOutput(Fault.BlankInput ? *Fault.BlankInput : *Fault.Buffer);
  Op.DataFaults.push_back(Fault);
  // That the result of a swapped call is never fetched is the same fault.
  if (Fault.BlankInput)
    Data.resultOf(Op.Where, *Fault.Buffer).IsUsed = true;
}

} // namespace cudalint::analysis
