// What is known of releases beyond the lifetime of each object, which is in its `Facts`.
#pragma once

#include "analysis/domains/Domain.h"
#include "analysis/state/Object.h"

namespace cudalint::analysis {

/// Lets `cudaFree(p); cudaFree(p);` be found although nothing is known of `p`.
struct LatestRelease {
  /// The latest CUDA call, and what it was given if it released something.
  Site LastRelease;
  Term LastReleased;

  void join(const LatestRelease &Other, Choose) { weakenTo(LastReleased, Other.LastReleased, {}); }
  bool widen(const LatestRelease &Other, Path) {
    return weakenTo(LastReleased, Other.LastReleased, {});
  }
  void forget() { LastReleased = {}; }
  bool operator==(const LatestRelease &) const = default;
};

/// An object that has lost a reference, which may have been its last.
struct LeakCandidate {
  const Object *Target;
  Site Dropped;

  bool operator==(const LeakCandidate &) const = default;
};

/// The objects whose reachability is tested at the end of the block.
struct DroppedReferences {
  llvm::SmallVector<LeakCandidate, 2> LeakCandidates;

  void join(const DroppedReferences &Other, Choose) {
    for (const LeakCandidate &Candidate : Other.LeakCandidates)
      if (std::ranges::find(LeakCandidates, Candidate.Target, &LeakCandidate::Target) ==
          LeakCandidates.end())
        LeakCandidates.push_back(Candidate);
  }
  /// Each pass has tested its own.
  static bool widen(const DroppedReferences &, Path) { return false; }
  /// What unknown code was given has escaped, which the test will see.
  void forget() {}
  bool operator==(const DroppedReferences &) const = default;
};

} // namespace cudalint::analysis
