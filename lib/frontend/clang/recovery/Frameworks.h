// PyTorch is always read from our own declarations, which are quicker than its headers and have a
// meaning for the analysis.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace clang {
class Decl;
} // namespace clang

namespace cudalint::frontend {

/// The name of the stand-in for a header of PyTorch's or pybind11's that has none of its own name.
/// Empty for any other header.
llvm::StringRef frameworkStandIn(llvm::StringRef Spelled);

/// If the path would be that of a header of an installed PyTorch: a file that only an installation
/// has. Else empty.
std::string installationMarkerFor(llvm::StringRef Path);

/// Whether the path is that of one of our declarations, which are worth precompiling.
bool isFrameworkHeader(llvm::StringRef Path);
/// Whether it is declared there or in pybind11's stand-in. The bodies of those are all followed.
bool isInFrameworkHeader(const clang::Decl &Declaration);

} // namespace cudalint::frontend
