// Detects files that hold CUDA in a form that no front end reads, so that the report can name
// them. A reason is empty for a file that holds none.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace cudalint::workspace {

struct File;
struct LoadedProject;
class Tree;

/// Whether a file that is no source might hold CUDA, by its name. Documents, data and build files
/// do not.
bool mayHoldCuda(llvm::StringRef Path);
/// For such a file. Only its start is read.
llvm::StringRef whyUnread(llvm::StringRef Path, const LoadedProject &Project);
/// For a surveyed file that was not parsed.
llvm::StringRef whyUnread(const File &Skipped);
/// For a Python text that uses neither CuPy nor PyCUDA.
llvm::StringRef whyPythonIsUnread(llvm::StringRef Text);

/// Keeps HIP sources from being parsed as CUDA, whose kernels look the same.
void markHipSources(Tree &Files);

} // namespace cudalint::workspace
