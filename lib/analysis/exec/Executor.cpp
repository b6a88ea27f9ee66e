// Begins and ends runs and activations.
#include "analysis/exec/Executor.h"

#include "analysis/Limits.h"
#include "analysis/state/Merge.h"
#include "analysis/stores/StoredValues.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

Executor::Executor(SharedContext &Shared, const Routine &Root, EventObserver &Observer,
                   const Coverage *Earlier)
    : Root(Root), Earlier(Earlier), LongRunLock(Shared.LongRun, std::defer_lock),
      Run(Shared, Root.Home.Main == &Root ? &Root.Home : nullptr, Observer),
      FollowingLimit(limits::FollowingSteps) {
  for (const ir::Block &Block : Root.Code.Blocks)
    FollowingLimit += limits::StepsPerInstruction * Block.Instructions.size();
  StepLimit = FollowingLimit + limits::FinishingSteps;
  Run.IsMuted = Earlier != nullptr;
  Run.IsFromEntryPoint = Root.Original->IsEntryPoint;
}

void Executor::run() {
  State Start(Paths.start());
  bool IsMain = Root.Home.Main == &Root;
  Run.SawStart = IsMain && !Run.Shared.Program.hasEarlyCuda();
  if (Run.SawStart) {
    Start.Driver = Presence::Absent;
    Start.PrimaryReferences = 0;
    // Until it is told otherwise, the runtime uses device 0.
    Start.startThread(DriverState::idOf(Mem.constant(1)));
    Start.Device = Mem.constant(0);
    Start.ArePeersKnown = true;
  } else {
    Start.Epoch = Mem.freshId();
  }

  SmallVector<Value> Arguments;
  for (const ir::Parameter &Param : Root.Code.Params) {
    ir::Type Address{.Kind = ir::Type::Pointer,
                     .IsReference = true,
                     .Size = sizeof(void *),
                     .Element = Param.Ty};
    Arguments.push_back(
        Mem.unknown(Param.Ty->isAggregate() ? &Address : Param.Ty, Certainty::Free, Param.Name));
  }
  if (IsMain && !Arguments.empty())
    Arguments[0].Number =
        Mem.terms().symbol(boundsOf(*Root.Code.Params[0].Ty).meet(Interval::atLeast(1)),
                           Certainty::Free, Root.Code.Params[0].Name);

  for (const Value &Argument : Arguments)
    forEachTarget(Argument.Number, [&](const Object &Target) { GivenToRoot.push_back(&Target); });
  clearNewObject(Start, Arguments);
  if (IsMain)
    Start = runAroundMain(std::move(Start), &ir::Global::Constructor, Phase::BeforeMain);
  Outcome Exits = enter(Root, std::move(Start), Arguments, {});
  if (Exits.Returned.empty())
    return;
  if (!IsMain || Exits.Returned.back().hasFailed())
    return destroyAfterMove(std::move(Exits.Returned.back()), Arguments);
  State End =
      runAroundMain(std::move(Exits.Returned.back()), &ir::Global::Destructor, Phase::AfterMain);
  Run.data(End).endProgram();
}

void Executor::runSideEntries() {
  Coverage Checked;
  Coverage::Blocks &Blocks = *Checked.recordOf(Root);
  for (const Coverage *Part : {Earlier, &std::as_const(Covered)})
    if (const Coverage::Blocks *Record = Part->find(Root)) {
      Blocks.Checked |= Record->Checked;
      Blocks.ReachedAfterFailure |= Record->ReachedAfterFailure;
    }
  SmallVector<uint32_t> Entries = Checked.sideEntries(Root);
  if (Entries.empty())
    return;

  Run.SawStart = false;
  Frame RootFrame = makeFrame(Root, {});
  RootFrame.Stops = &Blocks.Checked;
  State Start(Paths.start());
  Start.Epoch = Mem.freshId();
  for (uint32_t Index = 0; Index < Root.Code.Locals.size(); ++Index)
    Mem.forget(Start, local(RootFrame, Index));
  // Each entry gets a path of its own, so that those which meet can be merged.
  Term Entry = Mem.terms().forgotten();
  for (uint32_t Block : Entries)
    if (std::optional<Path> Taken = Start.Constraints.assuming(isZero(Entry - Block)))
      RootFrame.Inbox[Block].emplace_back(Start).Constraints = *Taken;
  runFrame(RootFrame);
}

/// Runs the constructors or the destructors of the globals in the file of `main`.
State Executor::runAroundMain(State In, uint32_t ir::Global::*Which, Phase When) {
  SmallVector<const Routine *> Bodies;
  for (const ir::Global &Global : Root.Home.Code.Globals) {
    // A static local is destroyed only if its function ran.
    bool IsKnownToLive =
        Global.Constructor != ir::None || In.Objects.find(Mem.global({&Global, &Root.Home}).Id);
    if (Global.*Which != ir::None && IsKnownToLive && Root.Home.Routines[Global.*Which].Definition)
      Bodies.push_back(Root.Home.Routines[Global.*Which].Definition);
  }
  if (When == Phase::AfterMain)
    std::ranges::reverse(Bodies);
  Run.When = When;
  for (const Routine *Body : Bodies) {
    Outcome Exits = follow(*Body, In, {}, {});
    if (Exits.Returned.empty())
      callUnknown(nullptr, In, {}, {});
    else
      In = std::move(Exits.Returned.back());
  }
  Run.When = Phase::Main;
  return In;
}

