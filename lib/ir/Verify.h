// Whether a module keeps the IR's rules.
#pragma once

#include "ir/Module.h"

#include "llvm/Support/Error.h"

namespace cudalint::ir {

/// Checks indices, operand counts, terminators, and that a register's one assignment dominates its
/// uses. The error names the first rule that is broken, and where.
llvm::Error verify(const Module &M);

} // namespace cudalint::ir
