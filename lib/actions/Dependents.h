// Finds the files that a change to other files can affect.
#pragma once

#include "workspace/Tree.h"

namespace cudalint::actions {

/// The changed files, those that include them, and those that seem to call what they define. Each
/// can be named in a request.
std::vector<const workspace::File *> dependentsOf(llvm::ArrayRef<const workspace::File *> Changed,
                                                  const workspace::Tree &Files);

} // namespace cudalint::actions
