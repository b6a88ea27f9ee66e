// Measures the CPU time of the calling thread.
#pragma once

#include <ctime>

namespace cudalint::frontend {

class Stopwatch {
public:
  double seconds() const { return now() - Start; }

private:
  static double now() {
    timespec Time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Time);
    return static_cast<double>(Time.tv_sec) + (static_cast<double>(Time.tv_nsec) * 1e-9);
  }

  double Start = now();
};

} // namespace cudalint::frontend
