// The patterns of .gitignore.

#include "support/IgnoreRules.h"

#include <gtest/gtest.h>

using namespace cudalint;

static bool covers(const char *Patterns, const std::string &Path) {
  IgnoreRules Rules;
  Rules.add(Patterns, "/top");
  return Rules.covers("/top/" + Path);
}

TEST(Ignore, ASlashAnchorsAPattern) {
  EXPECT_TRUE(covers("gen", "a/gen/x.cu"));
  EXPECT_FALSE(covers("/gen", "a/gen/x.cu"));
  EXPECT_TRUE(covers("a/*.cu", "a/x.cu"));
  EXPECT_FALSE(covers("a/*.cu", "b/a/x.cu"));
  EXPECT_FALSE(covers("a/*.cu", "a/b/x.cu"));
}

TEST(Ignore, ATrailingSlashMeansFolders) {
  EXPECT_TRUE(covers("x.cu/", "x.cu/y.cu"));
  EXPECT_FALSE(covers("x.cu/", "x.cu"));
}

TEST(Ignore, TwoStarsSpanFolders) {
  EXPECT_TRUE(covers("**/gen/*.cu", "gen/x.cu"));
  EXPECT_TRUE(covers("a/**/x.cu", "a/b/c/x.cu"));
  EXPECT_TRUE(covers("a/**", "a/b/x.cu"));
  EXPECT_FALSE(covers("a/**", "a"));
}

TEST(Ignore, ManyDoubleStars) {
  std::string Pattern, Path;
  for (int Count = 0; Count < 40; ++Count) {
    Pattern += "**/a/";
    Path += "a/a/";
  }
  EXPECT_TRUE(covers((Pattern + "x.c*").c_str(), Path + "x.cu"));
  EXPECT_FALSE(covers((Pattern + "y.c*").c_str(), Path + "x.cu"));
}

TEST(Ignore, NegationCannotReachIntoAnIgnoredFolder) {
  EXPECT_FALSE(covers("*.cu\n!x.cu", "x.cu"));
  EXPECT_TRUE(covers("!x.cu\n*.cu", "x.cu"));
  EXPECT_TRUE(covers("gen/\n!x.cu", "gen/x.cu"));
}

TEST(Ignore, CommentsEscapesAndLineEnds) {
  EXPECT_FALSE(covers("#x.cu", "#x.cu"));
  EXPECT_TRUE(covers("\\#x.cu", "#x.cu"));
  EXPECT_TRUE(covers("[xy].cu  \r\n", "y.cu"));
  EXPECT_TRUE(covers("x\\ ", "x "));
}

TEST(Ignore, PatternsStayInTheirFolder) {
  IgnoreRules Rules;
  Rules.add("*", "/top");
  EXPECT_FALSE(Rules.covers("/topmost/x.cu"));
}
