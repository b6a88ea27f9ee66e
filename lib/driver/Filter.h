// Takes out of a report what the user has set aside, and the fixes that cannot be offered.
#pragma once

#include "driver/Run.h"
#include "workspace/Project.h"

namespace cudalint::driver {

/// Each finding is held against the baseline that its settings name.
void filter(Outcome &Linted, const workspace::LoadedProject &Project, const Baselines &Known);

} // namespace cudalint::driver
