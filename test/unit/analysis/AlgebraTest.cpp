// The size algebra against brute force.
#include "Formulas.h"
#include "analysis/algebra/Sizes.h"
#include "analysis/algebra/TermText.h"

#include "gtest/gtest.h"

#include <map>

namespace cudalint::analysis {
namespace {

constexpr unsigned Seeds = 1500;

/// A path of random conditions, and the assignments that meet them all.
struct Walk {
  Path On;
  std::vector<bool> Allowed;

  /// Returns false, having checked that nothing meets it, if the path refuses the condition.
  bool take(const Formulas::Formula &Condition, bool Holds = true) {
    std::vector<bool> Left = Allowed;
    for (size_t Index = 0; Index < Left.size(); ++Index)
      Left[Index] = Left[Index] && (Condition.Values[Index] != 0) == Holds;
    if (On.assume(Holds ? Condition.Symbolic : negation(Condition.Symbolic))) {
      Allowed = Left;
      return true;
    }
    EXPECT_EQ(std::ranges::count(Left, true), 0) << "a possible path was refused";
    return false;
  }
};

Walk randomWalk(Formulas &Make, PathArena &Paths) {
  Walk Made{Paths.start(), std::vector(Make.Assignments.size(), true)};
  for (unsigned Count = Make.below(4); Count > 0; --Count)
    Made.take(Make.condition(1));
  return Made;
}

void expectSound(Formulas &Make, const Walk &Taken, const Formulas::Formula &Asked) {
  Interval Range = Taken.On.range(Asked.Symbolic);
  Term Resolved = Taken.On.resolve(Asked.Symbolic);
  for (size_t Index = 0; Index < Asked.Values.size(); ++Index) {
    if (!Taken.Allowed[Index])
      continue;
    ASSERT_TRUE(Range.contains(Asked.Values[Index]));
    ASSERT_TRUE(
        Make.evaluate(Resolved, Make.Assignments[Index]).bounds().contains(Asked.Values[Index]));
  }
}

TEST(Algebra, SimplifyingKeepsEveryValue) {
  unsigned Exact = 0;
  for (unsigned Seed = 0; Seed < Seeds; ++Seed) {
    Formulas Make(Seed);
    Formulas::Formula Made = Make.number(3);
    Exact += Made.Symbolic->Known == Certainty::Free;
    for (size_t Index = 0; Index < Made.Values.size(); ++Index) {
      ASSERT_TRUE(Make.evaluate(Made.Symbolic, Make.Assignments[Index])
                      .bounds()
                      .contains(Made.Values[Index]))
          << Seed;
      ASSERT_TRUE(Made.Symbolic.bounds().contains(Made.Values[Index])) << Seed;
    }
  }
  EXPECT_GT(Exact, Seeds * 9 / 10);
}

TEST(Algebra, APathAllowsEveryValueThatMeetsItsConditions) {
  for (unsigned Seed = 0; Seed < Seeds; ++Seed) {
    SCOPED_TRACE(Seed);
    Formulas Make(Seed);
    PathArena Paths(Make.Pool);
    expectSound(Make, randomWalk(Make, Paths), Make.number(2));
  }
}

TEST(Algebra, AJoinAllowsBothOfItsPaths) {
  for (unsigned Seed = 0; Seed < Seeds; ++Seed) {
    SCOPED_TRACE(Seed);
    Formulas Make(Seed);
    PathArena Paths(Make.Pool);
    Walk Left = randomWalk(Make, Paths);
    Walk Right = Left;
    Formulas::Formula Guard = Make.condition(1);
    if (!Left.take(Guard) || !Right.take(Guard, false))
      continue;
    Left.take(Make.condition(1));
    Right.take(Make.condition(1));
    Walk Both{Path::join(Left.On, Right.On).Both, Left.Allowed};
    for (size_t Index = 0; Index < Both.Allowed.size(); ++Index)
      Both.Allowed[Index] = Left.Allowed[Index] || Right.Allowed[Index];
    Both.take(Guard, Make.below(2) == 0);
    expectSound(Make, Both, Make.number(2));
  }
}

TEST(Algebra, AnExcessOrAResidueHoldsForEveryValue) {
  unsigned Excesses = 0;
  unsigned Residues = 0;
  for (unsigned Seed = 0; Seed < Seeds; ++Seed) {
    Formulas Make(Seed);
    PathArena Paths(Make.Pool);
    Walk Taken = randomWalk(Make, Paths);
    Formulas::Formula Need = Make.number(2);
    Formulas::Formula Capacity = Make.number(2);
    bool Exceeds = excess(Need.Symbolic, Capacity.Symbolic, Taken.On) == Excess::Always;
    std::optional<Int> Past = residue(Need.Symbolic, 2);
    Excesses += Exceeds;
    Residues += Past.has_value();
    for (size_t Index = 0; Index < Need.Values.size(); ++Index) {
      ASSERT_TRUE(!Exceeds || !Taken.Allowed[Index] || Need.Values[Index] > Capacity.Values[Index])
          << Seed;
      ASSERT_TRUE(!Past || (Need.Values[Index] & 1) == *Past) << Seed;
    }
  }
  EXPECT_GT(Excesses, Seeds / 20);
  EXPECT_GT(Residues, Seeds / 20);
}

TEST(Algebra, SizesAreComparedByHowTheyGrow) {
  Terms Pool;
  PathArena Paths(Pool);
  Term N = Pool.symbol({1, INT32_MAX}, Certainty::Free, "n");
  Term M = Pool.symbol({1, INT32_MAX}, Certainty::Free, "m");
  EXPECT_EQ(excess(N * 8, N * 4, Paths.start()), Excess::Always);
  EXPECT_EQ(excess(N * N, N * 4, Paths.start()), Excess::WhenLarge);
  EXPECT_EQ(excess(N * N, N * 4, *Paths.start().assuming(isAtMost(N, Pool.constant(4)))),
            Excess::NotShown);
  EXPECT_EQ(excess(M, N, Paths.start()), Excess::NotShown);
  EXPECT_EQ(excess(M, N, *Paths.start().assuming(isLess(N, M))), Excess::Always);
  EXPECT_EQ(excess(N, Pool.constant(1024), Paths.start()), Excess::NotShown);
  EXPECT_EQ(TermText()((N - 1) * N + 1), "n*n - n + 1");
}

TEST(IntMap, CopiesStayApartAndReportTheirDifferences) {
  std::mt19937 Random(1);
  IntMap<int> Maps[2];
  std::map<uint32_t, int> Expected[2];
  for (int Step = 1; Step < 5000; ++Step) {
    unsigned Side = Random() % 2;
    uint32_t Key = (Random() % 40) << (Random() % 3 * 13);
    if (Random() % 50 == 0) {
      Maps[Side] = Maps[!Side];
      Expected[Side] = Expected[!Side];
    } else if (Random() % 3 == 0) {
      Maps[Side].erase(Key);
      Expected[Side].erase(Key);
    } else {
      Maps[Side][Key] = Expected[Side][Key] = Step;
    }
    std::map<uint32_t, int> Rebuilt;
    Maps[0].forEach([&](uint32_t Each, int Value) { Rebuilt[Each] = Value; });
    ASSERT_EQ(Rebuilt, Expected[0]);
    Maps[0].forEachDifference(Maps[1], [&](uint32_t Each, const int *, const int *Theirs) {
      if (Theirs)
        Rebuilt[Each] = *Theirs;
      else
        Rebuilt.erase(Each);
    });
    ASSERT_EQ(Rebuilt, Expected[1]);
  }
}

} // namespace
} // namespace cudalint::analysis
