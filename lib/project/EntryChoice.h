// Of the commands that a build has for one file, finds the one that uses CUDA.
#pragma once

#include "project/Unit.h"

namespace cudalint::project {

/// The recipes of the other entries that may switch on CUDA which a parsed unit did not see. Only
/// the preprocessor can tell whether they do.
std::vector<Recipe> otherRecipes(const Unit &Parsed, const Project &Whole, const Recipes &Cookbook);

bool seesMoreCuda(const Unit &Tried, const Unit &Than);

} // namespace cudalint::project
