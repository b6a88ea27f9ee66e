// Hands Java and Python files to their front ends.
#pragma once

#include "frontend/clang/parse/Parse.h"
#include "workspace/Tree.h"

namespace cudalint::workspace {

inline bool isBinding(FileKind Kind) { return Kind == FileKind::Java || Kind == FileKind::Python; }

/// `Uses` has the stems of the files that it may refer to, and `Macros` the JCuda classes whose
/// exceptions it enables.
TextFacts scanBinding(FileKind Kind, llvm::StringRef Text);
/// Marks the files that use a file of their language which uses CUDA.
void markBindingUsers(Tree &Files);
/// The JCuda classes whose exceptions some file of the tree enables.
std::vector<std::string> throwingClasses(const Tree &Files);
/// The request's `Macros` are those classes.
llvm::Expected<frontend::ParseResult>
parseBinding(FileKind Kind, const frontend::ParseRequest &Request, const api::Table &Api);
/// Moves the places in device code that was given as a string to where the host's text has them.
void placeInHost(ir::Module &Device, llvm::StringRef Text, llvm::StringRef HostPath,
                 llvm::StringRef HostText);

} // namespace cudalint::workspace
