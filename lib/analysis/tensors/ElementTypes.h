// The values of PyTorch's `ScalarType`.
#pragma once

#include "analysis/algebra/Interval.h"
#include "ir/Type.h"

namespace cudalint::analysis {

inline constexpr Interval ElementTypeNumbers{0, 47};
/// Python may make any floating type the default. Those lie in this range, and no integer does.
inline constexpr Interval DefaultTypeNumbers{5, 15};

/// Null for a type that we do not know.
const ir::Type *elementTypeOf(Int Number);

} // namespace cudalint::analysis
