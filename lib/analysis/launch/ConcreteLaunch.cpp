#include "analysis/launch/ConcreteLaunch.h"

#include "analysis/Limits.h"
#include "analysis/solver/Bounding.h"
#include "analysis/solver/Repair.h"
#include "analysis/solver/Solver.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

using ir::Coordinate;

/// Buffers are put this far apart, so that pointers into them can be compared.
constexpr Int BufferSpacing = Int(1) << 44;

SomeThread &SomeThread::pin(Term Variable, Int Number) {
  Variables[Variable.atom()] = Launch->constant(Number);
  return *this;
}

Term SomeThread::variable(const Atom &Part) {
  Terms &Pool = Launch->Pool;
  if (const KernelInput *Input = Launch->Kernel.inputOf(Part))
    return Launch->inputOf(*Input);
  const KernelSymbol *Symbol = symbolOf(Part);
  if (!isExact(Part.Self))
    return Pool.forgotten(Part.Bounds);
  if (!Symbol)
    return Pool.constant(BufferSpacing / 2 + BufferSpacing * Part.Id);
  unsigned Axis = Symbol->Index;
  auto Size = [&](Term OfHost, Int Number) {
    return OfHost ? Pool.constant(Number) : Pool.forgotten(Part.Bounds);
  };
  switch (Symbol->Variable) {
  case Coordinate::ThreadIdx:
    return Pool.symbol({0, Launch->Block[Axis] - 1}, Certainty::Free);
  case Coordinate::BlockIdx:
    return Pool.symbol({0, Launch->Grid[Axis] - 1}, Certainty::Free);
  case Coordinate::BlockDim:
    return Size(Launch->Values.Block[Axis], Launch->Block[Axis]);
  case Coordinate::GridDim:
    return Size(Launch->Values.Grid[Axis], Launch->Grid[Axis]);
  case Coordinate::None:
    break;
  }
  return Pool.symbol(Part.Bounds, Certainty::Free);
}

// Term::map would make terms in the kernel's pool, which other threads are reading.
Term SomeThread::operator()(Term Value) {
  Terms &Pool = Launch->Pool;
  Term Sum = Pool.constant(Value->Constant);
  for (const Monomial &Part : Value->Parts) {
    Term Product = Pool.constant(Part.Coefficient);
    for (const Atom *Factor : Part.Variable->Factors) {
      Term Known = Variables.lookup(Factor);
      if (!Known && Factor->isOperation()) {
        auto Argument = [&](size_t Index) {
          return Factor->Args[Index] ? (*this)(Factor->Args[Index]) : Term();
        };
        Known = apply(Factor->Kind, Argument(0), Argument(1), Argument(2));
      } else if (!Known) {
        Known = Variables[Factor] = variable(*Factor);
      }
      Product = Product * Known;
    }
    Sum = Sum + Product;
  }
  return Sum;
}

std::optional<Int> SomeThread::valueOf(Term Value) {
  Term Own = (*this)(Value);
  if (!isExact(Own))
    return std::nullopt;
  Own.findAtom([&](const Atom &Part) {
    if (isVariable(Part) && !Found.has(Part))
      Found.set(Part, 0);
    return false;
  });
  return Found.evaluate(Own);
}

KernelFault::Position SomeThread::position() {
  KernelFault::Position Where;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Where.Block[Axis] = valueOf(Launch->Kernel.Symbols.blockIdx(Axis)).value_or(0);
    Where.Thread[Axis] = valueOf(Launch->Kernel.Symbols.threadIdx(Axis)).value_or(0);
  }
  return Where;
}

ConcreteLaunch::ConcreteLaunch(const AccessSummary &Kernel, const LaunchValues &Values,
                               Assignment Chosen, QuestionBudget &Budget)
    : Sizes(std::move(Chosen)), Kernel(Kernel), Values(Values), Budget(Budget) {
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Grid[Axis] = valueOf(Values.Grid[Axis]).value_or(1);
    Block[Axis] = valueOf(Values.Block[Axis]).value_or(1);
  }
}

Term ConcreteLaunch::inputOf(const KernelInput &Input) {
  const LaunchValues::Input &Given = Values.Inputs[&Input - Kernel.Inputs.data()];
  std::optional<Int> Number = valueOf(Given.Number);
  if (!Number || (!Given.Target && !boundsOf(*Input.Ty).contains(*Number)))
    return Pool.forgotten(Input.Self.bounds());
  if (!Given.Target)
    return Pool.constant(*Number);
  auto First = std::ranges::find(Values.Inputs, Given.Target, &LaunchValues::Input::Target);
  return Pool.constant(BufferSpacing * (First - Values.Inputs.begin() + 1) + *Number);
}

static bool isFalse(const Formula &Conditions) {
  return Conditions.Kind == Formula::Any && Conditions.Operands.empty();
}

Formula ConcreteLaunch::formulaOf(const Guard *Last, const Guard *First, SomeThread &Thread,
                                  Reading Data) {
  Formula All;
  for (; Last != First; Last = Last->Before) {
    if (Last->Condition) {
      Term Condition = Thread(Last->Condition);
      if (Condition.is(0) || (!isExact(Condition) && Data == Reading::Surely))
        return {Formula::Any};
      if (isExact(Condition) && !Condition.constant())
        All.Operands.push_back(Formula::holds(Condition));
      continue;
    }
    Formula One = formulaOf(Last->Arms[0], Last->Before, Thread, Data);
    Formula Other = formulaOf(Last->Arms[1], Last->Before, Thread, Data);
    if (isFalse(One) && isFalse(Other))
      return One;
    if (isFalse(One) || isFalse(Other))
      append_range(All.Operands, isFalse(One) ? Other.Operands : One.Operands);
    else if (!One.Operands.empty() && !Other.Operands.empty())
      All.Operands.push_back({Formula::Any, {}, {std::move(One), std::move(Other)}});
  }
  return All;
}

