#include "workspace/TrackedFiles.h"

#include "support/Git.h"
#include "support/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using sys::path::parent_path;

namespace cudalint::workspace {

TrackedFiles::Listing TrackedFiles::list(StringRef Repository) {
  // Nothing was ever added to a repository with no index.
  std::string GitFolder = joinPath(Repository, ".git");
  if (sys::fs::is_directory(GitFolder) && !sys::fs::exists(joinPath(GitFolder, "index")))
    return {};
  Expected<std::string> Names = runGit(Repository, {"ls-files", "-z"});
  if (!Names) {
    Warnings.push_back("the files that .gitignore matches in '" + Repository.str() +
                       "' are left out, even if tracked: " + toString(Names.takeError()));
    return {};
  }
  Listing Paths;
  for (StringRef Name : split(*Names, StringRef("\0", 1)))
    if (!Name.empty())
      Paths.push_back(joinPath(Repository, Name));
  return Paths;
}

const TrackedFiles::Listing &TrackedFiles::listingFor(StringRef Folder) {
  if (const Listing *Cached = ByFolder.lookup(Folder))
    return *Cached;
  const Listing *Result = nullptr;
  if (Folder.empty())
    Result = &ByRepository[""];
  else if (sys::fs::exists(joinPath(Folder, ".git")))
    Result = &(ByRepository[Folder] = list(Folder));
  else
    Result = &listingFor(parent_path(Folder));
  return *(ByFolder[Folder] = Result);
}

Tracking TrackedFiles::of(StringRef Path) {
  const Listing &Paths = listingFor(parent_path(Path));
  if (binary_search(Paths, Path))
    return Tracking::Tracked;
  auto Below = lower_bound(Paths, joinPath(Path, ""));
  return Below != Paths.end() && isWithin(*Below, Path) ? Tracking::HoldsTracked
                                                        : Tracking::Untracked;
}

} // namespace cudalint::workspace
