// Questions about an operand whose answers tell what is known to be right from what is not known.
// A check reports only a fault. The tests of silence ask for `Fine`, so that they fail if the
// analysis has merely given up.
#pragma once

#include "analysis/Operation.h"

namespace cudalint::analysis {

enum class Answer : uint8_t { Fine, Faulty, CannotTell };

/// Whether all that the operand spans lies within its buffer.
Answer fitsBuffer(const Use &Operand, Path Constraints);
/// Whether a matrix's leading dimension is at least its number of rows.
Answer fitsLeadingDimension(const Operation &Call, const Use &Matrix);
/// Whether the side that uses the memory can reach it.
Answer isReachable(const Use &Operand);
/// Whether the memory or handle has not been released.
Answer isLive(const Use &Operand);

} // namespace cudalint::analysis
