// Judges findings by a log that is already written.
#pragma once

#include "confirm/fixtures/Grade.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>

namespace cudalint::confirm {

/// `Api` is empty for a finding with no call.
inline report::Finding findingAt(llvm::StringRef Check, llvm::StringRef Api, llvm::StringRef File,
                                 uint32_t Line) {
  report::Finding Found{.Where = {("/linted/" + File).str(), Line}, .Check = Check.str()};
  if (!Api.empty())
    Found.Call = {Api.str(), Found.Where.File, Line, Line};
  return Found;
}

inline TwinRun replay(llvm::StringRef Log, std::vector<report::Finding> Findings) {
  static const api::Table Table;
  TwinRun Run{{std::move(Findings)}};
  Judge Bench(Run.Linted, Table);
  for (llvm::StringRef Record : llvm::split(Log.trim(), '\n'))
    EXPECT_EQ(llvm::toString(Bench.read(Record.trim())), "");
  Run.Seen = Bench.finish();
  return Run;
}

/// As "confirmed: EVIDENCE".
inline std::string verdictOn(llvm::StringRef Log, report::Finding Found) {
  Judgement Judged = replay(Log, {std::move(Found)}).Seen.Judgements.front();
  return (name(Judged.Result) + ": " + Judged.Evidence).str();
}

#define EXPECT_BEGINS(Text, Prefix)                                                                \
  EXPECT_EQ(llvm::StringRef(Text).take_front(llvm::StringRef(Prefix).size()).str(), Prefix)

} // namespace cudalint::confirm
