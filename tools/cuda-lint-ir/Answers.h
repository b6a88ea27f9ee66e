#pragma once

#include "api/Table.h"
#include "ir/Module.h"

namespace cudalint {

/// Analyses the module, and prints a line such as `12 cuda-buffer-size fine` for each question
/// about an operand, each time that a run reaches it. Operands that are inputs of a run are left
/// out, since nothing can be known of them.
void printAnswers(const ir::Module &Module, const api::Table &Api);

} // namespace cudalint
