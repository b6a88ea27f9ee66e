// A loop in device code is run as one pass that stands for all.
//
//   for (int i = first; i < n; i += step)
//
// A trial pass, on a placeholder for `i`, shows that it grows by `step`. The real pass then has
// `i = first + k * step` for a new variable `k`, under the condition that passes 0 to k-1 went on.
#include "analysis/Limits.h"
#include "analysis/kernel/KernelExecutor.h"
#include "analysis/state/Value.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>

using namespace llvm;

namespace cudalint::analysis {

namespace {

/// A cell that the loop changes.
struct Variant {
  uint32_t Local;
  LocalCell Initial;
  /// What it holds at the start of the trial pass, and at the end.
  Datum Before, After;
  /// The symbol in `Before`; null if it has no term.
  Term Placeholder;
  /// What each pass adds; or else by how many bits it shifts, to the right if negative.
  Term Step;
  int Shift = 0;

  bool isInduction() const { return Step || Shift; }
};

} // namespace

static LocalCell *findCell(ThreadState &State, const Variant &Changed) {
  LocalCells &Cells = State.Locals[Changed.Local];
  auto *Cell = std::ranges::find(Cells, Changed.Initial.Offset, &LocalCell::Offset);
  return Cell == Cells.end() ? nullptr : Cell;
}

/// The bits by which `After` is `Before` shifted to the left; 0 if it is no shift.
static int shiftOf(Term Before, Term After) {
  auto Log = [](Int Factor) {
    auto Bits = static_cast<uint64_t>(Factor);
    return Factor > 1 && std::has_single_bit(Bits) ? std::countr_zero(Bits) : 0;
  };
  const Atom *Operation = After.atom();
  if (Operation && Operation->Args[0] == Before && Operation->Args[1] &&
      Operation->Args[1].constant()) {
    Int Amount = Operation->Args[1]->Constant;
    return Operation->Kind == Atom::Div          ? -Log(Amount)
           : Operation->Kind == Atom::ShiftRight ? -static_cast<int>(Amount)
                                                 : 0;
  }
  Term Factor = exactQuotient(After, Before);
  return Factor && Factor.constant() ? Log(Factor->Constant) : 0;
}

class LoopRunner {
public:
  LoopRunner(KernelExecutor &Executor, KernelExecutor::Frame &Function, uint32_t Header,
             ThreadState Entry)
      : Executor(Executor), Function(Function), Header(Header), Entry(std::move(Entry)) {}

  void run(KernelExecutor::Edges &Pending) {
    for (uint32_t Local : Graph.loopAt(Header)->Locals)
      Entry.Locals.erase(Executor.local(Function.Running, Local).Id);
    guessVariants();
    std::optional<ThreadState> Back = tryPass();
    for (unsigned Round = 0; Back && addVariants(*Back); ++Round) {
      Executor.Summary.IsWhole &= Round < limits::WideningRounds;
      Back = Round < limits::WideningRounds ? tryPass() : std::nullopt;
    }
    KernelExecutor::Edges Exits;
    if (!Back) {
      runPass(Entry, Exits);
      Exits.erase(Header);
      for (auto &[Block, States] : Exits)
        append_range(Pending[Block], States);
      return;
    }
    findInductions(*Back);
    ThreadState General = generalState(Back->When);
    runGeneralPass(General, Exits);
    recordInductions(General.When, Exits);
    leave(Exits, Pending);
  }

private:
  void runPass(ThreadState Start, KernelExecutor::Edges &Out) {
    Executor.runBlock(Function, Header, std::move(Start), Out);
    Executor.runBlocks(Function, Graph.loopAt(Header)->Body, Out);
  }

