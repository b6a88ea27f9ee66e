// Frees the copies of headers' functions that their own module never uses.
#pragma once

#include "ir/Module.h"

#include "llvm/ADT/DenseSet.h"

namespace cudalint::driver {

/// Every file of a program has its own copy of the functions in its headers, and the analysis reads
/// a later copy only where that file's code leads to it.
class UnusedCopies {
public:
  /// The modules must come in the order that the analysis gets them, and outlive this object.
  void dropUnused(ir::Module &Module);

private:
  /// The symbol, file and line of each function defined in the modules so far.
  llvm::DenseSet<std::tuple<llvm::StringRef, llvm::StringRef, uint32_t>> SeenDefinitions;
};

} // namespace cudalint::driver
