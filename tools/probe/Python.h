// The Python frames of the calling thread, which a native stack does not show.
#pragma once

#include <span>
#include <string_view>

namespace cudalint::probe {

struct PythonFrame {
  /// The interpreter keeps it for as long as the frame runs.
  std::string_view File;
  int Line = 0;
};

/// Fills the start of `Buffer`, innermost first, and returns that part. It is empty unless
/// CUDA_LINT_PROBE_PYTHON is set, since the interpreter's lock is taken for a moment.
std::span<PythonFrame> pythonFrames(std::span<PythonFrame> Buffer);

} // namespace cudalint::probe
