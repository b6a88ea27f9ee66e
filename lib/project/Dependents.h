// Finds the files that a change to other files can affect.
#pragma once

#include "project/Tree.h"

namespace cudalint::project {

/// The changed files, those that include them, and those that seem to call what they define. Each
/// can be named in a request.
std::vector<const File *> dependentsOf(llvm::ArrayRef<const File *> Changed, const Tree &Files);

} // namespace cudalint::project
