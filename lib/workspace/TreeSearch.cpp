// Finds a tree's files by the end of their path, at a cost that does not grow with the number of
// files that share a name.
#include "ir/Linkage.h"
#include "support/Paths.h"
#include "workspace/Tree.h"

#include "llvm/Support/Path.h"

using namespace llvm;
using sys::path::parent_path;

namespace cudalint::workspace {
namespace {

/// As many as a parse tries for one header.
constexpr size_t NearestKept = 4;

/// Orders paths from their last character on, without regard to case, so that those with one
/// ending lie together.
bool endsBefore(StringRef Left, StringRef Right) {
  auto Lower = [](char Next) { return toLower(Next); };
  return std::ranges::lexicographical_compare(reverse(Left), reverse(Right), {}, Lower, Lower);
}

} // namespace

void Tree::finishSurvey() {
  for (const File &Next : files())
    if (Next.Facts.Scan.DefinesMain)
      ProgramFolders.insert(parent_path(Next.Path));
}

/// Among many programs, one may keep a copy of its own of a header that the others share. A folder
/// next door, such as `src` from `test`, is more likely the same program's.
bool Tree::isPrivate(StringRef Path, size_t FoldersDown) const {
  return FoldersDown > 1 && ProgramFolders.contains(parent_path(Path));
}

std::vector<StringRef> Tree::allEndingIn(StringRef Ending) const {
  auto Named = ByName.find(sys::path::filename(Ending).lower());
  if (Named == ByName.end())
    return {};
  auto &Aliases = Named->second;
  auto AliasOf = [](const auto &Entry) { return StringRef(Entry.first); };
  if (SortedNames.insert(Named->first()).second)
    std::ranges::sort(Aliases, endsBefore, AliasOf);

  std::vector<StringRef> Exact, Loose;
  for (auto Next = std::ranges::lower_bound(Aliases, Ending, endsBefore, AliasOf);
       Next != Aliases.end() && AliasOf(*Next).ends_with_insensitive(Ending); ++Next)
    (AliasOf(*Next).ends_with(Ending) ? Exact : Loose).push_back(Next->second->Path);
  return Exact.empty() ? Loose : Exact;
}

/// A file that is not among the first of its kind below any folder is among the nearest to no path:
/// those before it are nearer to every path for which that folder is the last in common.
const Tree::PathsByFolder &Tree::shallowestEndingIn(StringRef Ending) const {
  auto [Known, IsNew] = Shallowest.try_emplace(Ending);
  if (!IsNew)
    return Known->second;
  std::vector<std::pair<size_t, StringRef>> ByDepth;
  for (StringRef Path : allEndingIn(Ending))
    ByDepth.emplace_back(Path.count('/'), Path);
  sort(ByDepth);
  ByDepth.erase(unique(ByDepth), ByDepth.end());

  for (StringRef Path : make_second_range(ByDepth)) {
    // With few files, one list for the root folder is enough.
    if (ByDepth.size() <= NearestKept) {
      Known->second["/"][0].push_back(Path);
      continue;
    }
    size_t Down = 0;
    for (StringRef Folder = parent_path(Path); !Folder.empty(); Folder = parent_path(Folder))
      if (auto &First = Known->second[Folder][isPrivate(Path, Down++)]; First.size() < NearestKept)
        First.push_back(Path);
  }
  return Known->second;
}

std::vector<std::string> Tree::endingIn(StringRef Spelled, StringRef From) const {
  // Rooted, the path loses its leading `..` and begins with the slash that a match must have.
  std::string Ending = Spelled.str();
  std::ranges::replace(Ending, '\\', '/');
  Ending = absolutePath(Ending, "/");
  if (!ByName.contains(sys::path::filename(Ending).lower()))
    return {};

  const PathsByFolder &Below = shallowestEndingIn(Ending);
  std::vector<std::tuple<size_t, bool, size_t, StringRef>> Ranked;
  for (StringRef Folder = parent_path(From); !Folder.empty(); Folder = parent_path(Folder))
    if (auto Found = Below.find(Folder); Found != Below.end())
      for (StringRef Path : concat<const StringRef>(Found->second[0], Found->second[1])) {
        auto [Up, Down] = ir::pathDistance(From, Path);
        bool IsPrivate = isPrivate(Path, Down);
        Ranked.emplace_back(Up + IsPrivate, IsPrivate, Down, Path);
      }
  sort(Ranked);
  Ranked.erase(unique(Ranked), Ranked.end());
  std::vector<std::string> Paths;
  for (const auto &[Up, IsPrivate, Down, Path] : Ranked)
    Paths.push_back(Path.str());
  return Paths;
}

} // namespace cudalint::workspace
