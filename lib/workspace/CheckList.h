// Which checks a list of globs turns on, and which severities it gives them.
#pragma once

#include "report/Finding.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <set>
#include <string>

namespace cudalint::workspace {

using CheckList = std::set<std::string>;

CheckList defaultChecks();

/// Applies globs, separated by commas or white space, from left to right: `GLOB` adds checks and
/// `-GLOB` removes them. A glob that matches no check is an error.
llvm::Error applyCheckGlobs(llvm::StringRef Globs, CheckList &Checks);

/// By the check's name. A check that is not listed gives each finding its own level.
using Severities = llvm::StringMap<report::Severity>;

/// `Level` is `error`, `warning` or `default`.
llvm::Error applySeverity(llvm::StringRef Glob, llvm::StringRef Level, Severities &Levels);
/// Applies `GLOB=LEVEL` items, separated by commas, from left to right.
llvm::Error applySeverityList(llvm::StringRef Items, Severities &Levels);

/// The error for a name that the catalogue lacks.
llvm::Error unknownCheck(llvm::StringRef Name);

} // namespace cudalint::workspace
