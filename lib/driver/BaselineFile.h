// Reads and writes a baseline's file. Paths are absolute, and errors name them from `Working`.
#pragma once

#include "report/Baseline.h"

namespace cudalint::driver {

/// Empty for an empty path.
llvm::Expected<report::Baseline> loadBaseline(llvm::StringRef Path, llvm::StringRef Working);

/// It replaces no file but an earlier baseline.
llvm::Error saveBaseline(const report::Baseline &Known, llvm::StringRef Path,
                         llvm::StringRef Working);

} // namespace cudalint::driver
