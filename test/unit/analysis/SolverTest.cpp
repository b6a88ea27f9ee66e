// Holds the solver's answers on seeded random formulas against brute force.
#include "Formulas.h"

#include "analysis/queries/Witnesses.h"
#include "analysis/solver/Bounding.h"
#include "analysis/solver/Repair.h"

#include "gtest/gtest.h"

namespace cudalint::analysis {
namespace {

/// Two conditions that must both hold, and two of which one must.
struct Problem {
  Problem(Formulas &Source, unsigned Depth) {
    for (Formulas::Formula &Part : Parts) {
      Part = Source.condition(Depth);
      IsExact &= Part.Symbolic->Confidence == Certainty::Free;
    }
    auto Holds = [&](size_t Index) { return Formula::holds(Parts[Index].Symbolic); };
    Conditions.Operands = {Holds(0), Holds(1), {Formula::Any, {}, {Holds(2), Holds(3)}}};
  }

  bool holdsAt(size_t Index) const {
    auto Holds = [&](size_t Part) { return Parts[Part].Values[Index] != 0; };
    return Holds(0) && Holds(1) && (Holds(2) || Holds(3));
  }

  Formulas::Formula Parts[4];
  Formula Conditions;
  /// No part of it was forgotten.
  bool IsExact = true;
};

TEST(Solver, BoundsRefuteOnlyWhatCannotHold) {
  unsigned Refuted = 0;
  for (unsigned Seed = 0; Seed < 2000; ++Seed) {
    Formulas Source(Seed);
    Problem Task(Source, 1);
    Formulas::Formula Goal = Source.condition(1);
    if (!Task.IsExact || Goal.Symbolic.constant() ||
        !isRefutedByBounds(Goal.Symbolic, Task.Conditions))
      continue;
    ++Refuted;
    for (size_t Index = 0; Index < Goal.Values.size(); ++Index)
      ASSERT_FALSE(Goal.Values[Index] != 0 && Task.holdsAt(Index)) << "seed " << Seed;
  }
  EXPECT_GT(Refuted, 0U);
}

TEST(Solver, RepairsToTheNearestMultipleAndWithinAProduct) {
  Terms Pool;
  Term Rows = Pool.symbol({1, INT32_MAX}, Certainty::Free);
  Term Columns = Pool.symbol({1, INT32_MAX}, Certainty::Free);
  auto Divides = [&](Int Divisor) {
    return Formula::holds(isZero(apply(Atom::Rem, Rows, Pool.constant(Divisor))));
  };
  auto Prime = [](const Atom &) { return Int(1031); };

  Assignment Values =
      repair({Formula::All, {}, {Divides(32), Divides(3)}}, Prime).value_or(Assignment());
  EXPECT_TRUE(Values.evaluate(Rows) == Int(1056));

  Formula Small = Formula::holds(isAtMost(Rows * Columns, Pool.constant(1024)));
  EXPECT_TRUE(repair(Small, Prime).value_or(Assignment()).satisfies(Small));
  Formula Large = Formula::holds(isLess(Pool.constant(1024), Rows));
  EXPECT_FALSE(repair({Formula::All, {}, {Small, Large}}, Prime));

  // As after a loop over all elements: its counter goes up, though the size has less far to go.
  Formula Finished = Formula::holds(isAtMost(Rows * Rows, Columns));
  Values = repair(Finished, Prime, Rows.atom()).value_or(Assignment());
  EXPECT_TRUE(Values.evaluate(Rows) == Int(1031));
}

TEST(Solver, AgreesWithBruteForce) {
  unsigned Solvable = 0, Found = 0, Unsolvable = 0, Refuted = 0;
  for (unsigned Seed = 0; Seed < 500; ++Seed) {
    Formulas Source(Seed);
    Problem Task(Source, 1 + Seed % 2);
    if (!Task.IsExact)
      continue;
    Solution Answer = solve(Task.Conditions);
    bool HasSolution = false, HasThisSolution = false;
    for (size_t Index = 0; Index < Source.Assignments.size(); ++Index) {
      HasSolution |= Task.holdsAt(Index);
      HasThisSolution |= Task.holdsAt(Index) && Source.agrees(Answer.Values, Index);
    }
    ASSERT_FALSE(Answer.Outcome == Solution::Found && !HasThisSolution) << "seed " << Seed;
    ASSERT_FALSE(Answer.Outcome == Solution::Impossible && HasSolution) << "seed " << Seed;
    ++(HasSolution ? Solvable : Unsolvable);
    Found += Answer.Outcome == Solution::Found;
    Refuted += Answer.Outcome == Solution::Impossible;
  }
  // A solver that never decides would pass the assertions above.
  EXPECT_GT(Solvable, 150U);
  EXPECT_GT(Unsolvable, 150U);
  EXPECT_GE(Found * 100, Solvable * 95);
  EXPECT_GE(Refuted * 100, Unsolvable * 70);
}

TEST(Witnesses, NeverRefuteAMergedPathThatSomeInputTakes) {
  unsigned Refuted = 0;
  for (unsigned Seed = 0; Seed < 300; ++Seed) {
    Formulas Source(Seed);
    Problem Task(Source, 1);
    auto Condition = [&](size_t Index) { return Task.Parts[Index].Symbolic; };
    PathArena Paths(Source.Pool);
    std::optional<Path> Fork = Paths.start().assuming(Condition(0));
    std::optional<Path> First = Fork ? Fork->assuming(Condition(2)) : std::nullopt;
    std::optional<Path> Second = Fork ? Fork->assuming(negation(Condition(2))) : std::nullopt;
    if (!Task.IsExact || !First || !Second || !Second->assume(Condition(3)))
      continue;
    Solution Answer = WitnessFinder().find(Path::join(*First, *Second).Both, Condition(1));
    Refuted += Answer.Outcome == Solution::Impossible;
    for (size_t Index = 0; Index < Source.Assignments.size(); ++Index)
      ASSERT_FALSE(Answer.Outcome == Solution::Impossible && Task.holdsAt(Index))
          << "seed " << Seed;
  }
  EXPECT_GT(Refuted, 10U);
}

struct Sizes : testing::Test {
  Term size() { return Pool.symbol({1, INT32_MAX}, Certainty::Free); }
  static Solution solveAll(llvm::ArrayRef<Term> Conditions) {
    Formula All;
    for (Term Condition : Conditions)
      All.Operands.push_back(Formula::holds(Condition));
    return solve(All);
  }