std::optional<Assignment> ConcreteLaunch::solveFor(Formula Conditions, ArrayRef<Term> Goals) {
  if (isFalse(Conditions))
    return std::nullopt;
  for (Term Condition : Goals) {
    if (isRefutedByBounds(Condition, Conditions))
      return std::nullopt;
    if (!Condition.constant())
      Conditions.Operands.push_back(Formula::holds(Condition));
  }
  if (++Budget.Asked > limits::LaunchQuestions) {
    ++Budget.Unanswered;
    return std::nullopt;
  }
  Solution Answer = solve(Conditions, limits::ThreadOperations);
  Budget.Unanswered += Answer.Outcome == Solution::Undecided;
  if (Answer.Outcome != Solution::Found)
    return std::nullopt;
  // The first thread that fails makes the clearest witness.
  lower(Answer.Values, Conditions);
  return Answer.Values;
}

std::optional<SomeThread> ConcreteLaunch::tryShifts(const SomeThread &Start, const Guard *When,
                                                    ArrayRef<Term> Counters, Reading Data,
                                                    Goal Wanted, unsigned &Tried) {
  if (Counters.empty()) {
    SomeThread Thread = Start;
    SmallVector<Term, 2> Goals = Wanted(Thread);
    if (Data == Reading::Possibly)
      erase_if(Goals, std::not_fn(isExact));
    if (any_of(Goals, [](Term Condition) { return !isExact(Condition) || Condition.is(0); }))
      return std::nullopt;
    std::optional<Assignment> Found = solveFor(formulaOf(When, nullptr, Thread, Data), Goals);
    if (!Found)
      return std::nullopt;
    Thread.Found = std::move(*Found);
    return Thread;
  }
  for (Int Pass = 0; Counters.front().bounds().contains(Pass); ++Pass) {
    if (++Tried > limits::ShiftedPasses) {
      ++Budget.Unanswered;
      break;
    }
    SomeThread Thread = SomeThread(Start).pin(Counters.front(), Pass);
    bool HasEnded = false;
    forEachClause(When, nullptr, [&](const Guard &Clause) {
      HasEnded |= Clause.IsLoopTest && Clause.Condition &&
                  mentions(Clause.Condition, Counters.front()) &&
                  SomeThread(Thread)(Clause.Condition).is(0);
    });
    if (HasEnded)
      break;
    if (auto Found = tryShifts(Thread, When, Counters.drop_front(), Data, Wanted, Tried))
      return Found;
  }
  return std::nullopt;
}

std::optional<SomeThread> ConcreteLaunch::findThread(SomeThread Start, const Guard *When,
                                                     Term Subject, Reading Data, Goal Wanted) {
  // Most goals are out of reach of every thread, whatever its guard.
  SomeThread Any = Start;
  if (any_of(Wanted(Any), [](Term Condition) { return Condition.is(0); }))
    return std::nullopt;

  SmallVector<Term, 2> Counters;
  auto AddCounters = [&](Term Value) {
    Value.findAtom([&](const Atom &Part) {
      const KernelSymbol *Symbol = symbolOf(Part);
      if (Symbol && Symbol->IsShift && !Start.Variables.lookup(&Part) &&
          !is_contained(Counters, Part.Self))
        Counters.push_back(Part.Self);
      return false;
    });
  };
  AddCounters(Subject);
  forEachCondition(When, nullptr, [&](const Guard &Part) { AddCounters(Part.Condition); });
  // An outer loop's counter is the older.
  sort(Counters, [](Term A, Term B) { return A->Id < B->Id; });
  unsigned Tried = 0;
  return tryShifts(Start, When, Counters, Data, Wanted, Tried);
}

std::optional<std::pair<SomeThread, SomeThread>>
ConcreteLaunch::findTwoThreads(const Guard *When, ArrayRef<Term> Coordinates,
                               ArrayRef<Term> Shared) {
  SomeThread One(*this), Other(*this);
  Formula Conditions = formulaOf(When, nullptr, One, Reading::Possibly);
  if (isFalse(Conditions))
    return std::nullopt;
  append_range(Conditions.Operands, formulaOf(When, nullptr, Other, Reading::Possibly).Operands);
  Formula Differ{Formula::Any};
  for (Term Variable : Coordinates)
    Differ.Operands.push_back(Formula::holds(isLess(One(Variable), Other(Variable))));
  Conditions.Operands.push_back(std::move(Differ));
  SmallVector<Term> Goals;
  for (Term Value : Shared)
    if (!isExact(Goals.emplace_back(isZero(One(Value) - Other(Value)))))
      return std::nullopt;
  std::optional<Assignment> Found = solveFor(std::move(Conditions), Goals);
  if (!Found)
    return std::nullopt;
  One.Found = Other.Found = *Found;
  return std::pair(One, Other);
}

bool ConcreteLaunch::keepsToWidths(SomeThread &Thread, const KernelAccess &Access) {
  Thread.position();
  return all_of(ArrayRef(Kernel.Fits).take_front(Access.EarlierFits), [&](const Fit &Rule) {
    std::optional<Int> Number = Thread.Found.evaluate(Thread(Rule.Number));
    return !Number || Rule.Allowed.contains(*Number) ||
           !Thread.Found.satisfies(formulaOf(Rule.When, nullptr, Thread, Reading::Possibly));
  });
}

} // namespace cudalint::analysis
