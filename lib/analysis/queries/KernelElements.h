// Compares the elements of an array with those that a kernel's parameter points to.
#pragma once

#include "analysis/queries/Elements.h"

namespace cudalint::analysis {

/// `CallType` is the kernel's type. Nothing if the use is not a kernel's argument.
std::optional<ElementClash> findParameterClash(const Use &Operand);

} // namespace cudalint::analysis
