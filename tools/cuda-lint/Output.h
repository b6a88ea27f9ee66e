// Prints a report as the options ask, and gives the exit status that it calls for.
#pragma once

#include "Subcommand.h"

namespace cudalint::command {

/// Finds what would keep the report from being printed, before any time is spent on it.
llvm::Error checkOutput(const Arguments &Parsed);
/// Prints the report, and concludes.
ExitStatus print(const report::Report &Result, const Arguments &Parsed);
/// Names the files that failed, and gives the exit status.
ExitStatus conclude(const report::Report &Result, const Arguments &Parsed, bool IsPrinted = false);

} // namespace cudalint::command
