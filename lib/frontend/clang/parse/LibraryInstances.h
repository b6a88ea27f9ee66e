// Makes the instances of a library's function templates only when they are needed.
#pragma once

#include <cstddef>

namespace clang {
class FunctionDecl;
class Sema;
} // namespace clang

namespace cudalint::frontend {

/// Takes off Clang's queue the library's instances whose arguments hold nothing of the user's.
/// They cannot lead back to the user's templates, and most are too large to be followed. The first
/// `Kept` of the queue have been judged before.
void postponeLibraryInstances(clang::Sema &Sema, size_t Kept = 0);

/// Makes the instance if it was postponed. What it calls is postponed in turn.
void makePostponedInstance(clang::Sema &Sema, const clang::FunctionDecl &Function);

} // namespace cudalint::frontend