  Terms Pool;
  Term N = size(), M = size();
};

TEST_F(Sizes, ARoundedUpGridCoversItsWork) {
  Term Threads = apply(Atom::Div, N + 255, Pool.constant(256)) * 256;
  EXPECT_EQ(solveAll({isLess(Threads, N)}).Outcome, Solution::Impossible);
  EXPECT_TRUE(solveAll({isLess(N, Threads), isLess(Pool.constant(255), N)}).Values.evaluate(N) ==
              Int(257));
}

TEST_F(Sizes, ProductsArePinnedWithinThePath) {
  Solution Large =
      solveAll({isLess(Pool.constant(Int(1) << 40), N * M), isLess(N, Pool.constant(2000))});
  ASSERT_EQ(Large.Outcome, Solution::Found);
  EXPECT_TRUE(*Large.Values.evaluate(N * M) > Int(1) << 40);
  Term Threads = apply(Atom::Div, N + M - 1, M) * M;
  EXPECT_EQ(solveAll({isLess(Threads, N)}).Outcome, Solution::NotFound);
}

TEST_F(Sizes, GivesUpOnTooManyVariables) {
  std::vector<Term> Chain;
  while (Chain.size() < 100) {
    Chain.push_back(isLess(N, M));
    N = std::exchange(M, size());
  }
  EXPECT_EQ(solveAll(Chain).Outcome, Solution::Undecided);
}

} // namespace
} // namespace cudalint::analysis
