// Finds work that a kernel's own guard admits, and that no thread of the launch does.
//
// It asks what a thread just beyond the launch would touch. If the guard admits that thread, and no
// real one touches the same place, the work is left undone.
#include "analysis/launch/LaunchChecker.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <set>

using namespace llvm;

namespace cudalint::analysis {

using ir::Coordinate;
using Reading = ConcreteLaunch::Reading;

namespace {

/// An access to global memory under `index < bound`, where the index is the thread's place along
/// one axis and the bound is the same for all.
struct BoundedAccess {
  const KernelAccess *Access;
  const Guard *Clause;
  unsigned Axis;
};

class UndoneWorkSearch {
public:
  UndoneWorkSearch(LaunchChecker &Checker, BoundedAccess Work, ArrayRef<BoundedAccess> All)
      : Checker(Checker), All(All), Access(*Work.Access), Clause(*Work.Clause), Axis(Work.Axis) {}

  std::optional<KernelFault> tryLaunch(ConcreteLaunch &Launch) const {
    if (mentions(Test.Left, Block) && mentions(Access.Offset, Block))
      if (auto Fault = tryBeyond(Launch, SomeThread(Launch).pin(Block, Launch.Grid[Axis]),
                                 strides() ? KernelFault::WideStride : KernelFault::ShortGrid))
        return Fault;
    if (!mentions(Test.Left, Thread) || !mentions(Access.Offset, Thread))
      return std::nullopt;
    if (auto Fault =
            tryBeyond(Launch, SomeThread(Launch).pin(Block, 0).pin(Thread, Launch.Block[Axis]),
                      strides() ? KernelFault::WideStride : KernelFault::NarrowBlock))
      return Fault;
    return strides() ? std::nullopt : tryTail(Launch);
  }

  /// The index is that of a loop whose step is made of the launch's shape.
  bool strides() const {
    return Clause.IsLoopTest && any_of(Checker.Kernel.Inductions, [&](const Induction &Loop) {
             return Loop.Step && mentions(Test.Left, Loop.Counter) &&
                    (mentions(Loop.Step, Coordinate::GridDim) ||
                     mentions(Loop.Step, Coordinate::BlockDim));
           });
  }

  /// As in `i += gridDim.x * blockDim.x * deviceCount`.
  bool sharesWithOtherGrids() const {
    return any_of(Checker.Kernel.Inductions, [&](const Induction &Loop) {
      return Loop.Step && mentions(Test.Left, Loop.Counter) &&
             hasAny(sourcesOf(Loop.Step), Sources::Arguments);
    });
  }

private:
  /// Then it is the bound that is too large, and the grid that keeps the kernel inside.
  bool isBeyondBuffer(ConcreteLaunch &Launch, Int Offset) const {
    LaunchValues::Input Given = Checker.given(*Access.Target);
    std::optional<Int> Start = Launch.valueOf(Given.Number), Size = Launch.valueOf(Given.Bytes);
    bool IsRelated = symbolsOf(Given.Bytes).empty() == Checker.hostSymbols(Test.Right).empty();
    return Start && Size && IsRelated && *Start + Offset >= *Size;
  }

  /// Whether this bound just fits another axis of the grid, and that axis's bound just fits this
  /// one.
  bool areAxesSwapped(ConcreteLaunch &Launch, Int Bound) const {
    auto Fits = [&](Int Count, unsigned Along) {
      return (Count + Launch.Block[Along] - 1) / Launch.Block[Along] == Launch.Grid[Along];
    };
    return any_of(All, [&](const BoundedAccess &Other) {
      std::optional<Int> OtherBound = SomeThread(Launch).valueOf(Other.Clause->Test.Right);
      return Other.Axis != Axis &&
             mentions(Other.Clause->Test.Left, Checker.Symbols.blockIdx(Other.Axis)) &&
             OtherBound && Fits(Bound, Other.Axis) && Fits(*OtherBound, Axis) && !Fits(Bound, Axis);
    });
  }

  /// Whether some thread has this index. That is easier to answer than who touches its element.
  bool isGivenOut(ConcreteLaunch &Launch, Int Index) const {
    auto HasIndex = [&](SomeThread &Candidate) {
      return SmallVector<Term, 2>{isZero(Candidate(Test.Left) - Index)};
    };
    return Launch.findThread(SomeThread(Launch), &Clause, Test.Left, Reading::Possibly, HasIndex)
        .has_value();
  }

  bool isTouched(ConcreteLaunch &Launch, Int Offset, KernelFault::Kinds Kind) const {
    // In `data[i] += data[i + blockDim.x]`, each thread takes care of two elements.
    bool AnyUseCounts =
        Kind == KernelFault::NarrowBlock && mentions(Access.Offset, Coordinate::BlockDim);
    return any_of(Checker.Kernel.Accesses, [&](const KernelAccess &Other) {
      if (Other.Target != Access.Target || (Other.Writes != Access.Writes && !AnyUseCounts))
        return false;
      unsigned Unanswered = Checker.Budget.Unanswered;
      bool Touches =
          Launch
              .findThread(SomeThread(Launch), Other.When, Other.Offset, Reading::Possibly,
                          [&](SomeThread &Candidate) {
                            Term Into = Launch.constant(Offset) - Candidate(Other.Offset);
                            return SmallVector<Term, 2>{isAtMost(Launch.constant(0), Into),
                                                        isLess(Into, Launch.constant(Other.Bytes))};
                          })
              .has_value();
      return Touches || Checker.Budget.Unanswered > Unanswered;
    });
  }

