// How much CUDA was left in a unit once the preprocessor had run.
#pragma once

#include "driver/Unit.h"

namespace cudalint::driver {

/// As `UnitSummary::HasCuda`. `Source` is null for a string of source, such as an NVRTC kernel.
bool hasCuda(const ir::Module &Lowered, const api::Table &Api, const workspace::File *Source);

/// The number of CUDA calls that the parser saw in the unit's file and its headers.
size_t callsSeen(const Unit &Parsed);

/// Whether the unit gave the checks any CUDA to look at. Kernels alone count, but not when the
/// calls beside them are all under a false `#if`.
bool checksCuda(const Unit &Parsed);

} // namespace cudalint::driver
