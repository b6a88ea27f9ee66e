// Begins and ends runs and activations.
#include "analysis/exec/Executor.h"

#include "analysis/state/Merge.h"
#include "analysis/state/Reachability.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace cudalint::analysis {

/// A run from `main` knows the most, so it goes furthest.
constexpr uint64_t MainAllowance = 150'000;
constexpr uint64_t OtherAllowance = 30'000;
constexpr uint64_t AllowancePerInstruction = 25;
/// Of the paths on which a CUDA call failed, only so many are merged at one place.
constexpr size_t MaxFailedPaths = 8;
constexpr uint64_t CostlyCallSteps = 2'000;

Executor::Executor(SharedContext &Shared, const Routine &Root, EventObserver &Observer,
                   uint64_t Thrift)
    : Root(Root), Run(Shared, Root.Home.Main == &Root ? &Root.Home : nullptr, Observer),
      Thrift(Thrift), Allowance(Root.Home.Main == &Root ? MainAllowance : OtherAllowance) {
  for (const ir::Block &Each : Root.Code.Blocks)
    Allowance += AllowancePerInstruction * Each.Instructions.size();
  Budget = MainAllowance + 4 * Allowance;
  StepLimit = Budget;
  Allowance /= Thrift;
}

bool Executor::run() {
  State Start(Paths.start());
  bool IsMain = Root.Home.Main == &Root;
  Run.SawStart = IsMain && !Run.Shared.Program.hasEarlyCuda();
  if (Run.SawStart)
    Start.Driver = Start.Context = Presence::Absent;
  else
    Start.Epoch = Mem.freshId();

  SmallVector<Value> Arguments;
  for (const ir::Parameter &Each : Root.Code.Params) {
    ir::Type Address{
        .Kind = ir::Type::Pointer, .IsReference = true, .Size = sizeof(void *), .Element = Each.Ty};
    Arguments.push_back(
        Mem.unknown(Each.Ty->isAggregate() ? &Address : Each.Ty, Certainty::Free, Each.Name));
  }
  if (IsMain && !Arguments.empty())
    Arguments[0].Number =
        Mem.terms().symbol(boundsOf(*Root.Code.Params[0].Ty).meet(Interval::atLeast(1)),
                           Certainty::Free, Root.Code.Params[0].Name);

  if (IsMain)
    Start = runAroundMain(std::move(Start), &ir::Global::Constructor, Phase::BeforeMain);
  Outcome Ends = enter(Root, std::move(Start), Arguments, {});
  if (IsMain && !Ends.Returned.empty() && !Ends.Returned.back().hasFailed())
    runAroundMain(std::move(Ends.Returned.back()), &ir::Global::Destructor, Phase::AfterMain);
  return !isOutOfSteps();
}

/// Runs the constructors or the destructors of the globals in the file of `main`.
State Executor::runAroundMain(State In, uint32_t ir::Global::*Which, Phase When) {
  SmallVector<const Routine *> Bodies;
  for (const ir::Global &Each : Root.Home.Code.Globals) {
    // A static local is destroyed only if its function ran.
    bool IsKnownToLive =
        Each.Constructor != ir::None || In.Objects.find(Mem.global({&Each, &Root.Home}).Id);
    if (Each.*Which != ir::None && IsKnownToLive && Root.Home.Routines[Each.*Which].Definition)
      Bodies.push_back(Root.Home.Routines[Each.*Which].Definition);
  }
  if (When == Phase::AfterMain)
    std::ranges::reverse(Bodies);
  Run.When = When;
  for (const Routine *Body : Bodies) {
    Outcome Ends = follow(*Body, In, {}, {});
    if (Ends.Returned.empty())
      callUnknown(nullptr, In, {}, {});
    else
      In = std::move(Ends.Returned.back());
  }
  Run.When = Phase::Main;
  return In;
}

Executor::Outcome Executor::enter(const Routine &Callee, State In, ArrayRef<Value> Arguments,
                                  Site Caller) {
  const ir::Function &Code = Callee.Code;
  std::unique_ptr<History> &Slot = Histories[&Callee];
  History &Past = *(Slot ? Slot : Slot = std::make_unique<History>());
  Past.Locals.resize(Code.Locals.size());
  Reached.insert(Callee.Original);

  Frame Entered{Callee,
                Callee.flow(),
                Mem.keep(Activation{&Callee, Caller}),
                Past.Locals,
                {},
                NextKey,
                Mem.freshId(),
                Run.Owned.size()};
  Entered.Registers.resize(Code.RegisterCount);
  Entered.Inbox.resize(Code.Blocks.size());
  for (uint32_t Index = 0; Index < Code.Params.size(); ++Index) {
    const ir::Type &Ty = *Code.Locals[Index].Ty;
    Value Given =
        Index < Arguments.size() ? Arguments[Index] : Mem.unknown(&Ty, Certainty::Forgotten);
    Mem.store(In, {&local(Entered, Index), Mem.constant(0)}, Given, Ty, Caller);
  }
  In.Result = {};
  Entered.Inbox[0].push_back(std::move(In));

  bool IsCostlyRepeat = Past.Steps > Past.Runs * CostlyCallSteps;
  SaveAndRestore Counted(Around, std::max(Around, IsCostlyRepeat ? Lap::Repeat : Lap::First));
  uint64_t FirstStep = Steps;
  NextKey += Code.RegisterCount;
  Run.FaultyFrames += Code.HasErrors;
  Past.IsRunning = true;
  ++CallDepth;
  runBlocks(Entered, Entered.Shape.outermost());
  --CallDepth;
  Past.IsRunning = false;
  Run.FaultyFrames -= Code.HasErrors;
  HasFaultyResult |= Code.HasErrors && Code.Returns->isScalar() && !Code.Returns->pointee();
  NextKey -= Code.RegisterCount;
  Past.Steps += Steps - FirstStep;
  ++Past.Runs;

  leave(Entered, Entered.Ends.Returned);
  leave(Entered, Entered.Ends.Thrown);
  return std::move(Entered.Ends);
}

