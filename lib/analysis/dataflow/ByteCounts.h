// Finds a count of bytes that the same function, or one like it, treats as a count of elements.
#pragma once

#include "analysis/program/Program.h"

namespace cudalint::analysis {

struct UnscaledCount {
  const ir::Instruction *Call;
  /// Its position among the call's parameters.
  unsigned Position;
  /// An argument that is the same count times a `sizeof`.
  const ir::Argument *Scaled;
};

/// Compares the text of arguments, so it needs no values and no layout of the elements:
///
///   cudaMalloc(&d, n * sizeof(T));
///   cudaMemcpy(d, h, n, ...); // `n` lacks the sizeof.
class ByteCounts {
public:
  explicit ByteCounts(const Unit &Home);

  std::vector<UnscaledCount> findUnscaled(const Routine &Function) const;

  /// An argument that is some count times a `sizeof`.
  struct ScaledCount {
    const Routine *Function;
    const ir::CallSite *Call;
    const ir::Argument *Count;
    std::string Scale;
  };

private:
  /// By the count's factors.
  llvm::StringMap<llvm::SmallVector<ScaledCount, 1>> ScaledCounts;
};

} // namespace cudalint::analysis
