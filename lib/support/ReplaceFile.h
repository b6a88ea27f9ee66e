// Writes a file atomically, so that neither a reader nor a crash sees it half written.
#pragma once

#include "llvm/Support/Error.h"

namespace cudalint {

/// Writes or replaces a file in one step, keeping its mode and owner. `Path` has its links
/// resolved. The error gives the cause without the path.
llvm::Error replaceFile(const std::string &Path, llvm::StringRef Bytes);

} // namespace cudalint
