// Makes one finding of each fault, however many runs and instances reach it.
#pragma once

#include "lint/Callers.h"

namespace cudalint::lint {

class Collector {
public:
  /// Takes the drafts of one run, in the order in which they were made.
  void add(std::deque<Draft> Drafts);
  /// In order of place, whatever the order of the runs.
  std::vector<report::Finding> take(StandaloneRunner RunAlone);

private:
  std::vector<std::deque<Draft>> Runs;
};

/// Whether a run's earlier finding, whose witness was sought, will be reported in place of a later
/// one. A template launched from a `switch` shows one fault hundreds of times, and each witness
/// costs a question to the solver.
bool supersedes(const Draft &Earlier, const Draft &Later);

} // namespace cudalint::lint
