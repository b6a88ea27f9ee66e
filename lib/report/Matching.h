// Matches findings against a baseline, even if their code has moved.
#pragma once

#include "report/Baseline.h"

namespace cudalint::report {

struct BaselineMatch {
  /// How many findings the baseline suppressed.
  size_t OldFindings = 0;
  /// How many entries this run looked for and did not find.
  size_t StaleEntries = 0;
  /// The baseline without those, and with the rest brought up to date. It has no new finding.
  Baseline Pruned;
};

/// Removes one finding for each entry that matches one.
BaselineMatch applyBaseline(std::vector<Finding> &Findings, const Baseline &OldEntries,
                            Sources &Text);

} // namespace cudalint::report
