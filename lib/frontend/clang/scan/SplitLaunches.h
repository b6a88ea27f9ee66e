// Launches whose brackets a formatter has pulled apart: `kernel << <1, 2 >> >()`.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace cudalint::frontend {

/// nvcc takes such a launch, and Clang does not. Gives the text with the brackets joined and all
/// else where it was, or nothing if there is none to join.
std::optional<std::string> joinLaunchBrackets(llvm::StringRef Text);

} // namespace cudalint::frontend
