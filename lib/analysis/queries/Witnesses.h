// Finds values of the inputs that lead to a fault.
#pragma once

#include "analysis/Operation.h"
#include "analysis/solver/Solver.h"

#include <map>

namespace cudalint::analysis {

/// A path's ranges accept much that cannot happen, such as `i < n && n <= m && i >= m`. They are
/// cheap enough for every branch, and the solver is asked only when a check has found something.
class WitnessFinder {
public:
  /// Values that satisfy the path and each of the goals. Only the goals' variables are given.
  Solution find(Path Constraints, llvm::ArrayRef<Term> Goals,
                unsigned long Allowance = limits::SolverOperations);

private:
  const Solution &solveOnce(const Formula &Conditions, Path Constraints, unsigned long Allowance);

  /// By the allowance, the shape of the formula and the Ids of its terms. Findings of one run share
  /// most of a path.
  std::map<std::vector<uint32_t>, Solution> Solved;
};

/// The conditions of a path that bear on the symbols of these values, at first or second hand.
Formula conditionsOn(Path Constraints, llvm::ArrayRef<Term> Values);

/// The conditions under which each integer that the call is given fits its parameter's type.
llvm::SmallVector<Term> argumentsFit(const Operation &Call);

/// Whether the path is in, or past, a second pass of a loop whose length was lost or never seen.
/// The program may well make one pass only.
bool assumesSecondPass(Path Constraints);

/// The innermost called function that gets to the operation only if a value that was lost, or never
/// seen, is just so; null if there is none. The caller may well have set that value to match:
///
///   void Buffer::clear() {
///     if (onHost)     // Forgotten, though it is false whenever `data` is device memory.
///       data[0] = 0;
///   }
const Activation *findUncertainGuard(const Operation &Call);

} // namespace cudalint::analysis
