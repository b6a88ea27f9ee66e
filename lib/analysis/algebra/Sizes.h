// Compares a symbolic size with a symbolic capacity.
#pragma once

#include "analysis/algebra/Path.h"

namespace cudalint::analysis {

enum class Excess : uint8_t {
  /// It fits, or we cannot tell.
  NotShown,
  /// Need and capacity grow with the same symbols, and the need grows faster.
  WhenLarge,
  /// For every value that the path allows.
  Always,
};

/// Whether Need is greater than Capacity on the path.
Excess excess(Term Need, Term Capacity, Path Constraints);

/// Value modulo Modulus, if that is the same for all values of its symbols.
std::optional<Int> residue(Term Value, Int Modulus);

} // namespace cudalint::analysis
