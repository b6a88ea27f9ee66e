// Removes suppressed and baselined findings from a report, and the fixes that cannot be offered.
#pragma once

#include "driver/Run.h"
#include "workspace/Project.h"

namespace cudalint::driver {

/// Each finding is compared with the baseline that its settings name, and gets their severity.
void filter(Outcome &Linted, const workspace::LoadedProject &Project,
            const Baselines &LoadedBaselines);

} // namespace cudalint::driver
