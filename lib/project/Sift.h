// Takes out of a report what the user has set aside, and the fixes that cannot be offered.
#pragma once

#include "project/Project.h"
#include "project/Run.h"

namespace cudalint::project {

/// Each finding is held against the baseline that its settings name.
void sift(Outcome &Linted, const Project &Whole, const Baselines &Known);

} // namespace cudalint::project
