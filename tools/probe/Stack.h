// Call stacks. Each is written to the log once, and later records refer to it by number.
#pragma once

#include <cstdint>

namespace cudalint::probe {

/// The number of the caller's stack. A signal handler gives the instruction that was interrupted,
/// and the stack then starts there.
uint64_t logStack(const void *Interrupted = nullptr);
/// A forked child has a log of its own, which knows no stack yet.
void forgetStacks();
/// Loads the unwinder, which a signal handler could not do.
void prepareUnwinder();

} // namespace cudalint::probe
