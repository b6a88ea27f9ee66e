#include "analysis/solver/Repair.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace cudalint::analysis {

static void forEachAtom(const Formula &Conditions, function_ref<void(const Atom &)> Visit) {
  Conditions.forEachCondition([&](Term Condition) {
    Condition.findAtom([&](const Atom &Part) {
      Visit(Part);
      return false;
    });
  });
}

namespace {

class Repairer {
public:
  Repairer(const Formula &Conditions, function_ref<Int(const Atom &)> Preferred,
           ArrayRef<const Atom *> Kept)
      : Kept(Kept) {
    addClauses(Conditions);
    for (const Formula *Clause : Clauses)
      analysis::forEachAtom(*Clause, [&](const Atom &Part) {
        AtomsOf[Clause].insert(&Part);
        if (!isVariable(Part))
          return;
        if (!Values.has(Part))
          Values.set(Part, Preferred(Part));
        ClausesOn[&Part].insert(Clause);
      });
  }

  std::optional<Assignment> run() {
    // Each move that is no cut leaves fewer clauses broken, so this ends.
    constexpr unsigned MostCuts = 6;
    while (Cuts <= MostCuts) {
      const auto *Broken =
          find_if(Clauses, [&](const Formula *Clause) { return !Values.satisfies(*Clause); });
      if (Broken == Clauses.end())
        return Values;
      mend(**Broken);
    }
    return std::nullopt;
  }

private:
  /// Visits each once, though a long condition may hold it many times.
  void forEachAtom(const Formula &Clause, function_ref<void(const Atom &)> Visit) const {
    if (auto Found = AtomsOf.find(&Clause); Found != AtomsOf.end())
      for (const Atom *Part : Found->second)
        Visit(*Part);
  }

  void addClauses(const Formula &Conditions) {
    if (Conditions.Kind != Formula::All)
      return Clauses.push_back(&Conditions);
    for (const Formula &Part : Conditions.Operands)
      addClauses(Part);
  }

  Int valueOf(const Atom &Variable) const { return Values.evaluate(Variable.Self).value_or(0); }

  int countBroken(ArrayRef<const Formula *> Among) const {
    return static_cast<int>(
        count_if(Among, [&](const Formula *Clause) { return !Values.satisfies(*Clause); }));
  }

  /// The least number that all divisors and masks in the clauses divide.
  Int commonMultiple(ArrayRef<const Formula *> Among) const {
    constexpr Int Largest = 1 << 20;
    Int Multiple = 1;
    for (const Formula *Clause : Among)
      forEachAtom(*Clause, [&](const Atom &Part) {
        if (Part.Kind != Atom::Rem && Part.Kind != Atom::BitAnd && Part.Kind != Atom::Div)
          return;
        Int Divisor = Values.evaluate(Part.Args[1]).value_or(0) + (Part.Kind == Atom::BitAnd);
        if (Divisor > 0 && Divisor <= Largest && Multiple <= Largest)
          Multiple *= Divisor / greatestCommonDivisor(Multiple, Divisor);
      });
    return Multiple;
  }

  SmallVector<Int, 64> candidates(const Formula &Clause, const Atom &Variable, Int MultipleOfAll) {
    Int Now = valueOf(Variable), Step = std::max<Int>(magnitude(Now) / 2, 1);
    SmallVector<Int> Seeds{Now};
    // Where each comparison would tip, were it linear.
    forEachAtom(Clause, [&](const Atom &Test) {
      if (Test.Kind != Atom::NonNegative && Test.Kind != Atom::IsZero)
        return;
      std::optional<Int> Here = Values.evaluate(Test.Args[0]);
      Values.set(Variable, Now + Step);
      std::optional<Int> There = Values.evaluate(Test.Args[0]);
      Values.set(Variable, Now);
      if (Here && There && *Here != *There && magnitude(*Here) < Int(1) << 62)
        Seeds.push_back(Now - *Here * Step / (*There - *Here));
    });
    SmallVector<Int, 64> All;
    for (Int Multiple : {Int(1), commonMultiple(&Clause), MultipleOfAll})
      for (Int Seed : Seeds)
        for (Int Shift : {0, 1, -1})
          All.push_back((floorDiv(Seed, Multiple) + Shift) * Multiple);
    for (Int Power = Int(1) << 32; Power > 0; Power /= 2)
      if (Power <= 2 * Now)
        All.push_back(Power);
    sort(All);
    All.erase(unique(All), All.end());
    return All;
  }

