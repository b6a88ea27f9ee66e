// Tells which findings a baseline knows, though their code may have moved.
#pragma once

#include "report/Baseline.h"

namespace cudalint::report {

struct BaselineUse {
  /// How many findings it excused.
  size_t OldFindings = 0;
  /// How many entries were looked for, and excused nothing.
  size_t StaleEntries = 0;
  /// The baseline without those, and with the rest brought up to date. It has no new finding.
  Baseline Pruned;
};

/// Removes one finding for each entry that matches one.
BaselineUse removeKnown(std::vector<Finding> &Findings, const Baseline &Known, Sources &Text);

} // namespace cudalint::report
