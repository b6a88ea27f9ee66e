// Chooses the functions where runs of the analysis begin.
#pragma once

#include "analysis/program/Program.h"

#include "llvm/ADT/DenseSet.h"

namespace cudalint::analysis {

/// First come the functions that nothing calls. What their runs do not reach is then run alone, in
/// rounds, callers first.
class Roots {
public:
  explicit Roots(const LinkedProgram &Program);

  /// Empty when every function that uses CUDA has been run.
  std::vector<const Routine *> nextRound();
  /// What the limits on following calls are divided by, in a run from this root.
  uint64_t thriftFor(const Routine &Root) const { return Root.Home.Main == &Root ? 1 : Thrift; }
  void markReached(const Routine &Run) { Waiting.erase(Run.Original); }

private:
  std::vector<const Routine *> InOrder;
  llvm::DenseSet<const Routine *> Waiting;
  uint64_t Thrift = 1;
  bool IsFirstRound = true;
};

} // namespace cudalint::analysis
