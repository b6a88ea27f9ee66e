// Finds a count of bytes that the same function, or one like it, treats as a count of elements.
#pragma once

#include "analysis/program/Program.h"

namespace cudalint::analysis {

struct UnscaledCount {
  const ir::Instruction *Call;
  /// Its position among the call's parameters.
  unsigned Position;
  /// An argument that is the same count times a `sizeof`.
  const ir::Argument *Twin;
};

/// It goes by what is written, so it needs no values and no layout of the elements.
class ByteCounts {
public:
  explicit ByteCounts(const Unit &Home);

  std::vector<UnscaledCount> findUnscaled(const Routine &In) const;

  /// An argument that is some count times a `sizeof`.
  struct Twin {
    const Routine *In;
    const ir::CallSite *Call;
    const ir::Argument *Count;
    std::string Scale;
  };

private:
  /// By the count's factors.
  llvm::StringMap<llvm::SmallVector<Twin, 1>> Twins;
};

} // namespace cudalint::analysis
