// Works out what `--fix` changes, by trying the fixes on unsaved text. It writes no file.
#pragma once

#include "project/Run.h"

#include <map>

namespace cudalint::project {

/// A file's bytes, in its own encoding.
struct ChangedFile {
  std::string Before;
  std::string After;
};

struct Mended {
  /// By absolute path.
  std::map<std::string, ChangedFile> Files;
  size_t Fixes = 0;
  /// The findings whose fix was tried and taken back.
  std::vector<report::Finding> Refused;
  /// Of the mended text, with repeats not folded.
  Outcome Remaining;
};

/// `run`, or something that narrows its findings.
using Linter = llvm::function_ref<llvm::Expected<Outcome>(const Request &, Observer &)>;

/// Applies fixes, and those that they bring to light, until none is left. A fix is kept only if its
/// finding goes, and no file that it can affect gets a new finding or compiler error.
llvm::Expected<Mended> mend(Request Asked, bool TakesUnsafeFixes, Linter Lint, Observer &Watcher);

} // namespace cudalint::project
