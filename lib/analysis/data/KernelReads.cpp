// Finds a thread that reads bytes which hold no data, before the launch itself can have set them.
#include "analysis/Limits.h"
#include "analysis/data/LaunchBuffers.h"
#include "analysis/kernel/LoadUse.h"
#include "analysis/launch/LaunchChecker.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {
namespace {

/// Whether a thread at the second guard has passed the first.
bool leadsTo(const Guard *First, const Guard *Second) {
  return commonGuard(First, Second) == First;
}

/// Decides a test such as `beta != 0.0f` of a kernel's parameter. The summary has no terms for
/// floating-point numbers, but the host knows the whole ones.
std::optional<bool> decideFactorTest(const Routine &Kernel, const ir::Operand &Tested,
                                     ArrayRef<Value> Arguments, Path Constraints) {
  const Flow &Graph = Kernel.flow();
  const ir::Instruction *Test = Graph.definition(Graph.source(Tested));
  bool Compares = Test && Test->Code == ir::Opcode::Compute &&
                  (Test->Op == ir::Operator::Equal || Test->Op == ir::Operator::NotEqual);
  if (Compares) {
    const ir::Operand &Other = Graph.source(Test->Operands[1]);
    if ((Other.Kind != ir::Operand::Float && Other.Kind != ir::Operand::Integer) ||
        Other.Value != 0)
      return std::nullopt;
  }
  uint32_t Parameter = Graph.parameterOf(Compares ? Test->Operands[0] : Tested);
  if (Parameter == ir::None || Kernel.Code.Params[Parameter].Ty->Kind != ir::Type::Float ||
      !Arguments[Parameter].Number)
    return std::nullopt;
  std::optional<Int> IsZero = Constraints.range(isZero(Arguments[Parameter].Number)).single();
  bool TestsForZero = Compares && Test->Op == ir::Operator::Equal;
  return IsZero ? std::optional((*IsZero != 0) == TestsForZero) : std::nullopt;
}

class ReadSearch {
public:
  ReadSearch(const LaunchScene &Scene, const LaunchValues &Values, const LaunchBuffer &Given,
             const DataFault &Gap)
      : Kernel(Scene.Given.Kernel), Values(Values), Given(Given), Gap(Gap),
        Sizes(Values, Kernel.Inputs), Checker(Kernel, Values, Sizes) {
    decideFactorTests(Scene.Given.Arguments);
  }

  std::optional<KernelRead> run() {
    ConcreteLaunch *Launch = Checker.launchFor(Scenario::Equal);
    if (!Launch)
      return std::nullopt;
    SmallVector<const KernelAccess *> Reads;
    for (const KernelAccess *Access : Given.Accesses) {
      if (isSwitchedOff(*Launch, *Access))
        continue;
      if (Access->Writes && !isUpdate(*Access))
        Setters.push_back(Access);
      else if (Access->Reads && Setters.empty() && Reads.size() < limits::ReadsOfGap)
        Reads.push_back(Access);
    }
    std::optional<KernelRead> Best;
    auto Rank = [](const KernelRead &Read) {
      return std::pair(useOf(*Read.Access) == LoadUse::Computed, Read.IsCertain);
    };
    for (const KernelAccess *Read : Reads) {
      if (Best && Rank(*Best) == std::pair(true, true))
        break;
      if (!isAheadOfSetters(*Read) || (useOf(*Read) == LoadUse::Doubtful && Given.isWritten()))
        continue;
      std::optional<KernelRead> Found =
          Gap.Kind == DataFault::PartlyWritten ? tryPart(*Read) : tryWhole(*Launch, *Read);
      if (Found && (!Best || Rank(*Best) < Rank(*Found)))
        Best = Found;
    }
    return Best;
  }

private:
  void decideFactorTests(ArrayRef<Value> Arguments) {
    for (const Guard *Arm : Kernel.Branches) {
      const Atom *Unknown =
          Arm->Selector.findAtom([](const Atom &Part) { return Part.Kind == Atom::Symbol; });
      bool IsInKernel = any_of(Kernel.Kernel.Code.Blocks, [&](const ir::Block &Block) {
        return &Block.Instructions.back() == Arm->Branch;
      });
      if (!IsInKernel || !Unknown || Arm->Selector->HasChoice || isExact(Arm->Selector))
        continue;
      // The symbol stands for the outcome, or for the difference of the two sides.
      bool TestsForZero = Arm->Selector.atom() && Arm->Selector.atom()->Kind == Atom::IsZero;
      if (std::optional<bool> Holds = decideFactorTest(Kernel.Kernel, Arm->Branch->Operands[0],
                                                       Arguments, Values.Constraints))
        Decided.emplace_back(Unknown->Self, *Holds != TestsForZero);
    }
  }

  SomeThread anyThread(ConcreteLaunch &Launch) const {
    SomeThread Thread(Launch);
    for (auto [Symbol, Number] : Decided)
      Thread.pin(Symbol, Number);
    return Thread;
  }

