// What a function's code shows about whether a fix can change a run that is right today.
#pragma once

#include "analysis/dataflow/Statuses.h"

namespace cudalint::analysis {

/// From the start of a function's definition to its last statement.
ir::Range extentOf(const ir::Function &Code);

/// Whether the program may be written to outlive a failure of this call: the call is only a hint
/// or a probe, or the pointer that it makes or uses is tested later, or its error is cleared.
bool mayTolerateFailure(const Routine &In, const StatusCall &Dropped);

/// Whether leaving the function right after the call could skip a release, an unlock or a store.
/// The calls that the macro `Checker` itself makes are none of those.
bool hasCleanUpAfter(const Routine &In, Point Call, llvm::StringRef Checker);

/// Whether a destructor leads to the function. Calls fail there when the runtime is already gone.
bool runsInDestructor(const Routine &In);

/// Whether `Pointer` is read from a local that at most one statement gives anything but null.
bool hasSingleSource(const Routine &In, const ir::Operand &Pointer);

} // namespace cudalint::analysis
