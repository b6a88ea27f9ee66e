// Runs Clang to build one layer.
#pragma once

#include "frontend/clang/parse/Invocation.h"
#include "frontend/clang/pch/Layer.h"

namespace cudalint::frontend {

/// Compiles `Directives` on top of the layers `LowerLayers`, with none of the user's own folders.
LayerContents precompile(llvm::StringRef Directives, llvm::ArrayRef<Layer> LowerLayers,
                         const Invocation &Options);

} // namespace cudalint::frontend
