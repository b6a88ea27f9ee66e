#include "analysis/queries/Witnesses.h"

#include "analysis/Decision.h"
#include "analysis/Limits.h"
#include "analysis/dataflow/Arms.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace cudalint::analysis {

using Variables = DenseSet<const Atom *>;

static void forEachVariable(Term Value, function_ref<void(const Atom &)> Visit) {
  Value.findAtom([&](const Atom &Part) {
    if (isVariable(Part))
      Visit(Part);
    return false;
  });
}

/// Visits the atoms of a term, and the operands of those for which `Enters` is true. The conditions
/// of a path share most of their atoms, so it pays not to enter one twice.
static void walk(Term Value, function_ref<bool(const Atom &)> Enters) {
  for (const Monomial &Part : Value->Parts)
    for (const Atom *Factor : Part.Variable->Factors)
      if (Enters(*Factor))
        for (Term Argument : Factor->Args)
          if (Argument)
            walk(Argument, Enters);
}

static bool isWithin(Term Value, const Variables &Known) {
  bool IsWithin = true;
  walk(Value, [&](const Atom &Part) {
    bool IsNew = !Known.contains(&Part);
    IsWithin &= !(IsNew && isVariable(Part));
    return IsWithin && IsNew;
  });
  return IsWithin;
}

static void addFit(Term Value, const ir::Type &Ty, SmallVectorImpl<Term> &Conditions) {
  Interval Allowed = boundsOf(Ty), Possible = Value.bounds();
  if (Possible.Low < Allowed.Low)
    Conditions.push_back(isAtMost(Value.pool().constant(Allowed.Low), Value));
  if (Possible.High > Allowed.High)
    Conditions.push_back(isAtMost(Value, Value.pool().constant(Allowed.High)));
}

SmallVector<Term> argumentsFit(const Operation &Call) {
  SmallVector<Term> Conditions;
  for (const Argument &Arg : Call.Arguments)
    if (Arg.Declared && Arg.Declared->Kind == ir::Type::Integer && !Arg.Actual.Number.constant() &&
        !Arg.Actual.Number->HasAddress)
      addFit(Arg.Actual.Number, *Arg.Declared, Conditions);
  return Conditions;
}

namespace {

/// Turns a path into formulas. A merged branch says "either these conditions or those", which
/// matters only if its guard is made of variables that the rest of the path speaks of.
class PathReader {
public:
  std::vector<Formula> read(Path Constraints, ArrayRef<Term> Goals) {
    SmallVector<Term> Conditions(Goals);
    SmallVector<Path::Entry> Joins;
    for (std::optional<Path::Entry> Step = Constraints.newest(); Step;
         Step = Step->Before.newest()) {
      if (Step->Arms) {
        Joins.push_back(*Step);
        continue;
      }
      Conditions.push_back(Step->Condition);
      if (const auto *Branch = static_cast<const Decision *>(Step->Origin))
        for (Term Operand : Branch->Compared)
          if (Operand)
            addFit(Operand, *Branch->ComparedAs, Conditions);
    }
    std::vector<Formula> Clauses;
    for (Term Condition : Conditions) {
      walk(Condition, [&](const Atom &Part) { return Relevant.insert(&Part).second; });
      Clauses.push_back(Formula::holds(Condition));
    }
    for (const Path::Entry &Join : Joins)
      addJoin(Join, Clauses);
    return Clauses;
  }

private:
  void addJoin(const Path::Entry &Join, std::vector<Formula> &Clauses) {
    if (!isWithin(Join.Condition, Relevant))
      return;
    Formula IfTrue = readArm(Join.Arms->first, Join.Before, Join.Condition);
    Formula IfFalse = readArm(Join.Arms->second, Join.Before, negation(Join.Condition));
    if (IfTrue.Operands.size() > 1 || IfFalse.Operands.size() > 1)
      Clauses.push_back({Formula::Any, {}, {std::move(IfTrue), std::move(IfFalse)}});
  }

  Formula readArm(Path Arm, Path Fork, Term Guard) {
    Formula Conditions{Formula::All, {}, {Formula::holds(Guard)}};
    while (Arm != Fork && ++Visited <= limits::MergedConditions) {
      Path::Entry Step = *Arm.newest();
      if (Step.Arms)
        addJoin(Step, Conditions.Operands);
      else if (Step.Condition != Guard && isWithin(Step.Condition, Relevant))
        Conditions.Operands.push_back(Formula::holds(Step.Condition));
      Arm = Step.Before;
    }
    return Conditions;
  }

  /// The atoms of the conditions outside the merged branches.
  Variables Relevant;
  unsigned Visited = 0;
};

} // namespace

/// Groups the clauses that share variables, keyed by the index of one of them.
static MapVector<unsigned, Formula> groupByVariables(std::vector<Formula> Clauses,
                                                     SmallVectorImpl<unsigned> &GroupOfClause) {
  IntEqClasses Groups(Clauses.size());
  DenseMap<const Atom *, unsigned> FirstUse;
  for (auto [Index, Clause] : enumerate(Clauses))
    Clause.forEachCondition([&](Term Condition) {
      walk(Condition, [&](const Atom &Part) {
        if (!isVariable(Part) && !Part.Self.findAtom(isVariable))
          return false;
        auto [First, IsNew] = FirstUse.try_emplace(&Part, Index);
        Groups.join(First->second, Index);
        return IsNew;
      });
    });
  MapVector<unsigned, Formula> Grouped;
  for (auto [Index, Clause] : enumerate(Clauses))
    Grouped[GroupOfClause.emplace_back(Groups.findLeader(Index))].Operands.push_back(
        std::move(Clause));
  return Grouped;
}

