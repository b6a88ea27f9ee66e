// What differs for a finding in Python, whose CUDA calls a library makes on its behalf.
#pragma once

#include "confirm/inspect/Evaluator.h"

namespace cudalint::confirm {

bool isPython(llvm::StringRef Path);

/// An uncaught exception exits with 1, as a wrong result does, so the traceback in a script's
/// output must tell them apart. An exception raised inside a finding's call counts as a
/// consequence of that call.
void applyTraceback(llvm::StringRef Output, const report::Report &LintReport, RunOutcome &Outcome);

} // namespace cudalint::confirm
