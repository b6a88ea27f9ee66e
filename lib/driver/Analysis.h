// Runs the checks on each group of units, unless the cache has the result.
#pragma once

#include "driver/Selection.h"
#include "lint/Lint.h"

namespace cudalint::driver {

struct Analysed {
  /// In order of place, each once.
  std::vector<report::Finding> Findings;
  std::vector<lint::Shortfall> Shortfalls;
  /// The files whose analysis crashed or passed a limit.
  std::vector<lint::Shortfall> Failures;
};

llvm::Expected<Analysed> analyse(workspace::LoadedProject &Project,
                                 const workspace::CompileCommands &Commands, UnitStore &Store,
                                 WorkerPool &Pool, const Units &Parsed);

} // namespace cudalint::driver
