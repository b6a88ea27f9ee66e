// Reasons for which a grid may rightly be smaller than the work.
#pragma once

#include "analysis/Operation.h"

namespace cudalint::analysis {

/// Whether its function launches a kernel on a pointer that it has moved, as for a remainder:
///
///   scale<<<n / 256, 256>>>(data, n);
///   scale<<<1, n % 256>>>(data + n / 256 * 256, n % 256);
///
/// Another launch that is given a remainder counts too.
bool mayLaunchTheRest(const Operation &Call);

/// Whether the run began below callers of which one takes a remainder. It may be their test that
/// the block divides the size.
bool mayCallersTestDivisibility(const Operation &Call);

} // namespace cudalint::analysis
