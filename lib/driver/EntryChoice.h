// Of the commands that a build has for one file, finds the one that uses CUDA.
#pragma once

#include "driver/Unit.h"

namespace cudalint::driver {

/// The file's other commands in the compilation database, if they might enable CUDA code that
/// `Parsed` did not see. Only the preprocessor can tell whether they do.
std::vector<workspace::CompileCommand>
alternativeCommands(const Unit &Parsed, const workspace::LoadedProject &Project,
                    const workspace::CompileCommands &Commands);

bool seesMoreCuda(const Unit &Candidate, const Unit &Current);

} // namespace cudalint::driver