  void runGeneralPass(const ThreadState &General, KernelExecutor::Edges &Exits) {
    AccessSummary &Summary = Executor.Summary;
    size_t Index = Summary.Loops.size(), FirstAccess = Summary.Accesses.size();
    if (Executor.isRecording()) {
      Summary.Events.push_back({KernelEvent::OfLoop, Index});
      Summary.Loops.push_back({Counter, Entry.When, General.When});
    }
    runPass(General, Exits);
    auto Back = Exits.extract(Header);
    if (!Executor.isRecording())
      return;
    KernelLoop &Loop = Summary.Loops[Index];
    Loop.Repeats = Back ? Executor.merge(Back.mapped()).When
                        : Summary.Conditions.require(General.When, Symbols.constant(0));
    Loop.LeavesAtTop = Exits.size() == 1 && Exits.begin()->second.size() == 1 &&
                       is_contained(Graph.successors(Header), Exits.begin()->first) &&
                       !is_contained(Graph.successors(Header), Header);
    Loop.End = Summary.Events.size();
    ArrayRef<KernelAccess> Own = ArrayRef(Summary.Accesses).drop_front(FirstAccess);
    bool OnlyWatches = !Own.empty() && all_of(Own, [&](const KernelAccess &Access) {
      return Access.Reads && !mentions(Access.Offset, Counter) &&
             !hasAny(sourcesOf(Access.Offset), Sources::Accumulator);
    });
    Summary.HasLocks |=
        OnlyWatches && hasAny(TestedSources, Sources::Arguments | Sources::Other) && !IsCounted;
  }

  /// Saves a trial pass in most loops.
  void guessVariants() {
    for (uint32_t Index = 0; Index < Function.Running.Code.Locals.size(); ++Index) {
      if (none_of(Graph.local(Index).Stores,
                  [&](Point Where) { return Graph.isInLoop(Where.Block, Header); }))
        continue;
      uint32_t Id = Executor.local(Function.Running, Index).Id;
      if (const LocalCells *Cells = Entry.Locals.find(Id))
        for (const LocalCell &Cell : *Cells)
          Variants.push_back({Id, Cell});
    }
  }

  /// The state in which the pass goes on to the next, if it can.
  std::optional<ThreadState> tryPass() {
    ThreadState Start = Entry;
    FirstAtom = Symbols.Pool.atomCount();
    for (Variant &Changed : Variants) {
      Term Initial = Changed.Initial.Stored.Number;
      bool IsPointer = Initial && Initial->HasAddress;
      Changed.Placeholder =
          Initial ? Symbols.add(
                        {.Kind = KernelSymbol::Counter, .From = Sources::Pass | sourcesOf(Initial)},
                        IsPointer ? Interval() : boundsOf(*Changed.Initial.Ty))
                  : Term();
      Changed.Before = !Initial    ? Datum{{}, Changed.Initial.Stored.From | Sources::Pass}
                       : IsPointer ? Datum{Initial + Changed.Placeholder}
                                   : Datum{Changed.Placeholder};
      findCell(Start, Changed)->Stored = Changed.Before;
    }
    AccessesAtStart = Executor.AccessCount;
    KernelExecutor::Edges Out;
    ++Executor.Trials;
    runPass(std::move(Start), Out);
    --Executor.Trials;
    auto Back = Out.find(Header);
    return Back == Out.end() ? std::nullopt : std::optional(Executor.merge(Back->second));
  }

  /// Returns whether the trial has changed a cell whose first value it relied on.
  bool addVariants(const ThreadState &Back) {
    bool NeedsTrial = false;
    Entry.Locals.forEachDifference(
        Back.Locals, [&](uint32_t Id, const LocalCells *First, const LocalCells *Last) {
          for (const LocalCell &Cell : First ? ArrayRef(*First) : ArrayRef<LocalCell>()) {
            bool IsKnown = any_of(Variants, [&](const Variant &Changed) {
              return Changed.Local == Id && Changed.Initial.Offset == Cell.Offset;
            });
            bool IsSame = Last && any_of(*Last, [&](const LocalCell &Later) {
                            return Later.Offset == Cell.Offset && Later.Stored == Cell.Stored;
                          });
            if (IsKnown || IsSame)
              continue;
            Variants.push_back({Id, Cell});
            NeedsTrial |= static_cast<bool>(Cell.Stored.Number);
          }
        });
    return NeedsTrial;
  }

