// Asks git about a repository, without letting the repository run anything.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace cudalint {

/// Runs git in `Folder` and gives its output, or fails with the first line of its stderr.
///
/// A tree may come with a .git/config that names commands. The file system monitor and every
/// transport are switched off here. Filters and diff drivers cannot be, so use only commands that
/// never open a file of the working tree: `ls-files`, `ls-tree`, `cat-file`, `diff-index --cached`.
llvm::Expected<std::string> runGit(llvm::StringRef Folder,
                                   llvm::ArrayRef<llvm::StringRef> Arguments,
                                   llvm::StringRef Input = "");

} // namespace cudalint
