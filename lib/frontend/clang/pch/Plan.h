// Chooses which headers to precompile for a file.
#pragma once

#include "frontend/clang/parse/Invocation.h"

namespace cudalint::frontend {

/// Returns the include directives of each precompiled layer, starting with the forced header. Each
/// layer is built on the one before it, so files whose plans have a common prefix share those
/// layers. A plan is a guess from the text alone: a bad one costs time, but changes no result.
/// `IncludedHeaders` is the system headers that the user's files include.
std::vector<std::string> planLayers(const ParseRequest &Request, const Invocation &Options,
                                    const llvm::StringSet<> &IncludedHeaders);

} // namespace cudalint::frontend
