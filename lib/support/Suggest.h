// What a mistyped name may have been meant for.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace cudalint {

/// `; did you mean 'NAME'?` for the known name that is near enough to `Typed`, else `Otherwise`.
std::string suggestion(llvm::StringRef Typed, llvm::ArrayRef<llvm::StringRef> Known,
                       llvm::StringRef Otherwise = "");

} // namespace cudalint
