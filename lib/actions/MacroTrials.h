// The analysis knows a macro only by its uses. This generates uses of those that have none yet.
#pragma once

#include "report/Finding.h"
#include "workspace/Request.h"

#include "llvm/ADT/ArrayRef.h"

namespace cudalint::actions {

/// Gives fixes to the dropped statuses that lack one, where their file can see a macro that would
/// check them. It lints each such file again with functions appended that try its macros.
llvm::Error tryUnusedMacros(llvm::MutableArrayRef<report::Finding> Findings,
                            workspace::LintRequest Request, RunObserver &Observer);

} // namespace cudalint::actions
