// One .cuda-lint.yaml, with what the request adds to it.
#pragma once

#include "api/Table.h"
#include "checks/Lint.h"
#include "project/Archive.h"
#include "project/CheckList.h"
#include "project/Flags.h"
#include "project/Ignore.h"
#include "project/Request.h"

namespace cudalint::project {

struct Settings {
  /// Of the file; empty if there is none.
  std::string Path;
  checks::LintOptions Lint;
  IgnoreRules Excludes;
  CompileFlags Flags;
  /// With the user's descriptions; null if there are none.
  std::unique_ptr<api::Table> Table;
  /// Stands for those descriptions; empty if there are none.
  Digest ApiKey;
  /// Absolute; empty if no baseline applies.
  std::string Baseline;
  bool ReportsUnusedNolint = false;
  /// The same for settings under which the analysis of the same IR finds the same.
  Digest AnalysisKey;

  /// The user's descriptions and the built-in ones.
  const api::Table &table() const;
};

/// `Path` is absolute, or empty for the defaults. An error in the file begins with its name and the
/// line.
llvm::Expected<Settings> loadSettings(llvm::StringRef Path, const Request &Asked);

} // namespace cudalint::project
