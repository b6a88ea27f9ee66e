// Reads and writes a baseline's file. Paths are absolute, and errors give them relative to
// `WorkingFolder`.
#pragma once

#include "report/Baseline.h"

namespace cudalint::driver {

/// An empty path gives an empty baseline.
llvm::Expected<report::Baseline> loadBaseline(llvm::StringRef Path, llvm::StringRef WorkingFolder);

/// Refuses to overwrite a file that is neither blank nor a baseline.
llvm::Error saveBaseline(const report::Baseline &Entries, llvm::StringRef Path,
                         llvm::StringRef WorkingFolder);

} // namespace cudalint::driver
