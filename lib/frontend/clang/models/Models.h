// Bodies for library functions whose own are too large to follow.
#pragma once

#include "frontend/clang/lower/ModuleLowering.h"

namespace cudalint::frontend {

/// Called for each library function that is referred to and that the API table does not describe,
/// perhaps more than once. It must add nothing to the module. The result is one of:
///
/// - Nothing: the function keeps its own body if that is small, has no loop and calls only what can
///   be followed.
/// - An empty emitter: it gets no body. Once a model has chosen a class's layout, the real bodies
///   of its other members would be wrong.
/// - Any other emitter: it is run once, later, to write the body.
std::optional<BodyEmitter> findModel(const clang::FunctionDecl &Function, ModuleLowering &Unit);

} // namespace cudalint::frontend
