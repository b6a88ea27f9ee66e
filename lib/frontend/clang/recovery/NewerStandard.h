// Tells code that needs C++20 from its errors under C++17, which is nvcc's default and Clang's.
#pragma once

#include "frontend/clang/parse/Errors.h"

namespace cudalint::frontend {

bool suggestCxx20(llvm::ArrayRef<CompilerError> Errors);

} // namespace cudalint::frontend
