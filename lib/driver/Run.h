// Runs the whole pipeline, from paths to a report. This is all that an entry point needs.
#pragma once

#include "report/Baseline.h"
#include "report/Report.h"
#include "workspace/Request.h"
#include "workspace/RunStats.h"

#include <map>

namespace cudalint::driver {

/// By the path of the baseline's file.
using Baselines = std::map<std::string, report::Baseline>;

/// A file of the user's that a run scanned or parsed.
struct ReadFile {
  std::string Path;
  /// As in `workspace::File`.
  bool IsRequested = false;
  bool IsIgnored = false;
  /// As `isEditable` says.
  bool IsEditable = false;
};

struct Outcome {
  report::Report Report;
  workspace::RunStats Stats;
  /// How many findings were left out as old: the baseline, or an earlier revision, has them.
  size_t OldFindings = 0;
  /// The baselines that applied, without their stale entries.
  Baselines PrunedBaselines;
  std::vector<ReadFile> Files;
};

/// Fails if the job cannot be begun, or is cancelled. A file that fails is in the report.
///
/// It forks, so no other thread should be inside LLVM meanwhile. Ctrl-C takes its usual effect once
/// the workers and the temporary files are gone.
llvm::Expected<Outcome> run(const workspace::LintRequest &Request, RunObserver &Observer);

/// Lints repeatedly while the user types. A run that differs from the last only in the unsaved text
/// of known files reuses the settings, the compilation database and the survey of the other files.
class Runner {
public:
  explicit Runner(RunObserver &Observer);
  ~Runner();

  /// As `driver::run`. Until `forget`, requests may differ only in their paths and unsaved texts.
  llvm::Expected<Outcome> run(const workspace::LintRequest &Request);
  /// Whether the last run reused an earlier survey, and so may have missed a change on disk.
  bool hasReusedSurvey() const;
  /// Makes the next run read the project from disk again.
  void forget();

private:
  class OpenProject;

  RunObserver &Observer;
  std::unique_ptr<OpenProject> Session;
};

} // namespace cudalint::driver
