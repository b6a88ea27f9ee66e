// Records which blocks the runs have checked, so that those which none reached can be run alone.
#pragma once

#include "analysis/program/Program.h"

#include "llvm/ADT/DenseMap.h"

namespace cudalint::analysis {

/// The copies that several modules have of one header's function share one record.
class Coverage {
public:
  struct Blocks {
    /// Reached on a path where no CUDA call has failed. Most checks look at no other.
    llvm::BitVector Checked;
    llvm::BitVector ReachedAfterFailure;
  };

  /// The record to fill in while a function runs. Null for a copy that macros have given another
  /// shape, whose block numbers mean something else.
  Blocks *recordOf(const Routine &Function);
  /// Null if no run has entered the function.
  const Blocks *find(const Routine &Function) const;
  void add(const Coverage &Other);

  bool isChecked(const Routine &Function, uint32_t Block) const;
  /// Whether the function has an unchecked block that launches, or that uses CUDA's memory or
  /// handles.
  bool hasUncheckedCalls(const Routine &Function) const;
  /// The first blocks of the unchecked handlers, and of the unchecked arms that only a failed CUDA
  /// call leads to, that have such calls.
  llvm::SmallVector<uint32_t> sideEntries(const Routine &Function) const;

private:
  llvm::BitVector leadingToUncheckedCalls(const Routine &Function) const;

  llvm::DenseMap<const Routine *, std::unique_ptr<Blocks>> ByFunction;
};

} // namespace cudalint::analysis
