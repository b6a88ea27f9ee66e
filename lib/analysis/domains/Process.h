// Facts about the whole process. No later code can undo them, so nothing here is forgotten.
#pragma once

#include "analysis/domains/Domain.h"
#include "analysis/state/Value.h"

namespace cudalint::analysis {

/// Things that the program has done, each of which rules out some findings from then on.
struct Precautions {
  /// Library code holds a function of the user's, and may call it at any time.
  bool HasCallbacks = false;
  /// It has asked whether kernels may use pageable memory, or may have pinned any of it.
  bool TrustsPageable = false;
  /// The pointer mode that a handle of unknown origin was last found to have.
  Term AskedMode;

  void join(const Precautions &Other, Choose) { weaken(Other); }
  bool widen(const Precautions &Other, Path) { return weaken(Other); }
  void forget() {}
  bool operator==(const Precautions &) const = default;

private:
  bool weaken(const Precautions &Other) {
    bool Changed = weakenTo(HasCallbacks, Other.HasCallbacks, true);
    Changed |= weakenTo(TrustsPageable, Other.TrustsPageable, true);
    return Changed;
  }
};

struct ForkState {
  /// A `fork` after CUDA was used, and its result, which is 0 in the child.
  Site Forked;
  Term ForkResult;

  void join(const ForkState &Other, Choose Chooser) {
    ForkResult = Forked && Other.Forked ? Chooser(ForkResult, Other.ForkResult) : Term();
    if (!ForkResult)
      Forked = {};
  }
  /// A pass that forks sets both anew.
  static bool widen(const ForkState &, Path) { return false; }
  void forget() {}
  bool operator==(const ForkState &) const = default;
};

} // namespace cudalint::analysis
