// Which function bodies the analysis does not need.
#pragma once

namespace clang {
class Decl;
} // namespace clang

namespace cudalint::frontend {

/// Clang asks this only of bodies that cannot change how other code compiles.
bool canSkipBody(const clang::Decl &Function);

} // namespace cudalint::frontend
