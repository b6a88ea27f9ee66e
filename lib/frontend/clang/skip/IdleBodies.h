// Finds the functions in the user's headers whose bodies a file can do without.
#pragma once

#include "frontend/clang/IncludeWalk.h"

#include "llvm/ADT/DenseSet.h"

namespace clang {
class Decl;
} // namespace clang

namespace cudalint::frontend {

/// A body is idle if the file does not use it and no check could find anything in it: it leads to
/// no CUDA and has no format. This is judged from the text before the parse, so the lowering may
/// yet meet a use that names nothing.
class IdleBodies {
public:
  /// None is idle.
  IdleBodies() = default;
  IdleBodies(const NamedFiles &Files, llvm::StringRef Prologue, const CudaNames &Names);

  /// `Read` is what the parse has read so far.
  bool contains(const clang::Decl &Declared, const IncludeLog &Read);

private:
  llvm::DenseSet<llvm::sys::fs::UniqueID> Judged;
  /// The file of each, and the offset of its name.
  llvm::DenseSet<std::pair<llvm::sys::fs::UniqueID, uint32_t>> Places;
  size_t FilesChecked = 0;
};

} // namespace cudalint::frontend
