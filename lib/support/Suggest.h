// Suggests a correction for a mistyped name.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace cudalint {

/// `; did you mean 'NAME'?` for a candidate that is near enough to `Typed`, else `Fallback`.
std::string suggestion(llvm::StringRef Typed, llvm::ArrayRef<llvm::StringRef> Candidates,
                       llvm::StringRef Fallback = "");

} // namespace cudalint
