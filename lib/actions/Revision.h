// What the files were at an earlier commit.
#pragma once

#include "driver/Run.h"

namespace cudalint::actions {

struct Revision {
  /// The repository's top folder; absolute.
  std::string Root;
  std::string Commit;
};

/// Asks git about the repository around `Folder`, for the commit where HEAD's history left `Ref`.
llvm::Expected<Revision> findRevision(llvm::StringRef Folder, llvm::StringRef Ref);

/// The old revision, as overlays on the working tree. A file that has moved is placed at today's
/// path, so that today's flags and settings apply to it.
struct PastFiles {
  /// A file that did not exist is empty.
  Overlays Texts;
  /// For a file that has moved, the path by which the old code includes it.
  llvm::StringMap<std::string> FormerPaths;
  /// The files that the working tree has no longer.
  std::vector<std::string> Deleted;
};

/// Reads the old text of the files that a run on the working tree has read. It changes nothing in a
/// repository.
llvm::Expected<PastFiles> readPast(llvm::ArrayRef<Revision> Revisions,
                                   llvm::ArrayRef<driver::ReadFile> CurrentFiles,
                                   const Limits &FileLimits);

} // namespace cudalint::actions
