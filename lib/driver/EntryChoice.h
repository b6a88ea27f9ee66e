// Of the commands that a build has for one file, finds the one that uses CUDA.
#pragma once

#include "driver/Unit.h"

namespace cudalint::driver {

/// The recipes of the other entries that may switch on CUDA which a parsed unit did not see. Only
/// the preprocessor can tell whether they do.
std::vector<workspace::CompileCommand> otherRecipes(const Unit &Parsed,
                                                    const workspace::LoadedProject &Project,
                                                    const workspace::CompileCommands &Commands);

bool seesMoreCuda(const Unit &Tried, const Unit &Than);

} // namespace cudalint::driver
