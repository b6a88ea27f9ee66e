// Where a buffer's size is not known, finds the guards that are wrong on the kernel's own evidence.
#include "analysis/launch/LaunchChecker.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

/// Whether the index counts the threads along one axis of the whole grid, from 0.
static bool isPlaceInGrid(const KernelSymbols &Symbols, Term Index, unsigned Axis) {
  const Atom *Thread = Symbols.threadIdx(Axis).atom(), *Block = Symbols.blockIdx(Axis).atom();
  return Index->Constant == 0 && is_contained(Index->Parts, Monomial{1, Thread}) &&
         any_of(
             Index->Parts,
             [&](const Monomial &Part) { return is_contained(Part.Variable->Factors, Block); }) &&
         all_of(Index->Parts, [](const Monomial &Part) { return Part.Coefficient > 0; }) &&
         !hasAny(sourcesOf(Index), Sources::Arguments);
}

void suggestGuard(const LaunchChecker &Checker, const KernelAccess &Access, Term Count,
                  KernelFault &Fault) {
  const AccessSummary &Kernel = Checker.Kernel;
  // A thread that returns would leave the others waiting.
  if (!Count || Kernel.HasBarrier || !Kernel.PlaceInGrid ||
      Access.Offset->Parts.size() != Kernel.PlaceInGrid->Parts.size() ||
      !mentions(Access.Offset, Checker.Symbols.blockIdx(0)) || Access.Offset->Constant != 0)
    return;
  for (auto [Input, Given] : zip(Kernel.Inputs, Checker.Values.Inputs))
    if (Input.Ty->Kind == ir::Type::Integer && Given.Number == Count) {
      Fault.Bound = Input.Name;
      Fault.IndexLocal = Kernel.PlaceLocal;
      return;
    }
}

static bool hasUnknownExtent(const LaunchChecker &Checker, const KernelAccess &Access,
                             unsigned Axis) {
  LaunchValues::Input Given = Checker.given(*Access.Target);
  bool IsNull = !Given.Target && Given.Number;
  // A size that has nothing in common with the grid tells no more than none.
  SymbolSet OfBuffer = symbolsOf(Given.Bytes), OfGrid = symbolsOf(Checker.Values.Grid[Axis]);
  auto AreApart = [&] {
    return none_of(OfGrid, [&](const Atom *Size) { return OfBuffer.contains(Size); });
  };
  bool IsUnrelated = !Given.Bytes;
  if (!OfBuffer.empty() && !OfGrid.empty() && AreApart()) {
    Checker.Sizes.addRelated(OfBuffer);
    IsUnrelated = AreApart();
  }
  return Access.Target->Kind == Buffer::Argument && IsUnrelated && !IsNull &&
         isExact(Access.Offset);
}

/// Whether the kernel or its launch shows that `i <= n` is meant, as for the `n + 1` edges of `n`
/// cells, or for indices from 1.
static bool isInclusiveByDesign(LaunchChecker &Checker, const KernelAccess &Access,
                                const Guard &Clause, const LaunchValues::Input &Given,
                                unsigned Axis) {
  const Comparison &Test = Clause.Test;
  bool IsLastIndex = Given.Number && !Given.Number.constant() && Given.Number->Constant < 0;
  bool IsTestedAgain = any_of(Checker.Kernel.Branches, [&](const Guard *Arm) {
    return Arm->Branch != Clause.Branch && mentions(Arm->Selector, Test.Right) &&
           mentions(Arm->Selector, Checker.Symbols.blockIdx(Axis));
  });
  ConcreteLaunch *Launch = Checker.launchFor(Scenario::PowerOfTwo);
  if (IsLastIndex || IsTestedAgain || Access.Offset->Constant < 0 || !Launch)
    return true;
  bool HasStrideOfOneMore = any_of(Access.Offset->Parts, [&](const Monomial &Part) {
    return is_contained(Part.Variable->Factors, Test.Right.atom()) &&
           any_of(Access.Offset->Parts, [&](const Monomial &Other) {
             return Other.Coefficient == Part.Coefficient &&
                    Other.Variable->Factors.size() + 1 == Part.Variable->Factors.size() &&
                    all_of(Other.Variable->Factors, [&](const Atom *Factor) {
                      return is_contained(Part.Variable->Factors, Factor);
                    });
           });
  });
  auto Admits = [&](Int Index) {
    return Launch->findThread(Access.When, Test.Left, [&](SomeThread &Thread) {
      return SmallVector<Term, 2>{isZero(Thread(Test.Left) - Index)};
    });
  };
  // A grid that is made for `n` has no thread `n` where the block divides `n`.
  std::optional<Int> Count = Launch->valueOf(Given.Number);
  bool IsGridOfCount = Checker.Values.Grid[Axis] && Count && *Count % Launch->Block[Axis] == 0 &&
                       any_of(symbolsOf(Given.Number), [&](const Atom *Symbol) {
                         return mentions(Checker.Values.Grid[Axis], Symbol->Self);
                       });
  return HasStrideOfOneMore || !Admits(0) ||
         (IsGridOfCount && !hasAny(sourcesOf(Test.Left), Sources::Pass) && Admits(*Count));
}

