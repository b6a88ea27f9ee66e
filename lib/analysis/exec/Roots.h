// Chooses the functions where runs of the analysis begin.
#pragma once

#include "analysis/exec/Coverage.h"

#include "llvm/ADT/DenseSet.h"

namespace cudalint::analysis {

class Roots {
public:
  Roots(const LinkedProgram &Program, llvm::function_ref<bool(const Routine *)> IsLeftOut);

  /// First come the functions that nothing calls. Those that their runs did not enter follow in
  /// rounds, callers first. Empty when every function that uses CUDA has been run.
  std::vector<const Routine *> nextRound(const Coverage &Covered);
  /// The functions that still have unchecked calls after the last round.
  std::vector<const Routine *> unfinished(const Coverage &Covered) const;
  bool wasRoot(const Routine &Function) const { return Started.contains(&Function); }

private:
  /// The user's host functions that use CUDA, in order of module and place.
  std::vector<const Routine *> Functions;
  llvm::DenseSet<const Routine *> Started;
  bool IsFirstRound = true;
};

} // namespace cudalint::analysis
