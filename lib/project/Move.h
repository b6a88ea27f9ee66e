// Finds where a tree has gone since its build named its files, as after a build in a container or
// on another system.
#pragma once

#include "project/Tree.h"

namespace cudalint::project {

/// A folder's former path, and its present one.
struct Move {
  std::string From;
  std::string To;
  bool IgnoresCase = false;

  /// Where the file is now. A path outside `From` stays as it is.
  std::string follow(llvm::StringRef Path) const;
};

/// The move that takes the most `Sources` to files of the tree. They are absolute, and listed in a
/// file that now lies in `Home`.
std::optional<Move> findMove(llvm::ArrayRef<std::string> Sources, llvm::StringRef Home,
                             const Tree &Files, bool IgnoresCase);

} // namespace cudalint::project
