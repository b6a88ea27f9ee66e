// What `--fix` does with the fixed text.
#pragma once

#include "actions/ApplyFixes.h"

namespace cudalint::command {

/// Replaces the files. One that cannot be replaced is named on standard error and left as it was.
llvm::Error writeFixes(const actions::FixedFiles &Result, llvm::StringRef Folder);
/// Prints the changes as a patch.
void showFixes(const actions::FixedFiles &Result, llvm::StringRef Folder);
/// Says on standard error how many fixes `--fix` would apply, if any.
void hintAtFixes(const report::Report &Result);

} // namespace cudalint::command
