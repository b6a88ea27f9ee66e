// Instantiates library function templates only on demand.
#pragma once

#include <cstddef>

namespace clang {
class FunctionDecl;
class Sema;
} // namespace clang

namespace cudalint::frontend {

/// Removes from Clang's queue the pending library instantiations whose template arguments involve
/// no user code. They cannot instantiate the user's templates, and most are too large to analyse.
/// The first `AlreadyChecked` entries of the queue are skipped.
void postponeLibraryInstances(clang::Sema &Sema, size_t AlreadyChecked = 0);

/// Instantiates the function if it was postponed. Its callees are postponed in turn.
void instantiatePostponed(clang::Sema &Sema, const clang::FunctionDecl &Function);

} // namespace cudalint::frontend