static bool findAdmittedEnd(LaunchChecker &Checker, const KernelAccess &Access, unsigned Axis) {
  for (const Guard *Clause = Access.When; Clause; Clause = Clause->Before) {
    const Comparison &Test = Clause->Test;
    const KernelInput *Bound =
        Test && Test.Right.atom() ? Checker.Kernel.inputOf(*Test.Right.atom()) : nullptr;
    if (!Bound || Test.IsStrict || !isPlaceInGrid(Checker.Symbols, Test.Left, Axis))
      continue;
    const LaunchValues::Input &Given = Checker.Values.Inputs[Bound - Checker.Kernel.Inputs.data()];
    ConcreteLaunch *Launch = Checker.launchFor(Scenario::Equal);
    if (!Launch || isInclusiveByDesign(Checker, Access, *Clause, Given, Axis))
      continue;
    std::optional<SomeThread> Thread =
        Launch->findThread(Access.When, Test.Left, [&](SomeThread &Candidate) {
          return SmallVector<Term, 2>{isZero(Candidate(Test.Left) - Candidate(Test.Right))};
        });
    if (!Thread)
      continue;
    KernelFault Fault = Checker.faultAt(KernelFault::GuardAdmitsEnd, Access, *Launch, *Thread);
    Fault.Bound = Bound->Name;
    Fault.Index = Thread->valueOf(Test.Left).value_or(0);
    Fault.Test = Clause->Branch;
    Checker.report(std::move(Fault), symbolsOf(Given.Number));
    return true;
  }
  return false;
}

/// Whether the test is of another buffer's index, which an argument scales: `row * step - pad <
/// height`.
static bool testsScaledIndex(const Guard &Arm, Term Variable) {
  return Arm.Test && any_of(concat<const Monomial>(Arm.Test.Left->Parts, Arm.Test.Right->Parts),
                            [&](const Monomial &Part) {
                              Term Summand = Part.Variable->Self;
                              return mentions(Summand, Variable) &&
                                     hasAny(sourcesOf(Summand), Sources::Arguments);
                            });
}

/// Whether a branch, a minimum or a remainder anywhere in the kernel may limit the variable for the
/// access.
static bool isLimited(const AccessSummary &Kernel, const KernelAccess &Store, Term Variable) {
  bool IsGuarded = false;
  forEachCondition(Store.When, nullptr,
                   [&](const Guard &Clause) { IsGuarded |= mentions(Clause.Condition, Variable); });
  auto Clamps = [&](const Atom &Part) {
    return (Part.Kind == Atom::Min || Part.Kind == Atom::BitAnd || Part.Kind == Atom::Choice) &&
           mentions(Part.Self, Variable);
  };
  return IsGuarded ||
         any_of(Kernel.Branches,
                [&](const Guard *Arm) {
                  return (mentions(Arm->Selector, Variable) && !testsScaledIndex(*Arm, Variable)) ||
                         (!isExact(Arm->Selector) && Arm->Test &&
                          hasAny(sourcesOf(Arm->Selector), Sources::Block));
                }) ||
         any_of(Kernel.Accesses,
                [&](const KernelAccess &Access) { return Access.Offset.findAtom(Clamps); });
}

static bool findUnguardedStore(LaunchChecker &Checker, const KernelAccess &Access, unsigned Axis) {
  Term Block = Checker.Symbols.blockIdx(Axis), Thread = Checker.Symbols.threadIdx(Axis);
  const Atom *Quotient = findRoundedQuotient(Checker.Values.Grid[Axis]);
  bool GrowsWithBlock = any_of(Access.Offset->Parts, [&](const Monomial &Part) {
    return any_of(Part.Variable->Factors, [&](const Atom *Factor) {
      return Factor->Kind != Atom::Rem && mentions(Factor->Self, Block);
    });
  });
  if (!Access.Writes || !Quotient || !GrowsWithBlock || !mentions(Access.Offset, Thread) ||
      isLimited(Checker.Kernel, Access, Block))
    return false;
  // A kernel that is told the rounded size has memory of that size.
  if (any_of(Checker.Values.Inputs, [&](const LaunchValues::Input &Given) {
        return Given.Number && mentions(Given.Number, Quotient->Self);
      }))
    return false;

  ConcreteLaunch *Launch = Checker.launchFor(Scenario::Equal);
  std::optional<Int> Dividend = Launch ? Launch->valueOf(Quotient->Args[0]) : std::nullopt;
  std::optional<Int> Divisor = Launch ? Launch->valueOf(Quotient->Args[1]) : std::nullopt;
  if (Divisor && Quotient->Kind == Atom::ShiftRight)
    Divisor = Int(1) << std::clamp<Int>(*Divisor, 0, 62);
  if (!Dividend || !Divisor || *Divisor < 2)
    return false;
  // The host has made sure that the block divides the size.
  bool DividesSizeItself = Quotient->Args[0]->Constant == 0;
  if (*Dividend % *Divisor == (DividesSizeItself ? 0 : *Divisor - 1))
    return false;
  std::optional<SomeThread> Last = Launch->findThread(
      SomeThread(*Launch).pin(Block, Launch->Grid[Axis] - 1).pin(Thread, Launch->Block[Axis] - 1),
      Access.When, Access.Offset, ConcreteLaunch::Reading::Surely, noGoal);
  if (!Last)
    return false;
  KernelFault Fault = Checker.faultAt(KernelFault::Unguarded, Access, *Launch, *Last);
  Fault.Axis = Axis;
  suggestGuard(Checker, Access, Quotient->Args[0] - Quotient->Args[0]->Constant, Fault);
  Checker.report(std::move(Fault), symbolsOf(Quotient->Args[0]));
  return true;
}

void findSlipsInGuards(LaunchChecker &Checker) {
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const Guard *Tried = nullptr;
    for (const KernelAccess &Access : Checker.Kernel.Accesses) {
      if (!mentions(Access.Offset, Checker.Symbols.blockIdx(Axis)) ||
          !hasUnknownExtent(Checker, Access, Axis))
        continue;
      bool IsNewGuard = std::exchange(Tried, Access.When) != Access.When;
      if ((IsNewGuard && findAdmittedEnd(Checker, Access, Axis)) ||
          findUnguardedStore(Checker, Access, Axis))
        return;
    }
  }
}

} // namespace cudalint::analysis
