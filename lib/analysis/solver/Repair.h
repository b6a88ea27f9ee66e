// Moves values until they satisfy a formula, by trial alone.
#pragma once

#include "analysis/solver/Formula.h"

namespace cudalint::analysis {

/// Values near the preferred ones. It may miss some that exist, but it takes microseconds on the
/// products and remainders of sizes that cost a polyhedron seconds. Where it has the choice, it
/// moves other variables than those that are `Kept`.
std::optional<Assignment> repair(const Formula &Conditions,
                                 llvm::function_ref<Int(const Atom &)> Preferred,
                                 llvm::ArrayRef<const Atom *> Kept = {});

/// Makes each of the values that satisfy a formula smaller, as far as it still holds.
void lower(Assignment &Values, const Formula &Conditions);

} // namespace cudalint::analysis
