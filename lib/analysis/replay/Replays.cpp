#include "analysis/replay/Replays.h"

#include "analysis/replay/BarrierWatcher.h"
#include "analysis/replay/ImpliedBlock.h"
#include "analysis/replay/RaceFinder.h"
#include "analysis/replay/UnsetReads.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace cudalint::analysis {

using ir::Coordinate;

/// What a replay takes for an integer that the launch does not tell.
constexpr int64_t UsualSize = 4096;

/// The size of a block's axis where the host leaves it open. Too large a block would show races
/// that no real launch has, so it has several warps only if the kernel numbers its warps.
static Int openSide(const AccessSummary &Kernel) {
  auto NumbersWarps = [&](const Atom &Part) {
    return ((Part.Kind == Atom::Div && Part.Args[1].is(WarpSize)) ||
            (Part.Kind == Atom::ShiftRight && Part.Args[1].is(5))) &&
           Part.Args[0] == Kernel.Symbols.threadIdx(0);
  };
  if (is_contained(Kernel.Coordinates, Kernel.Symbols.threadIdx(1)))
    return 2;
  bool HasWarps = any_of(Kernel.Accesses, [&](const KernelAccess &Access) {
    return Access.Offset.findAtom(NumbersWarps);
  });
  // As where one warp does the last steps of a reduction.
  HasWarps |= any_of(Kernel.Branches, [&](const Guard *Arm) {
    return Arm->Test && Arm->Test.Left == Kernel.Symbols.threadIdx(0) &&
           Arm->Test.Right.is(WarpSize);
  });
  return HasWarps ? 2 * WarpSize : 4;
}

/// The inputs that scale an index, and that the host does not tie to any of the kernel's bounds:
/// the strides that a caller passes. The caller makes them large enough to keep rows apart.
static SmallVector<size_t> findCallersStrides(const LaunchChecker &Checker) {
  const AccessSummary &Kernel = Checker.Kernel;
  SymbolSet Scales, Bounds, OfHost;
  for (const KernelAccess &Access : Kernel.Accesses) {
    for (const Monomial &Part : Access.Offset->Parts)
      if (Access.Target->isGlobal() && variesInLaunch(Part.Variable->Self))
        Scales.insert_range(Part.Variable->Factors);
    forEachCondition(Access.When, nullptr, [&](const Guard &Clause) {
      if (!variesInLaunch(Clause.Condition))
        return;
      addSymbols(Clause.Condition, Bounds);
      Checker.addHostSymbols(Clause.Condition, &OfHost, &OfHost);
    });
  }
  for (Term Size : concat<const Term>(Checker.Values.Grid, Checker.Values.Block))
    addSymbols(Size, OfHost);
  SmallVector<size_t> Strides;
  for (auto [Index, Input, Given] : enumerate(Kernel.Inputs, Checker.Values.Inputs))
    if (Scales.contains(Input.Self.atom()) && !Bounds.contains(Input.Self.atom()) &&
        !(Given.Number && set_is_subset(symbolsOf(Given.Number), OfHost)))
      Strides.push_back(Index);
  return Strides;
}

/// The tests of loops that hold a barrier, and compare the thread's index with an input.
static SmallVector<const Guard *> findStridedLoopsWithBarriers(const AccessSummary &Kernel) {
  SmallVector<const Guard *> Tests;
  for (const Barrier &Call : Kernel.Barriers)
    forEachCondition(Call.When, nullptr, [&](const Guard &Clause) {
      if (Call.Scope == Barrier::Block && Clause.IsLoopTest &&
          mentions(Clause.Condition, Coordinate::ThreadIdx) &&
          Clause.Condition.findAtom([&](const Atom &Part) { return Kernel.inputOf(Part); }))
        Tests.push_back(&Clause);
    });
  return Tests;
}

static bool stridesOverGrid(const AccessSummary &Kernel, unsigned Axis) {
  return any_of(Kernel.Inductions, [&](const Induction &Loop) {
    return Loop.Step && mentions(Loop.Step, Kernel.Symbols.coordinate(Coordinate::GridDim, Axis));
  });
}

