// What the host gives one launch, in the host's terms.
#pragma once

#include "analysis/Operation.h"
#include "analysis/kernel/AccessSummary.h"
#include "analysis/state/CaseSplitter.h"
#include "analysis/state/Memory.h"

namespace cudalint::analysis {

/// A term is null if it is not known. One that was forgotten still ties the values that share it.
struct LaunchValues {
  struct Input {
    /// An integer; or a pointer's offset in `Target`, or 0 if it is null.
    Term Number;
    const Object *Target = nullptr;
    /// The size of `Target`.
    Term Bytes;
    /// It is a tensor's `numel()` or `stride()`, which the host has narrowed to 32 bits.
    bool IsNarrowed = false;
  };

  Path Constraints;
  /// The choices that were made in merged values, beyond those of the launch's own path.
  Term Case;
  /// Whether the case surely happens for some input, may well, or is only one that cannot be ruled
  /// out, as where unknown code chooses.
  enum Likelihoods : uint8_t { Sure, Likely, Conceivable } Likelihood = Sure;
  Term Grid[3], Block[3], SharedBytes;
  /// One for each of the summary's.
  std::vector<Input> Inputs;

  bool hasKnownGrid() const { return Grid[0] && Grid[1] && Grid[2]; }
  bool hasKnownShape() const { return hasKnownGrid() && Block[0] && Block[1] && Block[2]; }

  template <typename Self, typename Visitor> static void forEachTerm(Self &Values, Visitor Visit) {
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      Visit(Values.Grid[Axis]);
      Visit(Values.Block[Axis]);
    }
    Visit(Values.SharedBytes);
    for (auto &Given : Values.Inputs) {
      Visit(Given.Number);
      Visit(Given.Bytes);
    }
  }
};

/// One for each case of the values that were merged at a branch, as in `wide ? 512 : 256`.
/// `Arguments` are as `gatherArguments` gives them.
llvm::SmallVector<LaunchValues, 1>
findLaunchValues(Memory &Mem, State &Current, const CaseSplitter &Splitter, const Launch &Config,
                 llvm::ArrayRef<Value> Arguments, llvm::ArrayRef<KernelInput> Inputs);

} // namespace cudalint::analysis
