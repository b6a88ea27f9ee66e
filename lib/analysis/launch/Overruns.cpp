// Finds a thread whose access leaves a buffer of known size.
#include "analysis/launch/LaunchChecker.h"
#include "analysis/queries/Witnesses.h"
#include "analysis/tensors/Tensor.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <set>

using namespace llvm;

namespace cudalint::analysis {

using ir::Coordinate;

namespace {

class OverrunSearch {
public:
  OverrunSearch(LaunchChecker &Checker, const KernelAccess &Access)
      : Checker(Checker), Access(Access), Target(*Access.Target), Given(Checker.given(Target)) {
    Terms &Host = Checker.Values.Case.pool();
    if (Target.Kind == Buffer::Argument)
      return;
    Given.Number = Host.constant(0);
    // A launch with no shared memory at all is the launch's fault, and reported as that.
    if (Target.isIn(ir::Global::DynamicShared))
      Given.Bytes = Checker.Values.SharedBytes.is(0) ? Term() : Checker.Values.SharedBytes;
    else if (Target.Ty && Target.Ty->Size)
      Given.Bytes = Host.constant(Target.Ty->Size);
  }

  bool hasExtent() const { return Given.Bytes && Given.Number; }

  /// Returns whether it found one.
  bool run(const Limiters &Limits) {
    SymbolSet Open = Checker.hostSymbols(Access.Offset, Limits.Own);
    addSymbols(Given.Number, Open);
    if (!areRelated(Limits))
      return !Target.isGlobal() && findWithAnyBlock(Limits, Open);
    // As in `kernel<<<...>>>(batch + i * size)`, where the batch may have one item.
    if (!Given.Number.is(0) && assumesSecondPass(Checker.Values.Constraints))
      return false;
    addSymbols(Given.Bytes, Open);
    findSwitches(Limits, Open);
    Pattern Found =
        Checker.findPattern(Open, [&](ConcreteLaunch &Launch) { return tryLaunch(Launch); });
    bool IsMeantToWork = Found.Kind == Pattern::Always ||
                         (Found.Kind == Pattern::WhenRagged && isUnderRoundedGrid(Limits)) ||
                         (Found.Kind == Pattern::WhenUnequal && isGivenSeveralExtents());
    if (!IsMeantToWork)
      return false;
    Found.Example.IsCertain =
        Found.Kind == Pattern::Always && Switches.empty() && Checker.areInputs(Open) &&
        Checker.areInputs(Checker.hostSymbols(Access.Offset, Limits.Others)) &&
        !mayBeRuledOut(Open);
    if (Limits.Own.empty() && Given.Number.is(0) && Found.Example.Index >= 0)
      suggestGuard(Checker, Access,
                   exactQuotient(Given.Bytes, Given.Bytes.pool().constant(Access.Bytes)),
                   Found.Example);
    Checker.report(std::move(Found.Example), Open);
    return true;
  }

private:
  /// Whether it takes large sizes, which a test that is not followed may keep from the launch.
  bool mayBeRuledOut(const SymbolSet &Open) const {
    if (Open.empty() || !Checker.Sizes.mayHaveUnseenLimit())
      return false;
    ConcreteLaunch *Tiny = Checker.launchFor(Scenario::Tiny);
    return !Tiny || !tryLaunch(*Tiny).Fault;
  }

  /// No scenario happens to meet `if (mode == 2)`. If the caller is free to pass that value, and
  /// nothing else depends on it, the search takes it.
  void findSwitches(const Limiters &Limits, const SymbolSet &Open) {
    for (const Guard *Clause : Limits.Others) {
      const Atom *Test = Clause->Condition.atom();
      if (!Test || Test->Kind != Atom::IsZero || Test->Args[0]->Parts.size() != 1)
        continue;
      auto [Sign, Variable] = Test->Args[0]->Parts.front();
      const KernelInput *Input = Checker.Kernel.inputOf(*Variable);
      if (!Input || magnitude(Sign) != 1 || Input->Ty->pointee())
        continue;
      Int Wanted = -Test->Args[0]->Constant * Sign;
      Term Passed = Checker.Values.Inputs[Input - Checker.Kernel.Inputs.data()].Number;
      SymbolSet Tied = symbolsOf(Passed);
      Checker.Sizes.addRelated(Tied);
      if (Passed && Passed.atom() && Tied.size() == 1 && Checker.areInputs(Tied) &&
          !Open.contains(Tied.front()) &&
          Checker.Values.Constraints.assuming(isZero(Passed - Wanted)))
        Switches.emplace_back(Input->Self, Wanted);
    }
  }