  bool isFromLoop(const Atom &Part) const {
    return Part.Kind == Atom::Symbol && Part.Id >= FirstAtom;
  }
  bool isInvariant(Term Value) const {
    return !Value.findAtom([&](const Atom &Part) { return isFromLoop(Part); });
  }

  bool decidesPasses(Term Placeholder, const Guard *Repeats) const {
    bool IsTested = false;
    forEachClause(Repeats, Entry.When, [&](const Guard &Clause) {
      IsTested |= Clause.Condition && mentions(Clause.Condition, Placeholder);
    });
    return IsTested;
  }

  void findInductions(ThreadState &Back) {
    forEachCondition(Back.When, Entry.When,
                     [&](const Guard &Part) { TestedSources |= sourcesOf(Part.Condition); });
    bool Shifts = false;
    for (Variant &Changed : Variants) {
      const LocalCell *Last = findCell(Back, Changed);
      Changed.After = Last ? Last->Stored : Datum{{}, Sources::Thread | Sources::Other};
      if (!Changed.Placeholder || !Changed.After.Number)
        continue;
      Term Step = Changed.After.Number - Changed.Before.Number;
      if (isInvariant(Step) && !Step->HasAddress)
        Changed.Step = Step;
      else
        Changed.Shift = shiftOf(Changed.Before.Number, Changed.After.Number);
      bool IsTested = Changed.isInduction() && decidesPasses(Changed.Placeholder, Back.When);
      IsCounted |= IsTested;
      Shifts |= IsTested && Changed.Shift != 0;
    }
    // Only a loop that ends by shifting has few enough passes for a shift to be followed.
    for (Variant &Changed : Variants)
      Changed.Shift = Shifts ? Changed.Shift : 0;
    Counter = Symbols.add({.Kind = KernelSymbol::Counter, .From = Sources::Pass, .IsShift = Shifts},
                          Shifts ? Interval{0, 31} : Interval::atLeast(0));
  }

  Term valueAfter(const Variant &Changed, Term Passes) const {
    Term Initial = Changed.Initial.Stored.Number;
    if (Changed.Step)
      return Initial + Passes * Changed.Step;
    return apply(Changed.Shift > 0 ? Atom::ShiftLeft : Atom::ShiftRight, Initial,
                 Passes * std::abs(Changed.Shift));
  }

  const Variant *inductionOf(const Atom &Part) const {
    const auto *Changed = find_if(Variants, [&](const Variant &Candidate) {
      return Candidate.isInduction() && Candidate.Placeholder == Part.Self;
    });
    return Changed == Variants.end() ? nullptr : Changed;
  }

  /// A condition of the trial pass, as it is after some passes.
  Term afterPasses(Term Condition, Term Passes) const {
    return substitute(Condition, [&](const Atom &Part) {
      const Variant *Changed = inductionOf(Part);
      if (!Changed)
        return Part.Self;
      Term Initial = Changed->Initial.Stored.Number;
      return Initial->HasAddress ? valueAfter(*Changed, Passes) - Initial
                                 : valueAfter(*Changed, Passes);
    });
  }

  /// Whether a condition that holds in two passes holds in all between them, as `i < n` does.
  bool isMonotone(Term Condition) const {
    if (isInvariant(Condition))
      return true;
    const Atom *Test = Condition.atom() ? Condition.atom() : negation(Condition).atom();
    if (!Test || (Test->Kind != Atom::NonNegative && Test->Kind != Atom::IsZero))
      return false;
    SmallVector<const Variant *, 2> Used;
    for (const Monomial &Part : Test->Args[0]->Parts) {
      auto Changing = make_filter_range(
          Part.Variable->Factors, [&](const Atom *Factor) { return !isInvariant(Factor->Self); });
      if (Changing.empty())
        continue;
      if (!hasSingleElement(Changing) || !Used.emplace_back(inductionOf(**Changing.begin())))
        return false;
    }
    if (Test->Kind == Atom::IsZero)
      return Used.size() == 1 && Used[0]->Shift < 0 && Test->Args[0] == Used[0]->Placeholder;
    return Used.size() == 1 || none_of(Used, [](const Variant *Changed) { return Changed->Shift; });
  }

