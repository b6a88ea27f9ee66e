// Finds the ways of dividing work that do not suit the launch: grid-stride loops that repeat an
// index or end early, blocks that all do the same, and halving under an odd block.
#include "analysis/launch/LaunchChecker.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>

using namespace llvm;

namespace cudalint::analysis {

using ir::Coordinate;
using Reading = ConcreteLaunch::Reading;

/// The first access to global memory that moves with the loop, or null.
static const KernelAccess *workOf(const AccessSummary &Kernel, const Induction &Loop) {
  auto Access = find_if(Kernel.Accesses, [&](const KernelAccess &Candidate) {
    return Candidate.Target->Kind == Buffer::Argument && isExact(Candidate.Offset) &&
           mentions(Candidate.Offset, Loop.Counter);
  });
  return Access == Kernel.Accesses.end() ? nullptr : &*Access;
}

/// Whether the loop is meant to give each index to one thread of the grid.
static bool isGridStride(const AccessSummary &Kernel, const Induction &Loop) {
  if (!Loop.Step || !isExact(Loop.Current) || Loop.Start->HasAddress ||
      !mentions(Loop.Start, Coordinate::BlockIdx) || !mentions(Loop.Start, Coordinate::ThreadIdx) ||
      Loop.Start.findAtom([](const Atom &Part) { return Part.isOperation(); }))
    return false;
  bool StartsAtPlaceInGrid =
      Loop.Start->Parts.size() == 2 && any_of(Loop.Start->Parts, [&](const Monomial &Part) {
        return equal(Part.Variable->Factors, std::array{Kernel.Symbols.blockIdx(0).atom(),
                                                        Kernel.Symbols.blockDim(0).atom()});
      });
  return mentions(Loop.Step, Coordinate::GridDim) ||
         (StartsAtPlaceInGrid && Loop.Step == Kernel.Symbols.blockDim(0));
}

static std::optional<KernelFault> tryStrideLoop(LaunchChecker &Checker, const Induction &Loop,
                                                const KernelAccess &Work, ConcreteLaunch &Launch) {
  // The usual loop needs no solver: a block's threads are consecutive, and so are its blocks.
  SmallVector<std::pair<Int, Int>> Digits;
  SmallVector<Term> Coordinates;
  for (const Atom *Variable : findLimiters(Loop.Start, nullptr).Variables) {
    const KernelSymbol &Symbol = *symbolOf(*Variable);
    if (Symbol.Kind != KernelSymbol::Coordinate)
      continue;
    Coordinates.push_back(Variable->Self);
    Digits.emplace_back(
        SomeThread(Launch).pin(Variable->Self, 1).valueOf(Loop.Start).value_or(0) -
            SomeThread(Launch).valueOf(Loop.Start).value_or(0),
        (Symbol.Variable == Coordinate::BlockIdx ? Launch.Grid : Launch.Block)[Symbol.Index]);
  }
  sort(Digits);
  Int Span = 1;
  bool AreDistinct = true;
  for (auto [Weight, Count] : Digits) {
    AreDistinct &= Count == 1 || Weight >= Span;
    Span += Weight * (Count - 1);
  }
  AreDistinct &= SomeThread(Launch).valueOf(Loop.Step).value_or(0) >= Span;

  if (auto Threads = AreDistinct ? std::nullopt
                                 : Launch.findTwoThreads(Work.When, Coordinates,
                                                         {Loop.Current, Work.Offset})) {
    KernelFault Fault =
        Checker.faultAt(KernelFault::RepeatedIndex, Loop.Where, Launch, Threads->first);
    Fault.OtherWitness = Threads->second.position();
    Fault.Index = Threads->first.valueOf(Loop.Current).value_or(0);
    return Fault;
  }
  std::optional<SomeThread> Thread =
      Loop.EarlyReturn ? Launch.findThread(SomeThread(Launch).pin(Loop.Counter, 1), Work.When,
                                           Loop.Current, Reading::Possibly, noGoal)
                       : std::nullopt;
  if (!Thread)
    return std::nullopt;
  KernelFault Fault =
      Checker.faultAt(KernelFault::EarlyReturn, {Loop.EarlyReturn, Loop.Where.In}, Launch, *Thread);
  Fault.Index = Thread->valueOf(Loop.Current).value_or(0);
  return Fault;
}

static bool checkStrideLoop(LaunchChecker &Checker, const Induction &Loop) {
  const KernelAccess *Work =
      isGridStride(Checker.Kernel, Loop) ? workOf(Checker.Kernel, Loop) : nullptr;
  if (!Work)
    return false;
  SymbolSet Open = Checker.hostSymbols(Loop.Current, findLimiters(Loop.Current, Work->When).Own);
  for (Scenario Kind : {Scenario::Equal, Scenario::Vast}) {
    ConcreteLaunch *Launch = Checker.launchFor(Kind);
    if (auto Fault = Launch ? tryStrideLoop(Checker, Loop, *Work, *Launch) : std::nullopt) {
      Checker.report(std::move(*Fault), Open);
      return true;
    }
    if (Open.empty())
      break;
  }
  return false;
}

/// The read of `sums[threadIdx.x + gap]`, if no other read could take in what halving leaves out.
static const KernelAccess *findPartnerRead(const AccessSummary &Kernel, const Induction &Loop) {
  auto IsPartner = [&](const KernelAccess &Access) {
    return Access.Reads && Access.Target->isShared() &&
           mentions(Access.Offset, Coordinate::ThreadIdx) &&
           any_of(Access.Offset->Parts, [&](const Monomial &Part) {
             return Part.Variable == Loop.Current.atom() && Part.Coefficient > 0;
           });
  };
  auto Partner = find_if(Kernel.Accesses, IsPartner);
  if (Partner == Kernel.Accesses.end())
    return nullptr;
  bool HasOtherRead = any_of(Kernel.Accesses, [&](const KernelAccess &Access) {
    bool IsOwnOrFirst = isExact(Access.Offset) &&
                        !hasAny(sourcesOf(Access.Offset), Sources::Pass) &&
                        (Access.Offset.is(0) || mentions(Access.Offset, Coordinate::ThreadIdx));
    return Access.Target == Partner->Target && Access.Reads && !IsPartner(Access) && !IsOwnOrFirst;
  });
  return HasOtherRead ? nullptr : &*Partner;
}

static bool checkHalvingLoop(LaunchChecker &Checker, const Induction &Loop) {
  const Atom *Gap = Loop.Step ? nullptr : Loop.Current.atom();
  if (!Gap || Gap->Kind != Atom::ShiftRight || Gap->Args[1] != Loop.Counter ||
      !Checker.hostSymbols(Loop.Start).empty())
    return false;
  const KernelAccess *Partner = findPartnerRead(Checker.Kernel, Loop);
  ConcreteLaunch *Launch = Partner ? Checker.launchFor(Scenario::Equal) : nullptr;
  if (!Launch)
    return false;
  Int Pass = 1;
  for (Int Width = SomeThread(*Launch).valueOf(Loop.Start).value_or(0); Width > 1;
       Width /= 2, ++Pass) {
    if (Width % 2 == 0)
      continue;
    std::optional<SomeThread> Thread =
        Launch->findThread(SomeThread(*Launch).pin(Loop.Counter, Pass), Partner->When, Loop.Start,
                           Reading::Surely, noGoal);
    if (!Thread)
      return false;
    KernelFault Fault = Checker.faultAt(KernelFault::OddHalving, Loop.Where, *Launch, *Thread);
    Fault.BufferName = Partner->Target->Name;
    Fault.Index = Width - 1;
    Fault.Extent = Width;
    Checker.report(std::move(Fault), {});
    return true;
  }
  return false;
}

static bool checkMask(LaunchChecker &Checker, const KernelAccess &Access, unsigned Axis) {
  Term Size = Checker.Values.Block[Axis];
  if (!Size.constant() || std::has_single_bit(static_cast<uint64_t>(Size->Constant)))
    return false;
  auto IsMask = [&](Term Operand) {
    return Operand->Constant == -1 &&
           equal(Operand->Parts, std::array{Monomial{1, Checker.Symbols.blockDim(Axis).atom()}});
  };
  if (!Access.Offset.findAtom([&](const Atom &Part) {
        return Part.Kind == Atom::BitAnd && (IsMask(Part.Args[0]) || IsMask(Part.Args[1]));
      }))
    return false;
  ConcreteLaunch *Launch = Checker.launchFor(Scenario::Equal);
  auto Thread = Launch ? Launch->findThread(Access.When, Access.Offset, noGoal) : std::nullopt;
  if (!Thread)
    return false;
  KernelFault Fault = Checker.faultAt(KernelFault::MaskOfOddBlock, Access, *Launch, *Thread);
  Fault.Extent = Size->Constant;
  Checker.report(std::move(Fault), {});
  return true;
}

/// If a kernel updates memory in place and cannot tell its blocks apart, each does so again.
static void checkRepeatedBlocks(LaunchChecker &Checker) {
  const AccessSummary &Kernel = Checker.Kernel;
  if (Kernel.HasOpaqueCode || Kernel.HasUnknownCall || Checker.Values.Grid[0].is(1) ||
      any_of(Kernel.Coordinates, [](Term Read) { return mentions(Read, Coordinate::BlockIdx); }))
    return;
  for (const KernelAccess &Write : Kernel.Accesses) {
    bool UpdatesInPlace =
        Write.Writes && !Write.IsAtomic && Write.Target->Kind == Buffer::Argument &&
        isExact(Write.Offset) && mentions(Write.Offset, Coordinate::ThreadIdx) &&
        any_of(ArrayRef(Kernel.Accesses.data(), &Write), [&](const KernelAccess &Read) {
          return Read.Reads && Read.Target == Write.Target && Read.Offset == Write.Offset;
        });
    // A grid that is passed in as it is may well be one block.
    bool IsBareInput = Checker.Values.Grid[0].atom() &&
                       none_of(Checker.Values.Inputs,
                               [&](const LaunchValues::Input &Given) {
                                 return Given.Number == Checker.Values.Grid[0];
                               }) &&
                       !Checker.Values.Grid[0].atom()->isOperation();
    ConcreteLaunch *Launch =
        UpdatesInPlace && !IsBareInput ? Checker.launchFor(Scenario::Equal) : nullptr;
    if (!Launch || Launch->Grid[0] == 1)
      continue;
    if (auto Thread = Launch->findThread(Write.When, Write.Offset, noGoal))
      return Checker.report(Checker.faultAt(KernelFault::RepeatedBlocks, Write, *Launch, *Thread),
                            symbolsOf(Checker.Values.Grid[0]));
  }
}

void findFaultyLoops(LaunchChecker &Checker) {
  if (!Checker.Values.hasKnownShape())
    return;
  for (const Induction &Loop : Checker.Kernel.Inductions)
    if (checkStrideLoop(Checker, Loop) || checkHalvingLoop(Checker, Loop))
      return;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    for (const KernelAccess &Access : Checker.Kernel.Accesses)
      if (checkMask(Checker, Access, Axis))
        return;
  checkRepeatedBlocks(Checker);
}

} // namespace cudalint::analysis