  /// Whether all that limits the index is tied to the buffer's size. In `if (i < m) out[i] = 0` for
  /// a buffer of `n`, the caller knows how `m` and `n` are related, and we do not.
  bool areRelated(const Limiters &Limits) const {
    SymbolSet Tied = symbolsOf(Given.Bytes);
    Checker.Sizes.addRelated(Tied);
    // As in `threads / config.warpSize`: the kernel may well have that divisor as a constant.
    auto HasUnseenDivisor = [](const Atom &Part) {
      return Part.Kind == Atom::Div && Part.Args[1]->Confidence != Certainty::Free;
    };
    if (haveHiddenRelation(Tied.getArrayRef()) ||
        (Target.isShared() && Given.Bytes.findAtom(HasUnseenDivisor)))
      return false;
    SymbolSet OfShape, OfArguments = symbolsOf(Given.Number);
    Checker.addHostSymbols(Access.Offset, &OfShape, &OfArguments);

    bool IsPerBlock = !Target.isGlobal() && !mentions(Access.Offset, Coordinate::BlockIdx);
    bool HasOneBlock = all_of(Checker.Values.Grid, [](Term Size) { return Size.is(1); });
    bool TestsPlaceInGrid = false;
    for (const Guard *Clause : Limits.Own) {
      bool IsOnGrid = mentions(Clause->Condition, Coordinate::BlockIdx) && !HasOneBlock;
      TestsPlaceInGrid |= IsOnGrid && Clause->Test;
      // A block's own memory must do for a full block, however much work there is.
      if (!(IsOnGrid && IsPerBlock))
        Checker.addHostSymbols(Clause->Condition, &OfShape, &OfArguments);
    }
    auto IsTied = [&](const Atom *Symbol) { return Tied.contains(Symbol); };
    auto DividesGrid = [&](const Atom *Symbol) {
      auto Has = [&](Term Size) { return Size && mentions(Size, Symbol->Self); };
      return any_of(Checker.Values.Grid, Has) && any_of(Checker.Values.Block, Has);
    };
    // A buffer whose size is open is taken to suit an index that has constant limits.
    if (!Tied.empty() && OfArguments.empty() && OfShape.empty())
      return false;
    // A grid that was forgotten, as in a loop that shrinks it, may match the other sizes.
    if (Target.isGlobal() && any_of(OfShape, [&](const Atom *Symbol) {
          return Symbol->Self->Confidence == Certainty::Forgotten &&
                 !mentions(Given.Bytes, Symbol->Self) && !DividesGrid(Symbol);
        }))
      return false;
    // Under such a test the shape only divides the work.
    return all_of(OfArguments, IsTied) && all_of(OfShape, [&](const Atom *Symbol) {
             return IsTied(Symbol) ||
                    (Target.isGlobal() && (TestsPlaceInGrid || DividesGrid(Symbol)));
           });
  }

  /// The block is not known, but the index leaves its array in the smallest and in the largest.
  bool findWithAnyBlock(const Limiters &Limits, const SymbolSet &Open) {
    SymbolSet OfArguments = symbolsOf(Given.Bytes);
    Checker.addHostSymbols(Access.Offset, nullptr, &OfArguments);
    for (const Guard *Clause : Limits.Own)
      Checker.addHostSymbols(Clause->Condition, nullptr, &OfArguments);
    if (!OfArguments.empty() || mentions(Access.Offset, Coordinate::BlockIdx) ||
        mentions(Access.Offset, Coordinate::GridDim))
      return false;
    ConcreteLaunch *Largest = Checker.launchFor(Scenario::Equal),
                   *Smallest = Checker.launchFor(Scenario::OneThread);
    std::optional<KernelFault> Fault =
        Smallest && tryLaunch(*Smallest).Fault ? tryLaunch(*Largest).Fault : std::nullopt;
    if (Fault)
      Checker.report(*Fault, Open);
    return Fault.has_value();
  }

  /// A launch that knows only one extent of its buffer may be meant for squares.
  bool isGivenSeveralExtents() const {
    SymbolSet Known;
    for (Term Size : Checker.Values.Grid)
      addSymbols(Size, Known);
    for (const LaunchValues::Input &Input : Checker.Values.Inputs)
      addSymbols(Input.Number, Known);
    return count_if(symbolsOf(Given.Bytes),
                    [&](const Atom *Extent) { return Known.contains(Extent); }) > 1;
  }