  /// The variable, and those that a clause which holds says are equal to it. They move together.
  SmallVector<const Atom *, 2> equatedWith(const Atom &Variable) const {
    SmallVector<const Atom *, 2> Equal{&Variable};
    for (const Formula *Clause : ClausesOn.at(&Variable)) {
      const Atom *Test = Clause->Condition ? Clause->Condition.atom() : nullptr;
      if (!Test || Test->Kind != Atom::IsZero || Test->Args[0]->Parts.size() != 2 ||
          !Values.satisfies(*Clause))
        continue;
      for (Term Other : {Variable.Self - Test->Args[0], Variable.Self + Test->Args[0]})
        if (Other.atom() && isVariable(*Other.atom()))
          Equal.push_back(Other.atom());
    }
    return Equal;
  }

  void set(ArrayRef<const Atom *> Variables, Int Value) {
    for (const Atom *Variable : Variables)
      Values.set(*Variable, Value);
  }

  void mend(const Formula &Clause) {
    SmallSetVector<const Atom *, 4> Variables;
    forEachAtom(Clause, [&](const Atom &Part) {
      if (isVariable(Part))
        Variables.insert(&Part);
    });
    SmallVector<const Atom *, 2> Best;
    Int BestValue = 0;
    // Whether a kept variable moves, how many clauses more are broken, and how far it moves.
    std::tuple<bool, int, Int> Least{true, 0, 0};
    Int MultipleOfAll = commonMultiple(Clauses);
    for (const Atom *Variable : Variables) {
      Int Now = valueOf(*Variable);
      SmallVector<const Atom *, 2> Moved = equatedWith(*Variable);
      SmallSetVector<const Formula *, 8> Affected;
      for (const Atom *Each : Moved)
        Affected.insert_range(ClausesOn.at(Each));
      bool MovesKept = any_of(Moved, [&](const Atom *Each) { return is_contained(Kept, Each); });
      int BrokenNow = countBroken(Affected.getArrayRef());
      for (Int Candidate : candidates(Clause, *Variable, MultipleOfAll)) {
        set(Moved, Candidate);
        bool IsAllowed =
            all_of(Moved, [&](const Atom *Each) { return Each->Bounds.contains(Candidate); });
        if (!IsAllowed || !Values.satisfies(Clause))
          continue;
        int MoreBroken = countBroken(Affected.getArrayRef()) - BrokenNow;
        if (std::tuple Cost(MovesKept, MoreBroken, magnitude(Candidate - Now));
            MoreBroken < 0 && Cost < Least)
          std::tie(Least, Best, BestValue) = std::tuple(Cost, Moved, Candidate);
      }
      set(Moved, Now);
    }
    if (!Best.empty())
      return set(Best, BestValue);
    ++Cuts;
    // Most likely a product is too large.
    for (const Atom *Variable : Variables)
      Values.set(*Variable, std::clamp<Int>((valueOf(*Variable) + 3) / 4, Variable->Bounds.Low,
                                            Variable->Bounds.High));
  }

  ArrayRef<const Atom *> Kept;
  SmallVector<const Formula *> Clauses;
  DenseMap<const Atom *, SmallSetVector<const Formula *, 4>> ClausesOn;
  DenseMap<const Formula *, SmallSetVector<const Atom *, 8>> AtomsOf;
  Assignment Values;
  unsigned Cuts = 0;
};

} // namespace

std::optional<Assignment> repair(const Formula &Conditions,
                                 function_ref<Int(const Atom &)> Preferred,
                                 ArrayRef<const Atom *> Kept) {
  std::optional<Assignment> Values = Repairer(Conditions, Preferred, Kept).run();
  // A move that spares them can be a dead end.
  return Values || Kept.empty() ? Values : Repairer(Conditions, Preferred, {}).run();
}

void lower(Assignment &Values, const Formula &Conditions) {
  forEachAtom(Conditions, [&](const Atom &Variable) {
    Int Now = isVariable(Variable) ? Values.evaluate(Variable.Self).value_or(0) : 0;
    for (Int Step = Now - std::max<Int>(Variable.Bounds.Low, 0); Step > 0;) {
      Values.set(Variable, Now - Step);
      if (Values.satisfies(Conditions))
        Now -= Step;
      Values.set(Variable, Now);
      Step = std::min((Step + (Step > 1)) / 2, Now - std::max<Int>(Variable.Bounds.Low, 0));
    }
  });
}

} // namespace cudalint::analysis
