// Tells this build of cuda-lint from every other, for the keys of the cache.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace cudalint::workspace {

/// A hash of cuda-lint's own sources that determine a file's IR.
llvm::StringRef frontEndBuild();
/// A hash of those, and of all the sources that determine the findings.
llvm::StringRef analysisBuild();

} // namespace cudalint::workspace
