// Finds the program's own names for the sizes that a call is given.
#pragma once

#include "analysis/Operation.h"
#include "analysis/algebra/TermText.h"

namespace cudalint::analysis {

/// Names each value by the call's argument that it is, else by a variable that holds it.
TermText namesAt(const Operation &Call);

/// The type whose `sizeof` the program multiplied by to get this count of bytes, or null.
const ir::Type *measuredType(const Operation &Call, Term Bytes);

} // namespace cudalint::analysis