  std::optional<KernelFault> faultIfUntouched(ConcreteLaunch &Launch, SomeThread &Missing,
                                              KernelFault::Kinds Kind) const {
    std::optional<Int> Offset = Missing.valueOf(Access.Offset);
    std::optional<Int> Index = Missing.valueOf(Test.Left), Bound = Missing.valueOf(Test.Right);
    if (!Offset || !Index || !Bound || !Launch.keepsToWidths(Missing, Access))
      return std::nullopt;
    if (Kind == KernelFault::WideStride && isGivenOut(Launch, *Index))
      return std::nullopt;
    if (!(Kind == KernelFault::ShortGrid && areAxesSwapped(Launch, *Bound)) &&
        (isBeyondBuffer(Launch, *Offset) || isTouched(Launch, *Offset, Kind)))
      return std::nullopt;
    KernelFault Fault = Checker.faultAt(Kind, Access, Launch, Missing);
    Fault.Index = *Index;
    Fault.Extent = *Bound;
    Fault.Axis = Axis;
    Fault.Test = Clause.Branch;
    if (const KernelInput *Input =
            Test.Right.atom() ? Checker.Kernel.inputOf(*Test.Right.atom()) : nullptr) {
      Fault.Bound = Input->Name;
      Fault.BoundParameter = Input->Parameter;
      Fault.NeedsRoundedGrid = Kind == KernelFault::ShortGrid && Test.IsStrict &&
                               Test.Left == Checker.Kernel.PlaceInGrid &&
                               Checker.Kernel.Kernel.Code.Params[Input->Parameter].Ty->isScalar();
    }
    return Fault;
  }

  std::optional<KernelFault> tryBeyond(ConcreteLaunch &Launch, SomeThread Beyond,
                                       KernelFault::Kinds Kind) const {
    // The first of a block's threads is the likeliest to be admitted.
    if (Kind != KernelFault::NarrowBlock && !SomeThread(Beyond)(Thread).constant())
      Beyond.pin(Thread, 0);
    if (!isExact(SomeThread(Beyond)(Clause.Condition)))
      return std::nullopt;
    std::optional<SomeThread> Missing = Launch.findThread(
        Beyond, Access.When, Access.Offset, Reading::Possibly,
        [&](SomeThread &Candidate) { return SmallVector<Term, 2>{Candidate(Clause.Condition)}; });
    return Missing ? faultIfUntouched(Launch, *Missing, Kind) : std::nullopt;
  }

  /// `if (x + 3 < n)`, where each thread has four elements, turns away the one that has the last
  /// few.
  std::optional<KernelFault> tryTail(ConcreteLaunch &Launch) const {
    auto IndexOf = [&](Int Place) {
      return SomeThread(Launch)
          .pin(Block, Place / Launch.Block[Axis])
          .pin(Thread, Place % Launch.Block[Axis]);
    };
    std::optional<Int> First = IndexOf(0).valueOf(Test.Left),
                       Second = IndexOf(1).valueOf(Test.Left);
    std::optional<Int> Bound = IndexOf(0).valueOf(Test.Right);
    bool HasTestForTail = any_of(Checker.Kernel.Branches, [&](const Guard *Arm) {
      return Arm->Test && Arm->Test.Right == Test.Right && Arm->Test.Left != Test.Left &&
             mentions(Arm->Test.Left, Thread);
    });
    if (!First || !Second || !Bound || HasTestForTail)
      return std::nullopt;
    Int Share = *Second - *First;
    if (Share < 2 || *First != Share - Test.IsStrict || *Bound % Share == 0 ||
        *Bound / Share >= Launch.Grid[Axis] * Launch.Block[Axis])
      return std::nullopt;
    SomeThread Last = IndexOf(*Bound / Share);
    if (Last.valueOf(Test.Left) != *Bound / Share * Share + *First)
      return std::nullopt;
    std::optional<KernelFault> Fault = faultIfUntouched(Launch, Last, KernelFault::DroppedTail);
    if (Fault)
      Fault->Index = *Bound / Share * Share;
    return Fault;
  }

