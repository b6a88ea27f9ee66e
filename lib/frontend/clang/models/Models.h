// Bodies for library functions whose own are too large to follow.
#pragma once

#include "frontend/clang/lower/ModuleLowering.h"

namespace cudalint::frontend {

/// Asked about each library function that is referred to and that the API table does not describe,
/// perhaps more than once. It must add nothing to the module.
///
/// With no answer, the function keeps its own body if that is small, has no loop and calls only
/// what can be followed. An empty emitter leaves it without a body, as the other members of a class
/// must be whose layout a model has chosen. Any other emitter is run once, later.
std::optional<BodyEmitter> findModel(const clang::FunctionDecl &Function, ModuleLowering &Unit);

} // namespace cudalint::frontend
