// Takes out of a report what the user has set aside, and the fixes that cannot be offered.
#pragma once

#include "project/BaselineFile.h"
#include "project/Project.h"
#include "report/Report.h"

namespace cudalint::project {

/// By `Settings::Baseline`.
using Baselines = std::map<std::string, report::Baseline>;

/// Returns how many findings went because the baseline that their settings name has them.
size_t sift(report::Report &Result, const Project &Whole, const Baselines &Known);

} // namespace cudalint::project
