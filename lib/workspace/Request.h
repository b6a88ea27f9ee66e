// What a run is asked to do.
#pragma once

#include "support/Encoding.h"
#include "support/Limits.h"
#include "support/RunObserver.h"

#include "llvm/ADT/Twine.h"

#include <string>
#include <vector>

namespace cudalint::workspace {

struct LintRequest {
  /// Absolute. The other paths, and those in `Flags`, may be relative to it.
  std::string Folder;
  /// Files and folders.
  std::vector<std::string> Paths;
  Overlays Unsaved;
  /// For some unsaved files, another path by which an include may name the file.
  llvm::StringMap<std::string> Aliases;

  /// The settings to use; empty for each file's nearest .cuda-lint.yaml. The next six add to them.
  std::string SettingsFile;
  /// Lists of globs, as `applyCheckGlobs` takes them.
  std::vector<std::string> Checks;
  /// Lists of `GLOB=LEVEL`, as `applySeverityList` takes them.
  std::vector<std::string> Severities;
  /// Patterns as in .gitignore.
  std::vector<std::string> Excludes;
  std::vector<std::string> ApiFiles;
  /// As nvcc, Clang or GCC take them.
  std::vector<std::string> Flags;
  /// As 90 for sm_90, or 0.
  unsigned Architecture = 0;
  /// A compilation database or its folder; empty to look in the usual places.
  std::string BuildFolder;

  /// Findings to leave out; empty for the baseline that the settings name, if any.
  std::string BaselineFile;
  bool UsesBaseline = true;
  bool ReportsUnusedNolint = false;
  /// Whether like findings, such as one function's dropped statuses, become one with notes.
  bool FoldsRepeats = true;
  /// Whether to look for flags that would let more be checked. Each is tried, which takes a parse.
  bool TriesAdvice = false;

  /// As `frontend::findResourceDir` gives it.
  std::string ResourceDir;
  /// Empty to start from nothing and keep nothing; see `defaultCacheFolder`.
  std::string CacheFolder;
  unsigned CacheMegabytes = 1024;
  bool SharesHeaders = true;
  /// 0 for one job per core.
  unsigned Jobs = 0;
  Limits PerFile;
  /// Without workers a crash ends the process and no limit holds, but a debugger sees everything.
  bool UsesWorkers = true;
  /// The process ends after this run, so memory need not be given back.
  bool EndsProcess = false;
};

} // namespace cudalint::workspace