namespace {

/// The replays for one choice of the host's sizes.
class Rehearsal {
public:
  /// `Spread` sets the integers apart that the launch does not tell.
  Rehearsal(LaunchChecker &Checker, Assignment Sizes, int64_t Spread)
      : Checker(Checker), Concrete(Kernel, Values, std::move(Sizes), Checker.Budget) {
    chooseShape();
    for (auto [Index, Input, Given] : enumerate(Kernel.Inputs, Values.Inputs)) {
      std::optional<Int> Number = SomeThread(Concrete).valueOf(Input.Self);
      auto Place = static_cast<int64_t>(Index);
      Int Guess = Input.Ty->pointee() ? Int(Place + 256) << 44 : UsualSize * (1 + Spread * Place);
      bool IsFixed = Given.Target || (Number && Given.Number.constant());
      Launch.Inputs.push_back(
          {static_cast<int64_t>(Number.value_or(std::min(Guess, Input.Self.bounds().High))),
           !IsFixed});
    }
  }

  /// Makes each of the caller's strides so much larger than the last that no two rows meet.
  Rehearsal &withRowsApart() {
    Int Stride = 1;
    for (size_t Index : findCallersStrides(Checker)) {
      Stride = std::min<Int>(Stride * 65537, INT64_MAX);
      Launch.Inputs[Index].Number = static_cast<int64_t>(Stride);
    }
    return *this;
  }

  /// Of the first block and its neighbours, and the last if the grid is constant.
  std::vector<Sighting> replayFirstBlocks() {
    RaceFinder Races(Kernel, Memory);
    replay({0, 0, 0}, /*NeedsShared=*/true, /*NeedsGlobal=*/true, {&Races, &Barriers, &Unset});
    for (unsigned Axis = 0; Axis < 3 && !Kernel.MayOrderBlocks; ++Axis) {
      Triple Neighbour = {0, 0, 0};
      Neighbour[Axis] = 1;
      if (Launch.Grid[Axis] > 1)
        replay(Neighbour, /*NeedsShared=*/false, /*NeedsGlobal=*/true, {&Races});
    }
    if (all_of(Values.Grid, [](Term Size) { return Size && Size.constant(); }))
      replayLastBlock();
    return gather(Kernel.HasLocks ? std::vector<Sighting>() : std::move(Races.Found));
  }

  /// It is the one whose threads may not all have work.
  std::vector<Sighting> replayLastBlock() {
    Triple Last = {Launch.Grid[0] - 1, Launch.Grid[1] - 1, Launch.Grid[2] - 1};
    bool IsLikeFirst = none_of(Kernel.Branches, [](const Guard *Arm) {
      return mentions(Arm->Selector, Coordinate::BlockIdx);
    });
    if (Last != Triple{} && !IsLikeFirst && !Kernel.Barriers.empty())
      replay(Last, /*NeedsShared=*/true, /*NeedsGlobal=*/false, {&Barriers, &Unset});
    return gather({});
  }

  /// Finds the barriers that threads of the first block skip.
  std::vector<Sighting> replayBarriers() {
    replay({0, 0, 0}, /*NeedsShared=*/true, /*NeedsGlobal=*/false, {&Barriers});
    return Barriers.Found;
  }

  Int blockWidth() const { return Launch.Block[0]; }

  /// The host's symbols that decide where the accesses go, and in which threads.
  SymbolSet openSymbols(const Sighting &Seen) const {
    SymbolSet Open;
    for (const KernelAccess *Access : {Seen.Access, Seen.OtherAccess})
      if (Access)
        Open.insert_range(
            Checker.hostSymbols(Access->Offset, findLimiters(Access->Offset, Access->When).Own));
    return Open;
  }

  bool dependsOnOpenInputs(const Sighting &Seen) const {
    BlockValues Any(Kernel, Launch, {});
    return any_of(std::array{Seen.Access, Seen.OtherAccess}, [&](const KernelAccess *Access) {
      return Access && Any.mentionsOpenInput(Access->Offset);
    });
  }

  /// Whether the threads are in different rows of a block whose width is a guess, and only a test
  /// such as `threadIdx.y * blockDim.x + threadIdx.x < 32` may keep all rows but one away.
  bool restsOnGuessedWidth(const Sighting &Seen) const {
    Term Width = Values.Block[0];
    if (!Seen.Access || !Seen.OtherAccess || (Width && Width.constant()) ||
        mentions(Seen.Access->Offset, Kernel.Symbols.threadIdx(1)))
      return false;
    bool MayPickOneRow = false;
    forEachCondition(Seen.Access->When, nullptr, [&](const Guard &Clause) {
      MayPickOneRow |= mentions(Clause.Condition, Kernel.Symbols.threadIdx(1)) &&
                       mentions(Clause.Condition, Kernel.Symbols.blockDim(0));
    });
    return MayPickOneRow && Seen.Thread.Thread[1] != Seen.OtherThread.Thread[1];
  }

