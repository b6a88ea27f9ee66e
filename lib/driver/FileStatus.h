// Unites what each unit saw of a file, and what the analysis could not finish, into the report.
#pragma once

#include "driver/Analysis.h"
#include "report/Report.h"

namespace cudalint::driver {

/// Reports on the requested files and the headers that they include. A finding elsewhere is kept
/// only if one of its notes stands in those.
report::Report makeReport(const workspace::LoadedProject &Project, const Units &Parsed,
                          Analysed Found);

} // namespace cudalint::driver
