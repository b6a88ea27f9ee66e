// C's operators and conversions on symbolic values.
#pragma once

#include "analysis/state/Memory.h"

namespace cudalint::analysis {

/// The result of the Compute instruction at `Where`. `B` is empty for a conversion.
Value compute(Memory &Mem, State &Current, Site Where, Value A, Value B);

/// A product, which remembers the `sizeof` that went into it.
Value multiply(const Value &A, const Value &B);

} // namespace cudalint::analysis
