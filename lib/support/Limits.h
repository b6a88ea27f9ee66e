// Resource limits for each file.
#pragma once

namespace cudalint {

/// A file that exceeds one of these fails, and the run goes on.
struct Limits {
  unsigned FileMegabytes = 16;
  /// Processor time, not wall time, so that a busy machine gives the same result.
  unsigned Seconds = 120;
  unsigned MemoryMegabytes = 4096;
};

} // namespace cudalint
