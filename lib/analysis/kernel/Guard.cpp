#include "analysis/kernel/Guard.h"

using namespace llvm;

namespace cudalint::analysis {

static unsigned depthOf(const Guard *Last) { return Last ? Last->Depth : 0; }

void forEachCondition(const Guard &Clause, function_ref<void(const Guard &)> Visit) {
  if (Clause.Condition)
    return Visit(Clause);
  for (const Guard *Arm : Clause.Arms)
    forEachCondition(Arm, Clause.Before, Visit);
}

void forEachCondition(const Guard *Last, const Guard *First,
                      function_ref<void(const Guard &)> Visit) {
  forEachClause(Last, First, [&](const Guard &Clause) { forEachCondition(Clause, Visit); });
}

const Guard *commonGuard(const Guard *A, const Guard *B) {
  while (A != B) {
    const Guard *&Deeper = depthOf(A) >= depthOf(B) ? A : B;
    Deeper = Deeper->Before;
  }
  return A;
}

static double shareOf(const Guard *Last, const Guard *First) {
  double Share = 1;
  forEachClause(Last, First, [&](const Guard &Clause) { Share *= Clause.Share; });
  return Share;
}

static Term conjunction(const Guard *Last, const Guard *First, Terms &Pool) {
  Term All = Pool.constant(1);
  forEachClause(Last, First, [&](const Guard &Clause) {
    Term Holds = Clause.Condition
                     ? Clause.Condition
                     : choice(conjunction(Clause.Arms[0], Clause.Before, Pool), Pool.constant(1),
                              conjunction(Clause.Arms[1], Clause.Before, Pool));
    All = All.is(1) ? Holds : choice(Holds, All, Pool.constant(0));
  });
  return All;
}

Guard &Guards::add(Guard Clause) {
  Clause.Depth = depthOf(Clause.Before) + 1;
  return Clauses.emplace_back(Clause);
}

/// `a && b` that went through a variable is a choice. As two clauses, each can be used alone.
const Guard *Guards::addParts(Guard &Whole) {
  const Atom *Merged = Whole.Condition.atom();
  if (!Merged || Merged->Kind != Atom::Choice || !(Merged->Args[1].is(0) || Merged->Args[2].is(0)))
    return &Whole;
  bool TakesFirst = Merged->Args[2].is(0);
  Whole.Condition = TakesFirst ? Merged->Args[0] : negation(Merged->Args[0]);
  const Guard *First = addParts(Whole);
  return addParts(add({.Before = First,
                       .Condition = Merged->Args[TakesFirst ? 1 : 2],
                       .Branch = Whole.Branch,
                       .IsLoopTest = Whole.IsLoopTest}));
}

std::pair<const Guard *, const Guard *> Guards::fork(Guard Clause) {
  Clause.Share = 0.5;
  Clause.Selector = Clause.Condition;
  Guard &IfTrue = add(Clause);
  Clause.Selector = Clause.Condition = negation(Clause.Condition);
  Clause.Test = Clause.Test.negated();
  Guard &IfFalse = add(Clause);
  IfTrue.Otherwise = &IfFalse;
  IfFalse.Otherwise = &IfTrue;
  return {addParts(IfTrue), addParts(IfFalse)};
}

const Guard *Guards::require(const Guard *Before, Term Condition, bool IsLoopTest) {
  return Condition.is(1)
             ? Before
             : &add({.Before = Before, .Condition = Condition, .IsLoopTest = IsLoopTest});
}

const Guard *Guards::either(const Guard *Before, const Guard *A, const Guard *B, bool IsLoopTest) {
  if (A == Before || B == Before)
    return Before;
  return &add({.Before = Before, .Arms = {A, B}, .IsLoopTest = IsLoopTest});
}

Guards::Join Guards::join(const Guard *A, const Guard *B, Terms &Pool) {
  const Guard *Common = commonGuard(A, B);
  const Guard *FirstOfA = nullptr, *FirstOfB = nullptr;
  forEachClause(A, Common, [&](const Guard &Clause) { FirstOfA = &Clause; });
  forEachClause(B, Common, [&](const Guard &Clause) { FirstOfB = &Clause; });
  if (!FirstOfA || !FirstOfB)
    return {Common, Pool.forgotten(Interval::boolean())};

  Term Selector = FirstOfA->Otherwise == FirstOfB ? FirstOfA->Selector
                  : FirstOfA->Condition           ? conjunction(A, Common, Pool)
                                                  : negation(conjunction(B, Common, Pool));
  double Share = shareOf(A, Common) + shareOf(B, Common);
  return {Share >= 1 ? Common : &add({.Before = Common, .Arms = {A, B}, .Share = Share}), Selector};
}

} // namespace cudalint::analysis
