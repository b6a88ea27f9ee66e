// Entry points that work on whichever device is current, where their siblings choose one.
#pragma once

#include "analysis/Operation.h"

namespace cudalint::analysis {

struct MissingGuard {
  const Routine *EntryPoint;
  /// An entry point of the same module that has a guard.
  const Routine *Sibling;
  /// The tensor's memory that the call works on.
  const Use *Operand;
};

/// Whether a launch or a library's routine works on a tensor, and none of the functions that lead
/// to it from an entry point makes a device current.
std::optional<MissingGuard> findMissingGuard(const Operation &Call);

} // namespace cudalint::analysis
