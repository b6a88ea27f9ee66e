// What differs for a finding in Python, whose CUDA calls a library makes on its behalf.
#pragma once

#include "confirm/inspect/Judge.h"

namespace cudalint::confirm {

bool isPython(llvm::StringRef Path);

/// An uncaught exception exits with 1, as a wrong result does, so the traceback in a script's
/// output must tell them apart. One that came out of a finding's call is a consequence of it.
void weighTraceback(llvm::StringRef Output, const report::Report &Linted, Outcome &Seen);

} // namespace cudalint::confirm
