// Whether a handle or a device pointer is made on only some of the paths to its use.
//
//   float *packed;
//   if (stride != 1)
//     cudaMalloc(&packed, bytes);
//   cudaFree(packed);
#pragma once

#include "analysis/Operation.h"

namespace cudalint::analysis {

struct SkippedCreation {
  /// What the other paths make.
  const Object *Made;
  /// The condition under which the variable is unset. Null if it is null instead, in the very case
  /// that the operation stands for.
  Term UnsetWhen;
};

std::optional<SkippedCreation> findSkippedCreation(const Operation &Call, const Use &Operand);

/// Whether a function that has returned made the buffer on a path where a pointer that we never saw
/// set is null. In a real run, such a getter has mostly been called before:
///
///   float *Blob::onDevice() {
///     if (!data)
///       cudaMalloc(&data, bytes);
///     return data;
///   }
bool isMadeOnDemand(const Operation &Call, const Object &Buffer);

} // namespace cudalint::analysis
