// Splits merged values into their cases, and decides which of those are feasible.
#pragma once

#include "analysis/Limits.h"
#include "analysis/algebra/Path.h"

#include "llvm/ADT/DenseSet.h"

namespace cudalint::analysis {

/// The first choice in a term that the path has not decided and that `Accept` accepts, or null.
const Atom *openChoice(Path Constraints, Term Value, llvm::function_ref<bool(const Atom &)> Accept);

/// After `p = flag ? a : b`, `p` is one term with a choice in it. A fault in one arm is reported
/// only if that arm can be trusted to occur.
class CaseSplitter {
public:
  /// Registers the condition under which a loop runs zero times. Programs expect their loops to
  /// run, so `split` leaves that case out.
  void addSkippedLoop(Term Condition) { SkippedLoops.insert(Condition->Id); }

  /// Whether each arm of the choice can be expected to happen on this path.
  static bool isTrusted(Path Constraints, const Atom &Choice);
  /// The paths on which the guard of a trusted choice does and does not hold.
  llvm::SmallVector<Path, 2> split(Path Constraints, const Atom &Choice) const;
  /// Whether a condition built by merges holds in some trusted case.
  bool canHappen(Path Constraints, Term Condition, unsigned Depth = 0) const;

private:
  llvm::DenseSet<uint32_t> SkippedLoops;
};

} // namespace cudalint::analysis
