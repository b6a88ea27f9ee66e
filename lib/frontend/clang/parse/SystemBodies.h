// Which function bodies the analysis does not need.
#pragma once

namespace clang {
class Decl;
} // namespace clang

namespace cudalint::frontend {

/// Whether the function is in a system header and its body need not be parsed. Clang asks only
/// about bodies that cannot change how other code compiles.
bool canSkipBody(const clang::Decl &Function);

} // namespace cudalint::frontend
