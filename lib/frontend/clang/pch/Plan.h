// Chooses which headers to precompile for a file.
#pragma once

#include "frontend/clang/parse/Invocation.h"

namespace cudalint::frontend {

/// The directives of each precompiled layer, the forced header's first. Each is built on the one
/// before it, so files whose plans begin alike share those layers. A plan is a guess from the text
/// alone: a bad one costs time, but changes no result. `Named` is the system's headers that the
/// file names.
std::vector<std::string> planLayers(const ParseRequest &Request, const Invocation &Options,
                                    const llvm::StringSet<> &Named);

} // namespace cudalint::frontend
