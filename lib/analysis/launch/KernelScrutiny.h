// How closely kernels are held against their launches.
#pragma once

#include <cstdint>

namespace cudalint::analysis {

/// Each includes those before it. They are costly, so only what some enabled check reads is done.
enum class KernelScrutiny : uint8_t {
  None,
  /// Bounds, coverage, alignment and overflow.
  Indices,
  /// The replay of whole blocks, for races, barriers and unset shared memory.
  Blocks,
};

} // namespace cudalint::analysis
