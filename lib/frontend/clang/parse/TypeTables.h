// Sizes Clang's tables of types for a file that uses the standard library.
#pragma once

namespace clang {
class ASTContext;
} // namespace clang

namespace cudalint::frontend {

/// The tables start tiny and run two types to a bucket, and Clang hashes a type anew at each
/// collision and each growth. With room to spare, a long file parses a few percent faster.
void reserveTypeTables(clang::ASTContext &Context);

} // namespace cudalint::frontend
