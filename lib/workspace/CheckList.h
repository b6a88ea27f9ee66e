// Which checks a list of globs turns on.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <set>
#include <string>

namespace cudalint::workspace {

using CheckList = std::set<std::string>;

CheckList defaultChecks();

/// Applies globs, separated by commas or white space, from left to right: `GLOB` adds checks and
/// `-GLOB` removes them. A glob that matches no check is an error.
llvm::Error applyCheckGlobs(llvm::StringRef Globs, CheckList &Checks);

/// The error for a name that the catalogue lacks.
llvm::Error unknownCheck(llvm::StringRef Name);

} // namespace cudalint::workspace