Executor::CallRecord &Executor::recordOf(const Routine &Function) {
  std::unique_ptr<CallRecord> &Record = Records[&Function];
  if (!Record)
    Record = std::make_unique<CallRecord>();
  return *Record;
}

Executor::Frame Executor::makeFrame(const Routine &Callee, Site Caller) {
  CallRecord &Record = recordOf(Callee);
  Record.Locals.resize(Callee.Code.Locals.size());

  Frame NewFrame{Callee,
                 Callee.flow(),
                 Mem.keep(Activation{&Callee, Caller}),
                 Record.Locals,
                 {},
                 NextRegisterKey,
                 Mem.freshId(),
                 Run.Owned.size()};
  NewFrame.Registers.resize(Callee.Code.RegisterCount);
  NewFrame.Inbox.resize(Callee.Code.Blocks.size());
  NewFrame.Reached = Covered.recordOf(Callee);
  return NewFrame;
}

void Executor::runFrame(Frame &In) {
  const ir::Function &Code = In.Running.Code;
  CallRecord &Record = recordOf(In.Running);
  uint64_t FirstStep = Steps;
  NextRegisterKey += Code.RegisterCount;
  Run.FaultyFrames += Code.HasErrors;
  Record.IsRunning = true;
  ++CallDepth;
  runBlocks(In, In.Shape.outermost());
  --CallDepth;
  Record.IsRunning = false;
  Run.FaultyFrames -= Code.HasErrors;
  MayTakeFalsePaths |= Code.HasErrors && Code.Returns->isScalar() && !Code.Returns->pointee();
  NextRegisterKey -= Code.RegisterCount;
  Record.Steps += Steps - FirstStep;
  ++Record.Runs;
}

Executor::Outcome Executor::enter(const Routine &Callee, State In, ArrayRef<Value> Arguments,
                                  Site Caller) {
  Frame NewFrame = makeFrame(Callee, Caller);
  for (uint32_t Index = 0; Index < Callee.Code.Params.size(); ++Index) {
    const ir::Type &Ty = *Callee.Code.Locals[Index].Ty;
    Value Argument =
        Index < Arguments.size() ? Arguments[Index] : Mem.unknown(&Ty, Certainty::Forgotten);
    Mem.store(In, {&local(NewFrame, Index), Mem.constant(0)}, Argument, Ty, Caller);
  }
  In.Result = {};
  uint32_t FirstAtom = Mem.terms().atomCount();
  NewFrame.Inbox[0].push_back(std::move(In));
  runFrame(NewFrame);
  leave(NewFrame, NewFrame.Exits.Returned);
  leave(NewFrame, NewFrame.Exits.Thrown);
  if (Callee.isUsers())
    Run.Splitter.addFinishedCall(FirstAtom, Mem.terms().atomCount());
  return std::move(NewFrame.Exits);
}

void Executor::leave(Frame &In, States &Leaving) {
  if (&In.Running == &Root && Root.Home.Main != &Root &&
      !Run.Shared.Program.stored().slots().destructorAfterMove(Root))
    Leaving.clear();
  for (State &Exit : Leaving)
    for (uint32_t Register : In.Shape.longLivedRegisters())
      Exit.Registers.erase(In.FirstRegisterKey + Register);
  // With few ways out, dropping the locals first saves merging them.
  if (Leaving.size() > limits::FailedPaths)
    mergeByFailure(Leaving);
  for (State &Exit : Leaving)
    for (uint32_t Index = 0; Index < In.Locals.size(); ++Index)
      dropLocal(In, Exit, Index, {});
  mergeByFailure(Leaving);
}

/// With an empty `Where`, the caller has already looked for what the local was last to hold.
void Executor::dropLocal(Frame &In, State &At, uint32_t Index, Site Where) {
  const Facts *LocalFacts = In.Locals[Index] ? At.Objects.find(In.Locals[Index]->Id) : nullptr;
  if (!LocalFacts)
    return;
  // An object whose type has errors may have a destructor that we do not know of.
  bool HasLostType = In.Running.Code.HasErrors && In.Locals[Index]->Ty->Size == 0;
  LocalFacts->Content.forEachHeld([&](Term Held) {
    if (LocalFacts->HasEscaped || HasLostType)
      forEachTarget(Held, [&](const Object &Target) {
        Mem.edit(At, Target).HasEscaped |= Target.mustBeReleased();
      });
    else if (Where)
      Mem.drop(At, Held, Where);
  });
  At.Objects.erase(In.Locals[Index]->Id);
  At.Shared.erase(In.Locals[Index]->Id);
  At.Aliased.erase(In.Locals[Index]->Id);
}

/// Leaves at most two states: one in which a CUDA call has failed, then one in which none has.
void Executor::mergeByFailure(States &All) {
  if (All.size() < 2)
    return;
  States Failed, Succeeded;
  for (State &Input : All)
    (Input.hasFailed() ? Failed : Succeeded).push_back(std::move(Input));
  if (!Succeeded.empty())
    erase_if(Failed, [](const State &Input) { return !Input.HasReacted; });
  Failed.truncate(std::min(Failed.size(), limits::FailedPaths));
  All.clear();
  for (States *Group : {&Failed, &Succeeded})
    if (!Group->empty())
      All.push_back(merge(Mem, *Group));
  Steps += Failed.size() + Succeeded.size() + std::exchange(Mem.Effort, 0);
}

} // namespace cudalint::analysis
