// Records as bytes.

#include "support/Archive.h"

#include <gtest/gtest.h>

using namespace cudalint;

namespace {

struct Record {
  std::vector<std::string> Names;
  std::optional<uint64_t> Number;
  double Share = 0;

  bool operator==(const Record &) const = default;
};

void fields(auto &Visit, Record &Value) { Visit(Value.Names, Value.Number, Value.Share); }

} // namespace

TEST(Archive, ReadsBackWhatItWroteAndNothingShorterOrLonger) {
  Record Original{{"", std::string("a\0b", 3)}, UINT64_MAX, 0.25};
  std::string Bytes = pack(Original);
  EXPECT_EQ(unpack<Record>(Bytes), Original);
  EXPECT_EQ(unpack<Record>(Bytes + "x"), std::nullopt);
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_EQ(unpack<Record>(Bytes.substr(0, Size)), std::nullopt) << Size;
}

TEST(Archive, ADigestKeepsItsPartsApart) { EXPECT_NE(digestOf("ab", "c"), digestOf("a", "bc")); }
