// Tells this build of cuda-lint from every other, for the keys of the cache.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace cudalint::workspace {

/// Hashes of the sources that this build was made from: those that decide a file's IR, and those
/// and all that decides the findings.
llvm::StringRef frontEndBuild();
llvm::StringRef analysisBuild();

} // namespace cudalint::workspace
