// Launches whose brackets a formatter has pulled apart: `kernel << <1, 2 >> >()`.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace cudalint::frontend {

/// nvcc accepts such a launch, and Clang does not. Returns the text with the brackets joined and
/// every other token at its old offset, or nothing if there is no such launch.
std::optional<std::string> joinLaunchBrackets(llvm::StringRef Text);

} // namespace cudalint::frontend
