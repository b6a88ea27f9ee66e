// Decides whether a fix could change the behaviour of a run that is already correct.
#pragma once

#include "analysis/dataflow/Statuses.h"

namespace cudalint::analysis {

/// From the start of a function's definition to its last statement.
ir::Range extentOf(const ir::Function &Code);

/// Whether the program may be written to survive a failure of this call: the call is only a hint
/// or a probe, or the pointer that it makes or uses is tested later, or its error is cleared.
bool mayTolerateFailure(const Routine &Function, const StatusCall &Dropped);

/// Whether leaving the function right after the call could skip a release, an unlock or a store.
/// The calls that the macro `Checker` itself makes are none of those.
bool hasCleanUpAfter(const Routine &Function, Point Call, llvm::StringRef Checker);

/// Whether a destructor leads to the function. Calls fail there when the runtime is already gone.
bool runsInDestructor(const Routine &Function);

/// Whether `Pointer` is read from a local to which at most one statement assigns a non-null value.
bool hasSingleSource(const Routine &Function, const ir::Operand &Pointer);

} // namespace cudalint::analysis
