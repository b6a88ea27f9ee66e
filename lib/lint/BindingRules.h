// The rules of JCuda, CuPy and PyCUDA themselves, which the API table lists by check.
#pragma once

#include "lint/Reporter.h"

namespace cudalint::lint {

/// Whether the operation stands for such a rule rather than for a CUDA call.
bool isBindingRule(const Operation &Call);
/// Reports it if it is broken, and is one of the named check's.
void reportBindingRule(const Operation &Call, llvm::StringRef Check, Reporter &Report);

} // namespace cudalint::lint
