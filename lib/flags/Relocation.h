// Finds where a tree has gone since its build named its files, as after a build in a container or
// on another system.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringRef.h"

namespace cudalint::flags {

/// The sources that a database may speak of, and the top folders of their projects.
struct ProjectFiles {
  llvm::DenseSet<llvm::StringRef> Paths;
  llvm::ArrayRef<std::string> Roots;
};

/// A folder's former path, and its present one.
struct Relocation {
  std::string From;
  std::string To;
  bool IgnoresCase = false;

  /// Where the file is now. A path outside `From` stays as it is.
  std::string follow(llvm::StringRef Path) const;
};

/// The move that takes the most `Sources` to files of the tree. They are absolute, and listed in a
/// file that now lies in `Home`.
std::optional<Relocation> findRelocation(llvm::ArrayRef<std::string> Sources, llvm::StringRef Home,
                                         const ProjectFiles &Files, bool IgnoresCase);

} // namespace cudalint::flags
