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

} // namespace cudalint::lint