  /// Whether the launch's constants keep every thread from the access.
  bool isSwitchedOff(ConcreteLaunch &Launch, const KernelAccess &Access) const {
    bool IsOff = false;
    forEachClause(Access.When, nullptr, [&](const Guard &Clause) {
      IsOff |= Clause.Condition && !variesInLaunch(Clause.Condition) &&
               Checker.hostSymbols(Clause.Condition).empty() &&
               anyThread(Launch)(Clause.Condition).is(0);
    });
    return IsOff;
  }

  bool feeds(const KernelAccess &Read, const KernelAccess &Write) const {
    bool IsSamePlace = Read.Target == Write.Target && Read.Offset == Write.Offset;
    return Read.Reads && &Read <= &Write && IsSamePlace && leadsTo(Read.When, Write.When) &&
           useOf(Read) == LoadUse::Computed;
  }

  /// Whether the write only changes what is there, as `+=` and `atomicAdd` do.
  bool isUpdate(const KernelAccess &Write) const {
    return any_of(Given.Accesses, [&](const KernelAccess *Read) { return feeds(*Read, Write); });
  }

  bool accumulates(const KernelAccess &Read) const {
    return any_of(Given.Accesses, [&](const KernelAccess *Write) {
      return Write->Writes && Write->When == Read.When && feeds(Read, *Write);
    });
  }

  /// The read comes first in the code. But across a barrier, the threads of one arm of a branch may
  /// wait for those of a later arm.
  bool isAheadOfSetters(const KernelAccess &Read) const {
    return !Kernel.HasBarrier || all_of(Setters, [&](const KernelAccess *Write) {
      return leadsTo(Read.When, Write->When) || leadsTo(Write->When, Read.When);
    });
  }

  /// If the kernel sets the buffer too, a later pass or block may read what an earlier one has set.
  SomeThread firstThread(ConcreteLaunch &Launch, const KernelAccess &Read) const {
    SomeThread Thread = anyThread(Launch);
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      if (!Setters.empty() || Launch.Grid[Axis] == 1)
        Thread.pin(Kernel.Symbols.blockIdx(Axis), 0);
    auto PinCounter = [&](const Atom &Part) {
      if (symbolOf(Part) && symbolOf(Part)->Kind == KernelSymbol::Counter)
        Thread.pin(Part.Self, 0);
      return false;
    };
    if (!Setters.empty())
      forEachCondition(Read.When, nullptr,
                       [&](const Guard &Clause) { Clause.Condition.findAtom(PinCounter); });
    return Thread;
  }

  enum class Likelihood : uint8_t { Unknown, Likely, Certain };

  /// How surely the host gives the values with which a thread was found. Those that size the buffer
  /// or the launch are not in doubt: an empty buffer or grid would serve no purpose.
  Likelihood likelihoodOf(const KernelAccess &Read) const {
    SymbolSet Tied = symbolsOf(Given.Location.Target->Bytes.Number);
    for (Term Size : concat<const Term>(Values.Grid, Values.Block))
      addSymbols(Size, Tied);
    Likelihood Least = Likelihood::Certain;
    forEachCondition(Read.When, nullptr, [&](const Guard &Clause) {
      SymbolSet Open = Checker.hostSymbols(Clause.Condition);
      Open.set_subtract(Tied);
      bool IsSwitch = !Clause.IsLoopTest && !variesInLaunch(Clause.Condition);
      if (Open.empty() || (!IsSwitch && Checker.areInputs(Open)))
        return;
      Least = std::min(Least, IsSwitch && !Checker.areInputs(Open) ? Likelihood::Unknown
                                                                   : Likelihood::Likely);
    });
    return Least;
  }

  /// Whether all the conditions that cannot be decided are likely to let some thread through. A
  /// test of data may well keep all threads from an input, as an empty mask or queue does. But a
  /// kernel that adds to a buffer under such a test expects to get there.
  bool expectsSomeThread(ConcreteLaunch &Launch, const KernelAccess &Read) const {
    bool Expects = true, Accumulates = Setters.empty() && accumulates(Read);
    forEachCondition(Read.When, nullptr, [&](const Guard &Clause) {
      if (isExact(anyThread(Launch)(Clause.Condition)))
        return;
      bool Varies = Clause.IsLoopTest || variesInLaunch(Clause.Condition);
      bool IsBoundOfLostSize = isExact(Clause.Condition) && (Clause.Test || !Clause.Branch);
      Expects &= Varies && (Accumulates || IsBoundOfLostSize);
    });
    return Expects;
  }

