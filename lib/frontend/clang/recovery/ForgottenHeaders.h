// Finds the headers that a file counts on and does not include.
#pragma once

#include "frontend/clang/parse/Errors.h"

namespace cudalint::frontend {

/// Directives for the standard headers that old code never had to include, if the errors suggest
/// that one is wanted.
std::string forgottenStandardHeaders(llvm::ArrayRef<CompilerError> Errors);

/// Directives for the toolkit's headers that declare names which the errors call unknown. A header
/// that is missing would have included them.
std::string forgottenToolkitHeaders(llvm::ArrayRef<CompilerError> Errors);

} // namespace cudalint::frontend
