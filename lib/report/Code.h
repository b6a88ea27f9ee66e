// Tells a file's code from its comments, well enough to find where a statement ends.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace cudalint::report {

inline constexpr llvm::StringLiteral StatementEnds = ";{}";

/// The text with comments and directives replaced by blanks, so that offsets are preserved.
/// `StatementEnds` inside literals are blanked too. In Python, the newline that ends a statement
/// becomes a `;`.
std::string blankNonCode(llvm::StringRef Path, llvm::StringRef Text);

} // namespace cudalint::report
