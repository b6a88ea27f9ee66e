// Whether any code could raise a kernel's limit of shared memory.
#pragma once

#include "analysis/program/Program.h"

namespace cudalint::analysis {

/// Whether only the kernel's own file can name it, and that file neither raises its limit nor lets
/// its address out. It reads the whole file, so ask last.
bool isNeverOptedIn(const Routine &Kernel);
/// The same for a kernel of any linkage, in a program that no other code of the user's calls.
bool isNeverOptedIn(const Routine &Kernel, const LinkedProgram &Program);

} // namespace cudalint::analysis