Formula conditionsOn(Path Constraints, ArrayRef<Term> Values) {
  SmallVector<unsigned> GroupOfClause;
  Formula Related;
  for (auto &[Leader, Group] :
       groupByVariables(PathReader().read(Constraints, Values), GroupOfClause))
    // The values themselves come first in their groups, and are no conditions.
    if (size_t Own = count(ArrayRef(GroupOfClause).take_front(Values.size()), Leader))
      append_range(Related.Operands, drop_begin(Group.Operands, Own));
  return Related;
}

const Solution &WitnessFinder::solveOnce(const Formula &Conditions, Path Constraints,
                                         unsigned long Allowance) {
  std::vector<uint32_t> Key{static_cast<uint32_t>(Allowance)};
  Conditions.addKey(Key);
  auto [It, IsNew] = Solved.try_emplace(std::move(Key));
  if (IsNew)
    It->second = solve(Conditions, Allowance,
                       [&](const Atom &Variable) { return Constraints.range(Variable.Self); });
  return It->second;
}

/// Whether it is one test of one symbol, as of a status. The path's ranges are exact for that.
static bool isSingleTest(const Formula &Group) {
  return Group.Operands.size() == 1 && Group.Operands[0].Kind == Formula::Holds &&
         Group.Operands[0].Condition->Weight <= 2;
}

static bool isOfInputs(const Formula &Group) {
  bool AreInputs = true;
  Group.forEachCondition(
      [&](Term Condition) { AreInputs &= Condition->Confidence == Certainty::Free; });
  return AreInputs;
}

Solution WitnessFinder::find(Path Constraints, ArrayRef<Term> Goals, unsigned long Allowance) {
  SmallVector<unsigned> GroupOfClause;
  Solution Witness;
  for (const auto &[Leader, Group] :
       groupByVariables(PathReader().read(Constraints, Goals), GroupOfClause)) {
    bool HasGoal = is_contained(ArrayRef(GroupOfClause).take_front(Goals.size()), Leader);
    if (!HasGoal && isSingleTest(Group))
      continue;
    const Solution &Part = solveOnce(Group, Constraints, Allowance);
    // A value that is no input is not ours to choose: the program computes one that gets it here.
    if (!HasGoal && Part.Outcome != Solution::Impossible && !isOfInputs(Group))
      continue;
    Witness.Outcome = std::max(Witness.Outcome, Part.Outcome);
    if (HasGoal)
      Witness.Values.add(Part.Values);
  }
  return Witness;
}

/// Whether the condition holds for all large values of its symbols, as `size > 0` does.
static bool isLowerBound(Term Condition) {
  const Atom *Test = Condition.atom();
  return Test && Test->Kind == Atom::NonNegative &&
         all_of(Test->Args[0]->Parts, [](const Monomial &Part) { return Part.Coefficient > 0; });
}

bool assumesSecondPass(Path Constraints) {
  SmallVector<Site> Tests;
  for (std::optional<Path::Entry> Step = Constraints.newest(); Step; Step = Step->Before.newest()) {
    const auto *Branch = static_cast<const Decision *>(Step->Origin);
    if (!Branch || Step->Condition->Confidence == Certainty::Free ||
        !Branch->Branch.Frame->Running->flow().loopAt(Branch->Block))
      continue;
    // The first pass needed no assumption if the length is known to be positive.
    bool NeedsTwo = isLowerBound(Step->Condition) && Step->Condition.atom()->Args[0]->Constant < -1;
    if (NeedsTwo || is_contained(Tests, Branch->Branch))
      return true;
    Tests.push_back(Branch->Branch);
  }
  return false;
}

/// The variables in what the operation is given. A test of one, as `if (data) release(data)`, is a
/// precaution, and does not choose what to do.
static Variables operandsOf(const Operation &Call) {
  Variables Operands;
  auto Add = [&](const Atom &Variable) { Operands.insert(&Variable); };
  for (const Argument &Arg : Call.Arguments)
    forEachVariable(Arg.Actual.Number, Add);
  for (const Use &Operand : Call.Uses)
    forEachVariable(Operand.Address.Number, Add);
  return Operands;
}

const Activation *findUncertainGuard(const Operation &Call) {
  SmallPtrSet<const Activation *, 8> Called;
  for (const Activation *Frame = Call.Where.Frame; Frame->Caller; Frame = Frame->Caller.Frame)
    if (Frame->Running->isUsers())
      Called.insert(Frame);
  Variables Operands = operandsOf(Call);
  auto IsUncertain = [&](const Atom &Part) {
    return isVariable(Part) && Part.Self->Confidence != Certainty::Free &&
           !Operands.contains(&Part);
  };
  for (std::optional<Path::Entry> Step = Call.path().newest(); Step; Step = Step->Before.newest()) {
    const auto *Branch = static_cast<const Decision *>(Step->Origin);
    if (Branch && Called.contains(Branch->Branch.Frame) && Step->Condition.findAtom(IsUncertain) &&
        !isLowerBound(Step->Condition) &&
        choosesWork(*Branch->Branch.Frame->Running, Branch->Block, Branch->Arm))
      return Branch->Branch.Frame;
  }
  return nullptr;
}

} // namespace cudalint::analysis
