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
  /// The settings file; empty if there is none.
  std::string Path;
  lint::LintOptions Lint;
  Severities Levels;
  IgnoreRules Excludes;
  flags::CompileFlags Flags;
  /// The API table with the user's descriptions added; null if there are none.
  std::unique_ptr<api::Table> Table;
  /// A hash of those descriptions; empty if there are none.
  Digest ApiKey;
  /// Absolute; empty if no baseline applies.
  std::string Baseline;
  bool ReportsUnusedNolint = false;
  /// A hash of the settings that affect the analysis: equal keys give equal findings on equal IR.
  Digest AnalysisKey;

  /// The user's descriptions and the built-in ones.
  const api::Table &table() const;
};

/// `Path` is absolute, or empty for the defaults. An error in the file begins with its name and the
/// line.
llvm::Expected<Settings> loadSettings(llvm::StringRef Path, const LintRequest &Request);

} // namespace cudalint::workspace
