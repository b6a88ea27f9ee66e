// Checks each launch of a run against its kernel, once for each set of values.
#pragma once

#include "analysis/Operation.h"
#include "analysis/launch/KernelFault.h"
#include "analysis/launch/KernelScrutiny.h"
#include "analysis/state/CaseSplitter.h"
#include "analysis/state/Memory.h"

#include <map>

namespace cudalint::analysis {

class LaunchVerdicts {
public:
  /// Fills in the faults of `Config`, which must have its kernel, and whether it was checked.
  /// `Arguments` are as `gatherArguments` gives them.
  void check(Memory &Mem, State &Current, const CaseSplitter &Splitter, KernelSummaries &Kernels,
             KernelScrutiny Depth, llvm::ArrayRef<Value> Arguments, Launch &Config);

private:
  /// By the kernel, and the Ids of the terms of its values and of the conditions on them.
  std::map<std::pair<const Routine *, std::vector<uint32_t>>, LaunchVerdict> Known;
  /// Copies of faults, for the cases that may not happen.
  std::deque<KernelFault> Doubted;
};

} // namespace cudalint::analysis
