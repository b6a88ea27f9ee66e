// Compares the elements of an array with those that a kernel's parameter points to.
#pragma once

#include "analysis/queries/Elements.h"

namespace cudalint::analysis {

/// `Said` is the kernel's type. Nothing for a use that is no kernel's argument.
std::optional<ElementClash> findParameterClash(const Use &Of);

} // namespace cudalint::analysis