  /// The condition under which a thread begins pass `Counter`.
  const Guard *guardOfPass(const Guard *Repeats) {
    Guards &Conditions = Executor.Summary.Conditions;
    const Guard *When = Entry.When;
    SmallVector<Term> OfEarlierPasses;
    forEachClause(Repeats, Entry.When, [&](const Guard &Clause) {
      if (!Clause.Condition || !isMonotone(Clause.Condition))
        return OfEarlierPasses.push_back(
            Symbols.opaque(Sources::Thread | Sources::Pass, Interval::boolean()));
      Term AtFirst = afterPasses(Clause.Condition, Symbols.constant(0));
      // The pass makes a test at its top for itself, before it touches anything.
      if (Clause.Branch && Executor.AccessesBefore.lookup(Clause.Branch) == AccessesAtStart &&
          &Clause == firstTest(Repeats))
        When = Conditions.require(When, AtFirst, /*IsLoopTest=*/true);
      else
        OfEarlierPasses.append({AtFirst, afterPasses(Clause.Condition, Counter - 1)});
    });
    // Past its last pass an unsigned counter would wrap, and pass the test again.
    for (const Variant &Changed : Variants)
      if (Changed.Step && Changed.Step.bounds().High < 0 &&
          Changed.Initial.Ty->Kind == ir::Type::Integer && !Changed.Initial.Ty->IsSigned &&
          decidesPasses(Changed.Placeholder, Repeats))
        When = Conditions.require(When, apply(Atom::NonNegative, valueAfter(Changed, Counter)),
                                  /*IsLoopTest=*/true);
    const Guard *WentOn = When;
    for (Term Condition : OfEarlierPasses)
      WentOn = Conditions.require(WentOn, Condition);
    return Conditions.either(When, Conditions.require(When, isZero(Counter)), WentOn,
                             /*IsLoopTest=*/true);
  }

  const Guard *firstTest(const Guard *Last) const {
    const Guard *First = nullptr;
    forEachClause(Last, Entry.When, [&](const Guard &Clause) { First = &Clause; });
    return First;
  }

  /// A variable that a loop changes in its own way still points into the same buffers.
  Datum anyValueOf(const Variant &Changed) {
    Datum Any = Executor.blur({Changed.Initial.Stored, Changed.After},
                              Sources::Pass | Sources::Accumulator);
    if (Any.Origin)
      Any.Origin = afterPasses(Any.Origin, Symbols.constant(0));
    return Any;
  }

  ThreadState generalState(const Guard *Repeats) {
    ThreadState General{guardOfPass(Repeats), Entry.Locals};
    for (const Variant &Changed : Variants)
      findCell(General, Changed)->Stored =
          Changed.isInduction()
              ? Datum{valueAfter(Changed, Counter), Sources::None, Changed.Initial.Stored.Index}
              : anyValueOf(Changed);
    return General;
  }

  static bool isEarlyExit(const Guard *Last) {
    if (!Last || !Last->Condition)
      return false;
    // It may be several tests, as `row >= rows || column >= columns`.
    bool IsComparison = Last->Test || Last->Condition.findAtom([](const Atom &Part) {
      return Part.Kind == Atom::NonNegative;
    });
    bool IsBound =
        IsComparison && isExact(Last->Condition) && !Last->Condition.findAtom([](const Atom &Part) {
          return Part.Kind == Atom::Rem || Part.Kind == Atom::BitAnd;
        });
    Sources From = sourcesOf(Last->Condition);
    return !IsBound && hasAny(From, Sources::Pass) && !hasAny(From, Sources::Accumulator);
  }

