// Writes a file so that no reader, and no crash, can meet half of it.
#pragma once

#include "llvm/Support/Error.h"

namespace cudalint {

/// Writes or replaces a file in one step, keeping its mode and owner. `Path` has its links
/// resolved. The error gives the cause without the path.
llvm::Error replaceFile(const std::string &Path, llvm::StringRef Bytes);

} // namespace cudalint
