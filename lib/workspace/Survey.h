// Learns what each file of a tree holds and includes, without parsing any.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace cudalint::workspace {

struct LoadedProject;

/// Fills in the files' `Content`, `Facts`, `Includes` and what follows from them. A file that has
/// not changed since the cache last saw it is not read. Headers that the walk did not meet, such as
/// generated ones, join the tree.
void surveyTree(LoadedProject &Project);

/// Takes in a new text of one surveyed file. Returns false if that may change what is known of the
/// others, which then need a survey of their own.
bool surveyEdit(LoadedProject &Project, llvm::StringRef Path);

} // namespace cudalint::workspace
