// Device code's unknown values that differ between threads, as `threadIdx.x` does.
#pragma once

#include "ir/Instruction.h"

namespace cudalint::ir {

/// Encoded as an Unknown operand whose `Value` is 1.
inline Operand perThread(const Type *Ty) { return {Operand::Unknown, 0, 1, Ty}; }
inline bool isPerThread(const Operand &Value) {
  return Value.Kind == Operand::Unknown && Value.Value == 1;
}

} // namespace cudalint::ir
