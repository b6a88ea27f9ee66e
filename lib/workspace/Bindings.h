// Hands Java and Python files to their front ends.
#pragma once

#include "frontend/clang/parse/Parse.h"
#include "workspace/Tree.h"

namespace cudalint::workspace {

inline bool isBinding(FileKind Kind) { return Kind == FileKind::Java || Kind == FileKind::Python; }

/// Scans a Java or Python file. In the result, `Scan.Uses` has the stems of the files that it may
/// refer to, and `Scan.Macros` the JCuda classes whose exceptions it enables.
TextFacts scanBinding(FileKind Kind, llvm::StringRef Text);
/// Sets `UsesCuda` on the Java and Python files that refer to a CUDA-using file of the same
/// language.
void markBindingUsers(Tree &Files);
/// The JCuda classes whose exceptions some file of the tree enables.
std::vector<std::string> throwingClasses(const Tree &Files);
/// For Java, `Request.Macros` carries the result of `throwingClasses`.
llvm::Expected<frontend::ParseResult>
parseBinding(FileKind Kind, const frontend::ParseRequest &Request, const api::Table &Api);
/// `Device` was parsed from `Text`, a string literal in the host file. Rewrites its source
/// locations to point into that literal.
void remapLocationsToHost(ir::Module &Device, llvm::StringRef Text, llvm::StringRef HostPath,
                          llvm::StringRef HostText);

} // namespace cudalint::workspace
