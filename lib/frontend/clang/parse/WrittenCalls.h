// The CUDA calls that are written in the user's files.
#pragma once

#include "frontend/clang/parse/IncludeWalk.h"
#include "frontend/clang/scan/Scan.h"

#include <future>

namespace cudalint::frontend {

/// Scans the files on another thread, while they are parsed. The arguments must outlive it.
class WrittenCalls {
public:
  WrittenCalls(const IncludedFiles &Files, const CudaNames &Names);

  /// The calls in `Text`. A text that was not scanned in advance is scanned now.
  std::vector<WrittenCall> in(llvm::StringRef Text) const;

private:
  const CudaNames &Names;
  std::shared_future<llvm::DenseMap<llvm::StringRef, std::vector<WrittenCall>>> ByText;
};

} // namespace cudalint::frontend
