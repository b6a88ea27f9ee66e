// The faults in how a call or a launch is given tensors.
#pragma once

#include "analysis/Operation.h"
#include "analysis/tensors/Tensor.h"

namespace cudalint::analysis {

/// The view that an operand is the memory of, if it is surely not contiguous and nothing tells the
/// call its strides.
const Tensor *findStridedView(const Operation &Call, const Use &Operand);

struct UntestedTensor {
  const Use *Operand;
  const Tensor *Subject;
  /// Another of the launch's tensors, which the program has made sure of.
  const Tensor *Sibling;
};

/// The one argument of an entry point that a kernel reads as contiguous with no test of that, where
/// the launch's other tensors have one.
std::optional<UntestedTensor> findUntestedTensor(const Operation &Call);

/// The conversions of a `numel()` or a `stride()` to 32 bits whose results move one of the call's
/// pointers, or go back to 64 bits for a kernel.
llvm::SmallVector<const Mark *, 1> findNarrowedExtents(const Operation &Call);

} // namespace cudalint::analysis