  LaunchChecker &Checker;
  ArrayRef<BoundedAccess> All;
  const KernelAccess &Access;
  const Guard &Clause;
  const Comparison &Test = Clause.Test;
  unsigned Axis;
  Term Block = Checker.Symbols.blockIdx(Axis), Thread = Checker.Symbols.threadIdx(Axis);
};

} // namespace

static bool boundsWork(const LaunchChecker &Checker, const Comparison &Test, unsigned Axis) {
  if (!Test || !isExact(Test.Left) || !isExact(Test.Right) ||
      hasAny(sourcesOf(Test.Right),
             Sources::Thread | Sources::Block | Sources::Pass | Sources::Other))
    return false;
  // A start that the host passes shows that the work is split over launches.
  bool HasStart = any_of(Test.Left->Parts, [](const Monomial &Part) {
    Term Summand = Part.Variable->Self;
    return (hasAny(sourcesOf(Summand), Sources::Arguments) && !variesInLaunch(Summand)) ||
           Part.Coefficient < 0 || Part.Variable->isOperation();
  });
  // `threadIdx.x < 32` picks threads, and says nothing of how much work there is.
  bool IsOfWork = mentions(Test.Left, Checker.Symbols.blockIdx(Axis)) ||
                  (mentions(Test.Left, Checker.Symbols.threadIdx(Axis)) && !Test.Right.constant());
  // A test of a whole row-major offset keeps it inside the buffer, and bounds no one axis.
  bool IsOffset = any_of(seq(3U), [&](unsigned Other) {
    return Other != Axis && mentions(Test.Left, Checker.Symbols.blockIdx(Other)) &&
           mentions(Test.Left, Checker.Symbols.blockIdx(Axis)) &&
           hasAny(sourcesOf(Test.Left), Sources::Arguments);
  });
  return IsOfWork && !HasStart && !IsOffset;
}

/// A kernel's reads may have a looser guard than its writes, as for the halo of a tile.
static SmallVector<BoundedAccess> findBoundedAccesses(const LaunchChecker &Checker) {
  SmallVector<BoundedAccess> Found;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    for (bool Writes : {true, false}) {
      std::set<const Guard *> Seen;
      for (const KernelAccess &Access : Checker.Kernel.Accesses) {
        bool IsPlaced = mentions(Access.Offset, Checker.Symbols.blockIdx(Axis)) ||
                        mentions(Access.Offset, Checker.Symbols.threadIdx(Axis));
        if (Access.Writes != Writes || Access.Target->Kind != Buffer::Argument ||
            Access.Target->IsLost || !IsPlaced || !isExact(Access.Offset))
          continue;
        forEachClause(Access.When, nullptr, [&](const Guard &Clause) {
          if (boundsWork(Checker, Clause.Test, Axis) && Seen.insert(&Clause).second)
            Found.push_back({&Access, &Clause, Axis});
        });
      }
      if (!Seen.empty())
        break;
    }
  return Found;
}

/// Whether the launch's shape was made from the bound, or by mistake from that of another axis.
static bool isShapeMadeFor(const LaunchChecker &Checker, const BoundedAccess &Work,
                           ArrayRef<BoundedAccess> All) {
  SymbolSet OfBound = Checker.hostSymbols(Work.Clause->Test.Right);
  SymbolSet OfGrid = symbolsOf(Checker.Values.Grid[Work.Axis]);
  SymbolSet OfBlock = symbolsOf(Checker.Values.Block[Work.Axis]);
  // The block may be cut down to the work, as in `min(n, 256)`.
  OfGrid.remove_if(
      [&](const Atom *Symbol) { return OfBlock.contains(Symbol) && !OfBound.contains(Symbol); });
  auto IsSame = [](const SymbolSet &A, const SymbolSet &B) {
    return A.size() == B.size() &&
           all_of(A, [&](const Atom *Symbol) { return B.contains(Symbol); });
  };
  if (IsSame(OfBound, OfGrid))
    return OfBlock.empty() || !OfGrid.empty();
  return !OfBound.empty() && !OfGrid.empty() && any_of(All, [&](const BoundedAccess &Other) {
    return Other.Axis != Work.Axis &&
           !mentions(Other.Clause->Test.Left, Checker.Symbols.blockIdx(Work.Axis)) &&
           IsSame(OfGrid, Checker.hostSymbols(Other.Clause->Test.Right));
  });
}

void findUndoneWork(LaunchChecker &Checker) {
  if (!Checker.Values.hasKnownShape())
    return;
  SmallVector<BoundedAccess> All = findBoundedAccesses(Checker);
  for (const BoundedAccess &Work : All) {
    UndoneWorkSearch Search(Checker, Work, All);
    if (Search.strides() ? Search.sharesWithOtherGrids() : !isShapeMadeFor(Checker, Work, All))
      continue;
    SymbolSet Open = Checker.hostSymbols(Work.Access->Offset, Work.Clause);
    SmallVector<const ConcreteLaunch *> Tried;
    using enum Scenario;
    for (Scenario Kind : {Equal, Rising, Falling, Vast}) {
      ConcreteLaunch *Launch = Checker.launchFor(Kind);
      bool IsOfInterest = Kind == Equal || Open.size() > (Kind == Vast ? 0 : 1);
      if (!Launch || !IsOfInterest || is_contained(Tried, Launch))
        continue;
      Tried.push_back(Launch);
      if (std::optional<KernelFault> Fault = Search.tryLaunch(*Launch))
        return Checker.report(std::move(*Fault),
                              Checker.hostSymbols(Work.Clause->Test.Left, Work.Clause));
    }
  }
}

} // namespace cudalint::analysis
