// Evaluates findings against a log that is already written.
#pragma once

#include "confirm/fixtures/Grade.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>

namespace cudalint::confirm {

/// `Api` is empty for a finding with no call.
inline report::Finding findingAt(llvm::StringRef Check, llvm::StringRef Api, llvm::StringRef File,
                                 uint32_t Line) {
  report::Finding Finding{.Where = {("/linted/" + File).str(), Line}, .Check = Check.str()};
  if (!Api.empty())
    Finding.Call = {Api.str(), Finding.Where.File, Line, Line};
  return Finding;
}

inline TwinRun replay(llvm::StringRef Log, std::vector<report::Finding> Findings) {
  static const api::Table Table;
  TwinRun Run{{std::move(Findings)}};
  Evaluator Eval(Run.LintReport, Table);
  for (llvm::StringRef Record : llvm::split(Log.trim(), '\n'))
    EXPECT_EQ(llvm::toString(Eval.read(Record.trim())), "");
  Run.Outcome = Eval.finish();
  return Run;
}

/// As "confirmed: EVIDENCE".
inline std::string verdictOn(llvm::StringRef Log, report::Finding Finding) {
  Evaluation Eval = replay(Log, {std::move(Finding)}).Outcome.Evaluations.front();
  return (name(Eval.Result) + ": " + Eval.Evidence).str();
}

#define EXPECT_BEGINS(Text, Prefix)                                                                \
  EXPECT_EQ(llvm::StringRef(Text).take_front(llvm::StringRef(Prefix).size()).str(), Prefix)

} // namespace cudalint::confirm
