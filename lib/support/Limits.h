// What one file may cost.
#pragma once

namespace cudalint {

/// A file that passes one of these fails, and the run goes on.
struct Limits {
  unsigned FileMegabytes = 16;
  /// Of processor time, so a busy machine gives the same result.
  unsigned Seconds = 120;
  unsigned MemoryMegabytes = 4096;
};

} // namespace cudalint
