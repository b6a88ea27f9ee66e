// Which files git tracks. No pattern of .gitignore holds for those.
#pragma once

#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace cudalint::workspace {

enum class Tracking : uint8_t {
  Untracked,
  /// A folder with something tracked below it.
  HoldsTracked,
  /// A file, a link or a submodule.
  Tracked,
};

/// Runs git once for each repository, when it is first asked about a path in it.
class TrackedFiles {
public:
  /// The folders of `Path` have their links resolved.
  Tracking of(llvm::StringRef Path);

  /// One for each repository that git could not list. Nothing in it counts as tracked.
  std::vector<std::string> Warnings;

private:
  /// Absolute and sorted.
  using Listing = std::vector<std::string>;

  const Listing &listingFor(llvm::StringRef Folder);
  Listing list(llvm::StringRef Repository);

  llvm::StringMap<Listing> ByRepository;
  llvm::StringMap<const Listing *> ByFolder;
};

} // namespace cudalint::workspace
