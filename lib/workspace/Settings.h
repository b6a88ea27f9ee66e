// One .cuda-lint.yaml, with what the request adds to it.
#pragma once

#include "api/Table.h"
#include "flags/CompileFlags.h"
#include "lint/Lint.h"
#include "support/Archive.h"
#include "support/IgnoreRules.h"
#include "workspace/CheckList.h"
#include "workspace/Request.h"

namespace cudalint::workspace {

struct Settings {
  /// Of the file; empty if there is none.
  std::string Path;
  lint::LintOptions Lint;
  IgnoreRules Excludes;
  flags::CompileFlags Flags;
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
llvm::Expected<Settings> loadSettings(llvm::StringRef Path, const LintRequest &Request);

} // namespace cudalint::workspace
