// The checks that there are.
#pragma once

#include "lint/Lint.h"

namespace cudalint::checks {

/// Every check, by name.
llvm::ArrayRef<lint::CheckInfo> catalogue();

} // namespace cudalint::checks
