// Parses a string as a printf format, to find the arguments that it expects.
#pragma once

#include "ir/Module.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace cudalint::frontend {

/// The conversions point into `Format`.
std::vector<ir::Conversion> parseFormat(llvm::StringRef Format, clang::ASTContext &Context);

} // namespace cudalint::frontend