  /// `Open` has the host's symbols that matter, beyond those of the accesses.
  void report(const Sighting &Seen, bool MayBeCertain, SymbolSet Open = {}) {
    SomeThread First(Concrete);
    KernelFault Fault = Seen.Access ? Checker.faultAt(Seen.Kind, *Seen.Access, Concrete, First)
                                    : Checker.faultAt(Seen.Kind, Seen.Where, Concrete, First);
    Fault.Witness = Seen.Thread;
    Fault.OtherWitness = Seen.OtherThread;
    Fault.BlockShape = Launch.Block;
    Fault.Group = Seen.Group;
    Fault.Extent = Seen.Number;
    Fault.Index =
        Fault.Element && Fault.Element->Size ? Seen.Number / Int(Fault.Element->Size) : Seen.Number;
    Fault.OtherPlace = placeToShow(Seen.OtherWhere);
    if (const KernelAccess *Other = Seen.OtherAccess) {
      Fault.OtherWrites = Other->Writes;
      Fault.IsVolatile = Seen.Where.Step->IsVolatile && Seen.OtherWhere.Step->IsVolatile;
      Fault.IsUpdate = isUpdate(Kernel, *Seen.Access) && Other->Offset == Seen.Access->Offset &&
                       Other->Where.Step->Where.Line == Seen.Where.Step->Where.Line;
      if (Fault.IsDynamicShared && Other->Target != Seen.Access->Target)
        Fault.Overlaid = Other->Target->Name;
    }
    Open.insert_range(openSymbols(Seen));
    bool HasKnownGrid = Seen.Group != KernelFault::InGrid || Values.hasKnownGrid();
    Fault.IsCertain = MayBeCertain && Seen.IsSure && HasFixedBlock && HasKnownGrid &&
                      Checker.areInputs(Open) && !dependsOnOpenInputs(Seen) &&
                      !(Fault.IsVolatile && Seen.Group == KernelFault::InWarp);
    Checker.report(std::move(Fault), Open);
  }

  bool HasFixedBlock = true;

private:
  void chooseShape() {
    auto Reads = [&](Term Variable) { return is_contained(Kernel.Coordinates, Variable); };
    std::optional<Triple> Implied = findImpliedBlock(Kernel);
    bool IsCallersGrid = all_of(
        Values.Grid, [](Term Size) { return !Size || (Size.atom() && isVariable(*Size.atom())); });
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      Term Block = Values.Block[Axis], Grid = Values.Grid[Axis];
      // An open size on an axis that the kernel ignores is surely 1.
      bool IsFixed = Block && Block.constant();
      Launch.Block[Axis] = !IsFixed && !Reads(Kernel.Symbols.threadIdx(Axis)) ? 1
                           : Block                                            ? Concrete.Block[Axis]
                           : Implied                                          ? (*Implied)[Axis]
                                                                              : openSide(Kernel);
      HasFixedBlock &= IsFixed;
      bool MayBeSeveral = Reads(Kernel.Symbols.blockIdx(Axis)) || (Grid && Grid.constant());
      // Such a loop covers all rows with the one block that most callers leave on this axis.
      MayBeSeveral &= !(Axis > 0 && IsCallersGrid && stridesOverGrid(Kernel, Axis));
      Launch.Grid[Axis] = !MayBeSeveral ? 1 : Grid ? Concrete.Grid[Axis] : 2;
    }
  }

  void replay(Triple Block, bool NeedsShared, bool NeedsGlobal,
              ArrayRef<ReplayObserver *> Observers) {
    auto Matters = [&](const KernelAccess &Access) {
      std::optional<Regions::Placement> Place = Memory.find(*Access.Target);
      if (!Place)
        return false;
      // A write of any kind shows that a thread has gone on.
      return Memory.All[Place->Index].IsShared ? NeedsShared
             : NeedsGlobal                     ? Memory.All[Place->Index].IsWritten
                                               : Access.Writes;
    };
    bool IsPossible = Launch.Block[0] * Launch.Block[1] * Launch.Block[2] <= MaxThreads;
    if (IsPossible && (NeedsShared || any_of(Kernel.Accesses, Matters)))
      Checker.Budget.Unanswered += !replayBlock(Kernel, Launch, Block, Matters, Observers);
  }