  std::optional<KernelRead> tryWhole(ConcreteLaunch &Launch, const KernelAccess &Read) const {
    auto Reaches = [&](ConcreteLaunch::Reading Data) {
      return Launch.findThread(firstThread(Launch, Read), Read.When, Read.Offset, Data, noGoal)
          .has_value();
    };
    Likelihood Chance = likelihoodOf(Read);
    if (Chance == Likelihood::Unknown)
      return std::nullopt;
    if (Reaches(ConcreteLaunch::Reading::Surely))
      return KernelRead{&Read, Chance == Likelihood::Certain, accumulates(Read)};
    if (expectsSomeThread(Launch, Read) && Reaches(ConcreteLaunch::Reading::Possibly))
      return KernelRead{&Read, /*IsCertain=*/false, accumulates(Read)};
    return std::nullopt;
  }

  Trial findThreadInGap(ConcreteLaunch &Launch, const KernelAccess &Read) const {
    LaunchValues::Input Input = Checker.given(*Read.Target);
    std::optional<Int> Start = Launch.valueOf(Input.Number), Size = Launch.valueOf(Input.Bytes),
                       Begin = Launch.valueOf(Gap.WrittenBegin),
                       End = Launch.valueOf(Gap.WrittenEnd);
    if (!Start || !Size || !Begin || !End)
      return {.IsTelling = false};
    Int Bytes = Read.Bytes;
    for (Interval Offsets : {Interval{*End - Bytes + 1, *Size - Bytes}, Interval{0, *Begin - 1}}) {
      auto IsWithin = [&](SomeThread &Thread) -> SmallVector<Term, 2> {
        Term Offset = Thread(Read.Offset) + *Start;
        return {isAtMost(Launch.constant(Offsets.Low), Offset),
                isAtMost(Offset, Launch.constant(Offsets.High))};
      };
      if (!Offsets.isEmpty() && Launch.findThread(firstThread(Launch, Read), Read.When, Read.Offset,
                                                  ConcreteLaunch::Reading::Surely, IsWithin))
        return {KernelFault()};
    }
    return {};
  }

  std::optional<KernelRead> tryPart(const KernelAccess &Read) {
    Term Bytes = Checker.given(*Read.Target).Bytes;
    if (!Bytes || !isExact(Read.Offset) || Read.Where.Step->Code == ir::Opcode::Copy ||
        useOf(Read) != LoadUse::Computed || likelihoodOf(Read) != Likelihood::Certain)
      return std::nullopt;
    Limiters Limits = findLimiters(Read.Offset, Read.When);
    // A kernel with no guard is run on a padded buffer, and its results for the padding are
    // ignored.
    bool CountsElements = Read.Bytes > 1 && Gap.WrittenEnd * Read.Bytes == Bytes;
    if (Limits.Own.empty() && mentions(Read.Offset, ir::Coordinate::BlockIdx) && !CountsElements &&
        !Read.IsAtomic)
      return std::nullopt;

    // The program may know how other sizes are related, and we do not.
    SymbolSet Tied = symbolsOf(Bytes), OfArguments;
    addSymbols(Gap.WrittenEnd, Tied);
    Checker.addHostSymbols(Read.Offset, nullptr, &OfArguments);
    for (const Guard *Clause : Limits.Own)
      Checker.addHostSymbols(Clause->Condition, nullptr, &OfArguments);
    if (!all_of(OfArguments, [&](const Atom *Symbol) { return Tied.contains(Symbol); }))
      return std::nullopt;

    Tied.insert_range(Checker.hostSymbols(Read.Offset, Limits.Own));
    Pattern Found = Checker.findPattern(
        Tied, [&](ConcreteLaunch &Launch) { return findThreadInGap(Launch, Read); });
    if (Found.Kind != Pattern::Always)
      return std::nullopt;
    return KernelRead{&Read, CountsElements && Checker.areInputs(Tied), accumulates(Read)};
  }

  const AccessSummary &Kernel;
  const LaunchValues &Values;
  const LaunchBuffer &Given;
  const DataFault &Gap;
  Scenarios Sizes;
  LaunchChecker Checker;
  /// The values of symbols that decide the tests of floating-point parameters.
  SmallVector<std::pair<Term, bool>, 1> Decided;
  /// The writes that may give a place its first value.
  SmallVector<const KernelAccess *> Setters;
};

} // namespace

std::optional<KernelRead> findReadOfGap(const LaunchScene &Scene, const LaunchBuffer &Given,
                                        const DataFault &Gap) {
  if (Given.IsLost || !Given.isRead())
    return std::nullopt;
  State Case = Scene.Current;
  if (Gap.When && !Case.Constraints.assume(Gap.When))
    return std::nullopt;
  std::optional<KernelRead> Found;
  // The buffer is the same in all cases of the sizes, so a fault is in all of them.
  for (const LaunchValues &Values :
       findLaunchValues(Scene.Mem, Case, Scene.Splitter, Scene.Config, Scene.Given.Arguments,
                        Scene.Given.Kernel.Inputs)) {
    std::optional<KernelRead> InCase = ReadSearch(Scene, Values, Given, Gap).run();
    if (!InCase)
      return std::nullopt;
    if (!Found || !InCase->IsCertain)
      Found = InCase;
  }
  return Found;
}

} // namespace cudalint::analysis
