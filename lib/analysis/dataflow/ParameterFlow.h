// Which of a function's parameters its values are computed from.
#pragma once

#include "analysis/program/Program.h"

namespace cudalint::analysis {

/// The positions, in order, of the parameters that `Values` may depend on: through arithmetic,
/// locals, loads and the results of calls. The order of the statements is not considered.
llvm::SmallVector<uint32_t> parametersBehind(const Routine &Function,
                                             llvm::ArrayRef<ir::Operand> Values);

/// Whether the parameter is an object that the function works on, as `this` and `Plan *plan` are,
/// and not a size, a buffer or a handle.
bool isObjectParameter(const ir::Parameter &Declared);

/// Whether the function can give its caller a bare pointer or handle, as an allocator does.
bool yieldsPointer(const ir::Function &Code);

} // namespace cudalint::analysis
