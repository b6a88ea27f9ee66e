// What a unit defines for others, and what it needs of them.
#pragma once

#include "driver/Unit.h"

namespace cudalint::driver {

/// Fills in the summary's symbols, exports and imports.
void summarizeLinkage(const ir::Module &Lowered, UnitSummary &Summary);

} // namespace cudalint::driver
