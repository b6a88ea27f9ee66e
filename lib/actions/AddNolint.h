// Works out what `--add-nolint` changes. It writes no file.
#pragma once

#include "actions/ApplyFixes.h"

namespace cudalint::actions {

/// Gives each finding a `NOLINT` comment, if its file may be edited and its line can take one.
/// `Fixes` counts the comments.
llvm::Expected<FixedFiles> addNolint(workspace::LintRequest Request, Linter Lint,
                                     RunObserver &Observer);

} // namespace cudalint::actions
