// Runs the checks on each group of units, unless the cache has the result.
#pragma once

#include "driver/Selection.h"
#include "lint/Lint.h"

namespace cudalint::driver {

struct AnalysisResult {
  /// Sorted by location, without duplicates.
  std::vector<report::Finding> Findings;
  std::vector<lint::Shortfall> Shortfalls;
  /// The files whose analysis crashed or exceeded a limit.
  std::vector<lint::Shortfall> Failures;
};

llvm::Expected<AnalysisResult> analyse(workspace::LoadedProject &Project,
                                       const workspace::CompileCommands &Commands, UnitStore &Store,
                                       WorkerPool &Pool, const Units &Parsed);

} // namespace cudalint::driver
