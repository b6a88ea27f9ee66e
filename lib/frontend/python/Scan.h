// The names that show, without parsing, that a Python file imports modules or builds kernels.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace cudalint::frontend::python {

/// Whether a function of this name imports the module that a string names.
bool isImporter(llvm::StringRef Name);
/// Whether a binding has a class of this name that compiles device code.
bool isKernelBuilder(llvm::StringRef Name);
/// Whether a file that uses this name surely means that class, wherever it imports it from.
bool buildsKernels(llvm::StringRef Name, llvm::StringRef Text);

} // namespace cudalint::frontend::python
