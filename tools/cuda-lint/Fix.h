// What `--fix` and `--add-nolint` do with the edited text.
#pragma once

#include "actions/ApplyFixes.h"

namespace cudalint::command {

enum class EditKind : uint8_t { Fix, Comment };

/// Replaces the files. One that cannot be replaced is named on standard error and left as it was.
llvm::Error writeEdits(const actions::FixedFiles &Result, EditKind Kind, llvm::StringRef Folder);
/// Prints the changes as a patch.
void showEdits(const actions::FixedFiles &Result, EditKind Kind, llvm::StringRef Folder);
/// Says on standard error how many fixes `--fix` would apply, if any.
void hintAtFixes(const report::Report &Result);

} // namespace cudalint::command
