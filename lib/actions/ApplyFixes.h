// Works out what `--fix` changes, by trying the fixes on unsaved text. It writes no file.
#pragma once

#include "driver/Run.h"

#include <map>

namespace cudalint::actions {

/// A file's bytes, in its own encoding.
struct ChangedFile {
  std::string Before;
  std::string After;
};

struct FixedFiles {
  /// By absolute path.
  std::map<std::string, ChangedFile> Files;
  size_t Fixes = 0;
  /// The findings whose fix was tried and rejected.
  std::vector<report::Finding> Rejected;
  /// The result of linting the fixed text, with repeats not folded.
  driver::Outcome Remaining;
};

/// `driver::run`, or a wrapper that filters its findings, as for `--diff`.
using Linter = llvm::function_ref<llvm::Expected<driver::Outcome>(const workspace::LintRequest &,
                                                                  RunObserver &)>;

/// Applies fixes, and those that they bring to light, until none is left. A fix is kept only if its
/// finding goes, and no file that it can affect gets a new finding or compiler error.
llvm::Expected<FixedFiles> applyFixes(workspace::LintRequest Request, bool TakesUnsafeFixes,
                                      Linter Lint, RunObserver &Observer);

} // namespace cudalint::actions