  /// A skipped barrier explains races, and a race explains a read that comes too early.
  std::vector<Sighting> gather(std::vector<Sighting> Races) const {
    if (!Barriers.Found.empty())
      return Barriers.Found;
    return Races.empty() && HasFixedBlock && !Kernel.HasLocks ? Unset.Found : std::move(Races);
  }

  LaunchChecker &Checker;
  const AccessSummary &Kernel = Checker.Kernel;
  const LaunchValues &Values = Checker.Values;
  ConcreteLaunch Concrete;
  ReplayedLaunch Launch;
  Regions Memory{Kernel, Values, Concrete};
  BarrierWatcher Barriers;
  UnsetReadFinder Unset{Kernel, Memory};
};

} // namespace

void findFaultsByReplay(LaunchChecker &Checker) {
  Int Side = openSide(Checker.Kernel);
  std::optional<Assignment> Equal = Checker.Sizes.chooseForBlock(Side, /*AreEqual=*/true);
  if (!Equal)
    return;
  Rehearsal First(Checker, std::move(*Equal), 0);
  std::vector<Sighting> Found = First.replayFirstBlocks();
  erase_if(Found, [&](const Sighting &Seen) { return First.restsOnGuessedWidth(Seen); });

  // Two offsets may meet only because two inputs were given one value.
  if (any_of(Found, [&](const Sighting &Seen) { return First.dependsOnOpenInputs(Seen); })) {
    std::optional<Assignment> Unequal = Checker.Sizes.chooseForBlock(Side, /*AreEqual=*/false);
    std::vector<Sighting> Again =
        Unequal ? Rehearsal(Checker, std::move(*Unequal), 1).withRowsApart().replayFirstBlocks()
                : std::vector<Sighting>();
    erase_if(Found, [&](const Sighting &Seen) {
      return First.dependsOnOpenInputs(Seen) &&
             std::ranges::find(Again, Seen.Access, &Sighting::Access) == Again.end();
    });
  }
  // Threads that repeat each other's work race in global memory too, for the same cause.
  bool RepeatsWork = any_of(Checker.Faults, [](const KernelFault &Fault) {
    return Fault.Kind == KernelFault::RepeatedIndex || Fault.Kind == KernelFault::RepeatedBlocks;
  });
  for (const Sighting &Seen : Found)
    if (!RepeatsWork || !Seen.Access || Seen.Access->Target->isShared())
      First.report(Seen, /*MayBeCertain=*/true);

  // Only two passes of a loop of open length are replayed, and it is the last that splits a block.
  SmallVector<const Guard *> Tests = findStridedLoopsWithBarriers(Checker.Kernel);
  if (std::optional<Assignment> Short = Found.empty() && !Tests.empty()
                                            ? Checker.Sizes.chooseForPartialPass(First.blockWidth())
                                            : std::nullopt) {
    Rehearsal Partial(Checker, std::move(*Short), 0);
    Found = Partial.replayBarriers();
    for (const Sighting &Seen : Found)
      Partial.report(Seen, /*MayBeCertain=*/false,
                     Checker.hostSymbols(Tests.front()->Condition, Tests));
  }

  bool IsRoundedUp = any_of(Checker.Values.Grid, findRoundedQuotient);
  if (ConcreteLaunch *Ragged = Found.empty() && IsRoundedUp && First.HasFixedBlock
                                   ? Checker.launchFor(Scenario::Equal)
                                   : nullptr) {
    Rehearsal Last(Checker, Ragged->Sizes, 0);
    for (const Sighting &Seen : Last.replayLastBlock())
      Last.report(Seen, /*MayBeCertain=*/false);
  }
}

std::vector<KernelFault> findFaultsOfKernel(const AccessSummary &Kernel, Terms &Pool) {
  if (!Kernel.IsWhole)
    return {};
  PathArena Paths(Pool);
  LaunchValues Values{.Constraints = Paths.start(), .Case = Pool.constant(1)};
  Values.Inputs.resize(Kernel.Inputs.size());
  Scenarios Sizes(Values, Kernel.Inputs);
  LaunchChecker Checker(Kernel, Values, Sizes);
  // Whatever the launch, it has a first thread.
  findOverruns(Checker);
  if (findImpliedBlock(Kernel))
    findFaultsByReplay(Checker);
  return std::move(Checker.Faults);
}

} // namespace cudalint::analysis
