// Finds the functions in the user's headers whose bodies a file can do without.
#pragma once

#include "frontend/clang/parse/IncludeWalk.h"
#include "frontend/clang/parse/Pieces.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

#include <future>

namespace clang {
class Decl;
} // namespace clang

namespace cudalint::frontend {

/// A body is idle if the file does not use it and no check could find anything in it: it leads to
/// no CUDA and has no format. This is judged from the text before the parse, so the lowering may
/// yet meet a use that names nothing.
class IdleBodies {
public:
  /// It serves one parse, which the arguments must outlive, and begins on another thread.
  IdleBodies(const NamedFiles &Files, llvm::StringRef Prologue, const CudaNames &Names);

  /// `Read` is what the parse has read so far.
  bool contains(const clang::Decl &Declared, const IncludeLog &Read);

private:
  void prepare(const NamedFiles &Files, llvm::StringRef Prologue);
  bool add(llvm::sys::fs::UniqueID Identity, llvm::StringRef Text);
  void judge();

  const CudaNames &Names;
  /// If not, no body counts as idle.
  bool IsSure;
  std::vector<Piece> Pieces;
  /// The files that were cut, the main one first, and the first piece of each.
  llvm::SetVector<llvm::sys::fs::UniqueID> Identities;
  std::vector<size_t> Begins;
  /// The file of each idle function, and the offset of its name. Empty until it is asked for.
  std::optional<llvm::DenseSet<std::pair<llvm::sys::fs::UniqueID, uint32_t>>> Places;
  size_t FilesChecked = 0;
  unsigned Unforeseen = 0;
  /// Last, so that it is waited for before the rest is destroyed.
  std::future<void> Prepared;
};

} // namespace cudalint::frontend
