// Learns what each file of a tree holds and includes, without parsing any.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace cudalint::workspace {

struct LoadedProject;

/// Fills in the files' `Content`, `Facts`, `Includes` and what follows from them. A file that has
/// not changed since the cache last saw it is not read. Headers that the walk did not meet, such as
/// generated ones, join the tree.
void surveyTree(LoadedProject &Project);

/// Rescans one file after an edit. Returns false if the edit may affect other files, in which case
/// the whole tree must be surveyed again.
bool surveyEdit(LoadedProject &Project, llvm::StringRef Path);

} // namespace cudalint::workspace
