// Supplies placeholders for the types that are undeclared because of a missing header or an error.
#pragma once

#include "frontend/clang/parse/Errors.h"
#include "frontend/clang/parse/Includes.h"

namespace clang {
class Sema;
} // namespace clang

namespace cudalint::frontend {

/// After `using T = missing::type;`, makes `T` name an unknown type; otherwise Clang would drop
/// every statement that uses it. If a header is missing, an undeclared name that is used as a
/// pointee, as in `const Handle *h`, also becomes an incomplete struct.
void offerLostTypes(clang::Sema &Actions, const ErrorLog &Log, const IncludeLog &Includes);

} // namespace cudalint::frontend
