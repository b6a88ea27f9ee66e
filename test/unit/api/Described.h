// A table with a test's own descriptions.
#pragma once

#include "api/Table.h"

#include <gtest/gtest.h>

namespace cudalint::api {

class Described : public testing::Test {
protected:
  /// The error in `Text`, which begins on line 2, or nothing.
  std::string errorIn(const std::string &Text) {
    return llvm::toString(Api.add(Preamble + Text, "my.api"));
  }

  /// The entry for `f` that `Text` describes.
  const Entry &entry(const std::string &Text, size_t ArgumentCount) {
    EXPECT_EQ(errorIn(Text), "");
    const Entry *Match = Api.find("f", ArgumentCount);
    EXPECT_NE(Match, nullptr);
    return Match ? *Match : EmptyEntry;
  }

  Table Api;

private:
  std::string Preamble =
      "library mine \"Mine\" handle box \"box\" memory slab \"slab\" device const SEVEN = 7\n";
  Entry EmptyEntry;
};

} // namespace cudalint::api
