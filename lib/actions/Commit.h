// Reads the files of a commit from git's objects, never through the working tree.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>

namespace cudalint::actions {

struct TreeEntry {
  enum Kinds : uint8_t { File, Link, Submodule };

  Kinds Kind = File;
  /// The object ID of the blob, or of the submodule's commit.
  std::string Id;
  /// The top folder of the repository that has the object.
  std::string Repository;

  /// Whether the blob has these bytes, or these as git on Windows checks them out.
  bool matches(llvm::StringRef Bytes) const;
};

/// By absolute path.
using TreeEntries = std::map<std::string, TreeEntry>;

/// Omits the files that a sparse checkout leaves out of the working tree.
llvm::Expected<TreeEntries> listCommit(llvm::StringRef Root, llvm::StringRef Commit);

/// The new path of each file that has been renamed between the commit and the index.
llvm::Expected<std::map<std::string, std::string>> listRenames(llvm::StringRef Root,
                                                               llvm::StringRef Commit);

/// A blob that is larger than `MaxMegabytes` is not read, and comes back empty.
llvm::Expected<std::vector<std::string>> readBlobs(llvm::ArrayRef<const TreeEntry *> Blobs,
                                                   uint64_t MaxMegabytes);

} // namespace cudalint::actions
