// Takes merged values apart again, and judges which of their cases can really happen.
#pragma once

#include "analysis/algebra/Path.h"

#include "llvm/ADT/DenseSet.h"

namespace cudalint::analysis {

/// The first choice in a term that the path has not decided and that `Wanted` accepts, or null.
const Atom *openChoice(Path On, Term Value, llvm::function_ref<bool(const Atom &)> Wanted);

class CaseSplitter {
public:
  /// Programs are written for loops that run, so the case that skips one proves no fault.
  void addSkippedLoop(Term Condition) { SkippedLoops.insert(Condition->Id); }

  /// Whether each arm of the choice can be expected to happen on this path.
  static bool isTrusted(Path On, const Atom &Choice);
  /// The paths on which the guard of a trusted choice does and does not hold.
  llvm::SmallVector<Path, 2> split(Path On, const Atom &Choice) const;
  /// Whether a condition that merges made holds in some case that can be trusted.
  bool canHappen(Path On, Term Condition, unsigned Depth = 0) const;

  static constexpr unsigned MaxDepth = 4;

private:
  llvm::DenseSet<uint32_t> SkippedLoops;
};

} // namespace cudalint::analysis
