// Merges repeated findings into one.
#pragma once

#include "report/Finding.h"

namespace cudalint::report {

/// Makes one finding of each group: its first, with the rest as notes and with all their fixes.
/// This comes last, so that each of them can be suppressed, or be in a baseline, on its own.
void foldRepeats(std::vector<Finding> &Findings);

} // namespace cudalint::report