  /// A `return` of the kernel's own that no bound on the loop's variables leads to.
  const ir::Instruction *findEarlyReturn(const KernelExecutor::Edges &Exits) const {
    for (const auto &[Block, States] : Exits) {
      const ir::Instruction &First = Function.Running.Code.Blocks[Block].Instructions.front();
      if (Function.Caller || First.Code != ir::Opcode::Return ||
          is_contained(Graph.successors(Header), Block))
        continue;
      // The innermost loop decides, as those around it no longer know the condition.
      if (Function.IsEarlyReturn.try_emplace(Block, isEarlyExit(States.front().When)).first->second)
        return &First;
    }
    return nullptr;
  }

  void recordInductions(const Guard *When, const KernelExecutor::Edges &Exits) {
    const ir::Instruction &Test = Function.Running.Code.Blocks[Header].Instructions.back();
    for (const Variant &Changed : Variants)
      if (Changed.isInduction() && !Changed.Step.is(0) && Executor.isRecording())
        Executor.Summary.Inductions.push_back({Counter,
                                               Changed.Initial.Stored.Number,
                                               Changed.Step,
                                               valueAfter(Changed, Counter),
                                               When,
                                               {&Test, &Function.Running, Function.Caller},
                                               findEarlyReturn(Exits)});
  }

  Datum afterLoop(const Datum &Value) {
    // What a loop leaves depends on how many passes the thread made.
    Sources OfPasses = TestedSources & (Sources::Thread | Sources::Block | Sources::Hidden);
    bool IsSettled = Value.Number ? isInvariant(Value.Number) : !hasAny(Value.From, Sources::Pass);
    return IsSettled ? Value : Executor.blur(Value, OfPasses);
  }

  /// Every thread leaves the loop, but by which exit and in which pass is not known.
  void leave(KernelExecutor::Edges &Exits, KernelExecutor::Edges &Pending) {
    const Guard *Remaining = Entry.When;
    size_t Left = Exits.size();
    for (auto &[Block, States] : Exits) {
      ThreadState Leaving = Executor.merge(States);
      Entry.Locals.forEachDifference(IntMap<LocalCells>(Leaving.Locals),
                                     [&](uint32_t Id, const LocalCells *, const LocalCells *Last) {
                                       if (Last)
                                         for (LocalCell &Cell : Leaving.Locals[Id])
                                           Cell.Stored = afterLoop(Cell.Stored);
                                     });
      Leaving.When = Remaining;
      if (--Left > 0)
        std::tie(Leaving.When, Remaining) = Executor.Summary.Conditions.fork(
            {.Before = Remaining,
             .Condition = Symbols.opaque(TestedSources | Sources::Pass | Sources::Hidden,
                                         Interval::boolean()),
             .IsLoopTest = true});
      Pending[Block].push_back(std::move(Leaving));
    }
    for (uint32_t Register : Graph.longLivedRegisters())
      Function.Registers[Register] = afterLoop(Function.Registers[Register]);
  }

  KernelExecutor &Executor;
  KernelSymbols &Symbols = Executor.Symbols;
  KernelExecutor::Frame &Function;
  const Flow &Graph = Function.Running.flow();
  uint32_t Header;
  ThreadState Entry;
  SmallVector<Variant> Variants;
  Term Counter;
  /// The atoms from this Id on were made in the last trial pass, or after it.
  uint32_t FirstAtom = 0;
  size_t AccessesAtStart = 0;
  /// What decides whether a pass goes on to the next, and whether a counter is among that.
  Sources TestedSources = Sources::None;
  bool IsCounted = false;
};

void KernelExecutor::runLoop(Frame &Function, uint32_t Header, ThreadState Entry, Edges &Pending) {
  LoopRunner(*this, Function, Header, std::move(Entry)).run(Pending);
}

} // namespace cudalint::analysis
