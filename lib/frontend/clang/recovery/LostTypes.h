// Stands in for the types that a missing header, or an error, took away.
#pragma once

#include "frontend/clang/parse/Errors.h"
#include "frontend/clang/parse/Includes.h"

namespace clang {
class Sema;
} // namespace clang

namespace cudalint::frontend {

/// After `using T = missing::type;`, `T` names a type of which nothing is known. Otherwise every
/// statement that uses it would be dropped too. And where a header is missing, an undeclared name
/// that is written as a pointer's target is an incomplete structure.
void offerLostTypes(clang::Sema &Actions, const ErrorLog &Log, const IncludeLog &Includes);

} // namespace cudalint::frontend