  bool isUnderRoundedGrid(const Limiters &Limits) const {
    // A block's own memory is no fuller in the last block than in the others.
    return (Target.isGlobal() || mentions(Access.Offset, Coordinate::BlockIdx)) &&
           any_of(seq(3U), [&](unsigned Axis) {
             return Limits.Variables.contains(Checker.Symbols.blockIdx(Axis).atom()) &&
                    findRoundedQuotient(Checker.Values.Grid[Axis]);
           });
  }

  Trial tryLaunch(ConcreteLaunch &Launch) const {
    std::optional<Int> Start = Launch.valueOf(Given.Number), Size = Launch.valueOf(Given.Bytes);
    if (!Start || !Size)
      return {.IsTelling = false};
    SomeThread Any(Launch);
    for (auto [Input, Number] : Switches)
      Any.pin(Input, Number);
    auto FindWithin = [&](Interval Offsets) {
      return Launch.findThread(Any, Access.When, Access.Offset, ConcreteLaunch::Reading::Surely,
                               [&](SomeThread &Thread) {
                                 Term Offset = Thread(Access.Offset) + *Start;
                                 SmallVector<Term, 2> Goals;
                                 if (Offsets.Low > -Interval::Infinity)
                                   Goals.push_back(isAtMost(Launch.constant(Offsets.Low), Offset));
                                 if (Offsets.High < Interval::Infinity)
                                   Goals.push_back(isAtMost(Offset, Launch.constant(Offsets.High)));
                                 return Goals;
                               });
    };
    Int Bytes = Access.Bytes;
    // The element next to the buffer makes the clearest witness.
    Interval Nearest{*Size - Bytes + 1, *Size + Bytes - 1};
    std::optional<SomeThread> Thread = FindWithin(Interval::atLeast(Nearest.Low));
    if (!Thread) {
      Nearest = {-Bytes, -1};
      Thread = FindWithin(Interval::atMost(-1));
    }
    if (!Thread)
      return {};
    if (std::optional<SomeThread> Clearer = FindWithin(Nearest))
      Thread = Clearer;
    std::optional<Int> Offset = Thread->valueOf(Access.Offset);
    if (!Offset || !Launch.keepsToWidths(*Thread, Access))
      return {.IsTelling = false};
    return {describe(Launch, *Thread, *Start + *Offset, *Size)};
  }

  KernelFault describe(ConcreteLaunch &Launch, SomeThread &Thread, Int Offset, Int Size) const {
    KernelFault Fault = Checker.faultAt(KernelFault::OutOfBounds, Access, Launch, Thread);
    if (Fault.Element && (!Fault.Element->Size || Size % Fault.Element->Size != 0))
      Fault.Element = nullptr;
    Int Unit = Fault.Element ? Fault.Element->Size : 1;
    Fault.Index = floorDiv(Offset < 0 ? Offset : std::max(Offset, Size), Unit);
    Fault.Extent = Size / Unit;
    return Fault;
  }

  LaunchChecker &Checker;
  const KernelAccess &Access;
  const Buffer &Target;
  LaunchValues::Input Given;
  /// Inputs of the kernel, each with the value that leads to the access.
  SmallVector<std::pair<Term, Int>, 1> Switches;
};

} // namespace

void findOverruns(LaunchChecker &Checker) {
  std::set<std::tuple<const Buffer *, uint32_t, uint64_t, const Guard *>> Tried;
  // One wrong guard, or one missing, lets many accesses out. The first stands for them all.
  std::set<std::pair<bool, std::vector<uint32_t>>> Causes;
  for (const KernelAccess &Access : Checker.Kernel.Accesses) {
    OverrunSearch Search(Checker, Access);
    if (!Search.hasExtent() ||
        !Tried.emplace(Access.Target, Access.Offset->Id, Access.Bytes, Access.When).second)
      continue;
    Limiters Limits = findLimiters(Access.Offset, Access.When);
    std::pair Cause(Access.Target->isGlobal(), std::vector<uint32_t>());
    for (const Atom *Variable : Limits.Variables)
      if (symbolOf(*Variable)->Kind == KernelSymbol::Coordinate)
        Cause.second.push_back(Variable->Id);
    sort(Cause.second);
    if (!Causes.contains(Cause) && Search.run(Limits))
      Causes.insert(Cause);
  }
}

} // namespace cudalint::analysis
