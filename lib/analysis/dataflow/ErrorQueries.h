// Whether the program may go on to ask for the runtime's last error.
#pragma once

#include "analysis/program/Program.h"

#include "llvm/ADT/BitVector.h"

namespace cudalint::analysis {

/// A backward dataflow analysis: from which instructions can a checked `cudaGetLastError` be
/// reached?
class ErrorQueries {
public:
  enum SearchScope : uint8_t {
    /// A launch sets the last error anew.
    BeforeAnyLaunch,
    /// Unknown code counts as a query.
    Anywhere,
  };

  ErrorQueries(const Routine &Function, SearchScope Scope);

  /// Whether some path of the function leads from this instruction to a checked query.
  bool follows(Point Where) const;

private:
  /// By block, for each instruction and for the block's end: whether a query is ahead of it.
  std::vector<llvm::BitVector> QueryAhead;
};

/// The launches in a function that no query can follow, there or in any caller.
llvm::SmallVector<const ir::Instruction *> findUnqueriedLaunches(const Routine &Function);

} // namespace cudalint::analysis