void Executor::leave(Frame &In, States &Ended) {
  if (&In.Running == &Root && Root.Home.Main != &Root)
    Ended.clear();
  for (State &Each : Ended)
    for (uint32_t Register : In.Shape.longLivedRegisters())
      Each.Registers.erase(In.FirstKey + Register);
  // With few ways out, dropping the locals first saves merging them.
  if (Ended.size() > MaxFailedPaths)
    mergeAlike(Ended);
  for (State &Each : Ended)
    for (uint32_t Index = 0; Index < In.Locals.size(); ++Index)
      dropLocal(In, Each, Index, {});
  mergeAlike(Ended);
}

/// With an empty `Where`, the caller has already looked for what the local was last to hold.
void Executor::dropLocal(Frame &In, State &At, uint32_t Index, Site Where) {
  const Facts *Known = In.Locals[Index] ? At.Objects.find(In.Locals[Index]->Id) : nullptr;
  if (!Known)
    return;
  Known->Holds.forEachHeld([&](Term Held) {
    if (Known->HasEscaped || In.Running.Code.HasErrors)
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

void Executor::mergeAlike(States &All) {
  if (All.size() < 2)
    return;
  States Failed, Sound;
  for (State &Each : All)
    (Each.hasFailed() ? Failed : Sound).push_back(std::move(Each));
  if (!Sound.empty())
    erase_if(Failed, [](const State &Each) { return !Each.HasReacted; });
  Failed.truncate(std::min(Failed.size(), MaxFailedPaths));
  All.clear();
  for (States *Alike : {&Failed, &Sound})
    if (!Alike->empty())
      All.push_back(merge(Mem, *Alike));
  Steps += Failed.size() + Sound.size() + std::exchange(Mem.Effort, 0);
}

/// Whether the function may go on to use CUDA after the block that `Last` ends.
static bool usesCudaAfter(const Routine &In, const ir::Instruction *Last) {
  SetVector<uint32_t> Ahead;
  for (uint32_t Block : In.flow().order())
    if (&In.Code.Blocks[Block].Instructions.back() == Last)
      Ahead.insert_range(In.flow().successors(Block));
  for (size_t Index = 0; Index < Ahead.size(); ++Index) {
    for (const ir::Instruction &Step : In.Code.Blocks[Ahead[Index]].Instructions) {
      const Routine *Callee = In.callee(Step);
      if (Step.Code == ir::Opcode::Launch ||
          (Callee && (Callee->Library || (Callee->Definition && Callee->Definition->May.UsesCuda))))
        return true;
    }
    Ahead.insert_range(In.flow().successors(Ahead[Index]));
  }
  return false;
}

void Executor::findLeaks(Frame &In, State &At, Site Where, bool IsLeaving) {
  bool IsRoot = &In.Running == &Root;
  if (At.hasFailed() || Run.FaultyFrames || HasFaultyResult || Run.When == Phase::AfterMain ||
      (IsLeaving && IsRoot && Root.Home.Main == &Root))
    return At.LeakCandidates.clear();
  for (const Object *Resource :
       drop_begin(Run.Owned, IsLeaving ? In.FirstOwned : Run.Owned.size())) {
    const Facts *Known = At.Objects.find(Resource->Id);
    if (!Known || Known->Live.is(0))
      continue;
    Hold Held = reachabilityOf(Mem, At, *Resource, &In.Running, In.FirstId);
    if (Held != Hold::None && !is_contained(Resource->Outlived, In.Self))
      Resource->Outlived.push_back(In.Self);
    if (Held != Hold::Firm && std::ranges::find(At.LeakCandidates, Resource,
                                                &LeakCandidate::Target) == At.LeakCandidates.end())
      At.LeakCandidates.push_back({Resource, Where});
  }
  // An exception that nothing catches ends the process.
  if (At.IsUnwinding && !(IsLeaving && IsRoot))
    return;
  // With no caller in sight, we take it that nothing catches what another file throws.
  if (At.IsUnwinding && At.Thrown && &At.Thrown.In->Running->Home != &Root.Home)
    return At.LeakCandidates.clear();
  // An exception that `main` only reports ends the process too.
  if (At.Thrown && IsRoot && Root.Home.Main == &Root && !At.LeakCandidates.empty() &&
      !usesCudaAfter(Root, Where.At))
    return At.LeakCandidates.clear();
  erase_if(At.LeakCandidates, [&](const LeakCandidate &Each) {
    // A caller's registers may hold what is older than this activation.
    if (Each.Target->Id < In.FirstId)
      return false;
    if (Mem.facts(At, *Each.Target).Live.is(0))
      return true;
    Hold Held =
        reachabilityOf(Mem, At, *Each.Target, IsLeaving ? &In.Running : nullptr, In.FirstId);
    if (Held != Hold::None)
      return Held == Hold::Firm;
    // An allocation of no bytes gives a null pointer.
    Term Bytes = Each.Target->Bytes.Number;
    std::optional<Path> Allocated = Bytes ? At.On.assuming(isNonZero(Bytes)) : At.On;
    if (Allocated && Run.Splitter.canHappen(*Allocated, Mem.facts(At, *Each.Target).Live))
      Run.Observer.onLeak(*Each.Target, Each.Dropped);
    Mem.edit(At, *Each.Target).Live = Mem.constant(0);
    return true;
  });
}

} // namespace cudalint::analysis
