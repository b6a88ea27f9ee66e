// Finds the functions in the user's headers whose bodies a file can do without.
#pragma once

#include "frontend/clang/parse/DeclSummary.h"
#include "frontend/clang/parse/IncludeWalk.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

#include <future>

namespace clang {
class Decl;
} // namespace clang

namespace cudalint::frontend {

/// A body is *idle*, and need not be parsed, if the file does not use it and no check could find
/// anything in it: it reaches no CUDA code and has no printf format. This is decided from tokens
/// before the parse, so the lowering may still meet an implicit use, in which case the file is
/// parsed again.
class IdleBodies {
public:
  /// Starts the work on another thread. The object serves one parse, which the arguments must
  /// outlive.
  IdleBodies(const IncludedFiles &Files, llvm::StringRef Prologue, const CudaNames &Names);

  /// Whether the body of `D` is idle. `Includes` has the files that the parse has read so far.
  bool contains(const clang::Decl &D, const IncludeLog &Includes);

private:
  void prepare(const IncludedFiles &Files, llvm::StringRef Prologue);
  bool addFile(llvm::sys::fs::UniqueID Identity, llvm::StringRef Text);
  void findIdleFunctions();

  const CudaNames &Names;
  /// If false, no body counts as idle.
  bool IsReliable;
  std::vector<DeclSummary> Summaries;
  /// The summarised files, the main one first, and the index of each file's first summary.
  llvm::SetVector<llvm::sys::fs::UniqueID> Identities;
  std::vector<size_t> FileStarts;
  /// The file of each idle function, and the offset of its name. Computed on demand, and reset when
  /// a file is added.
  std::optional<llvm::DenseSet<std::pair<llvm::sys::fs::UniqueID, uint32_t>>> IdleFunctions;
  size_t FilesChecked = 0;
  unsigned UnexpectedFiles = 0;
  /// Last, so that it is waited for before the rest is destroyed.
  std::future<void> Prepared;
};

} // namespace cudalint::frontend
