// Keeps precompiled layers in a folder that processes and runs share.
#pragma once

#include "frontend/clang/parse/Invocation.h"
#include "frontend/clang/pch/Layer.h"

namespace cudalint::frontend {

/// Loads or builds the layers of a plan. It stops before one that cannot be stored, that does not
/// compile, or that would have read a header from one of the user's folders.
/// Without `Waits`, it gives nothing at all if another process is building one of the upper layers.
/// What it asks of the user's folders goes in `Log`.
std::optional<std::vector<Layer>> obtainLayers(llvm::ArrayRef<std::string> Plan,
                                               const Invocation &Options, llvm::StringRef Folder,
                                               bool Waits, FileLog &Log);

} // namespace cudalint::frontend
