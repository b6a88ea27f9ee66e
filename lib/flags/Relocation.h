// Detects that a source tree has moved since its compilation database was written, as after a build
// in a container or on another system.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringRef.h"

namespace cudalint::flags {

/// The sources that a database may list, and the root folders of their projects.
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
  std::string remap(llvm::StringRef Path) const;
};

/// The relocation that maps the most `Sources` to files of the tree. `Sources` are the absolute
/// paths listed in a database that now lies in `DatabaseFolder`.
std::optional<Relocation> findRelocation(llvm::ArrayRef<std::string> Sources,
                                         llvm::StringRef DatabaseFolder, const ProjectFiles &Files,
                                         bool IgnoresCase);

} // namespace cudalint::flags
