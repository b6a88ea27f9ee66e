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
constexpr size_t MaxCandidates = 4;

/// Orders paths from their last character on, without regard to case, so that those with one
/// ending lie together.
bool lessBySuffix(StringRef Left, StringRef Right) {
  auto Lower = [](char C) { return toLower(C); };
  return std::ranges::lexicographical_compare(reverse(Left), reverse(Right), {}, Lower, Lower);
}

} // namespace

void Tree::finishSurvey() {
  for (const File &Source : files())
    if (Source.Facts.Scan.DefinesMain)
      ProgramFolders.insert(parent_path(Source.Path));
}

/// Whether a header probably belongs to another program. In a tree of many programs, one may keep
/// its own copy, beside its `main`, of a header that the others share. A sibling folder, such as
/// `src` seen from `test`, is more likely part of the same program.
bool Tree::isPrivate(StringRef Path, size_t FoldersDown) const {
  return FoldersDown > 1 && ProgramFolders.contains(parent_path(Path));
}

std::vector<StringRef> Tree::allEndingIn(StringRef Ending) const {
  auto NameEntry = ByName.find(sys::path::filename(Ending).lower());
  if (NameEntry == ByName.end())
    return {};
  auto &Aliases = NameEntry->second;
  auto AliasOf = [](const auto &Entry) { return StringRef(Entry.first); };
  if (SortedNames.insert(NameEntry->first()).second)
    std::ranges::sort(Aliases, lessBySuffix, AliasOf);

  std::vector<StringRef> Exact, CaseInsensitive;
  for (auto It = std::ranges::lower_bound(Aliases, Ending, lessBySuffix, AliasOf);
       It != Aliases.end() && AliasOf(*It).ends_with_insensitive(Ending); ++It)
    (AliasOf(*It).ends_with(Ending) ? Exact : CaseInsensitive).push_back(It->second->Path);
  return Exact.empty() ? CaseInsensitive : Exact;
}

/// For each folder, the few shallowest matching files below it, with private and shared ones kept
/// apart. No other file can be the nearest: seen from any path whose deepest common folder with it
/// is this one, the shallower files are nearer.
const Tree::PathsByFolder &Tree::shallowestEndingIn(StringRef Ending) const {
  auto [Cached, IsNew] = Shallowest.try_emplace(Ending);
  if (!IsNew)
    return Cached->second;
  std::vector<std::pair<size_t, StringRef>> ByDepth;
  for (StringRef Path : allEndingIn(Ending))
    ByDepth.emplace_back(Path.count('/'), Path);
  sort(ByDepth);
  ByDepth.erase(unique(ByDepth), ByDepth.end());

  for (StringRef Path : make_second_range(ByDepth)) {
    // With few files, one list for the root folder is enough.
    if (ByDepth.size() <= MaxCandidates) {
      Cached->second["/"][0].push_back(Path);
      continue;
    }
    size_t Down = 0;
    for (StringRef Folder = parent_path(Path); !Folder.empty(); Folder = parent_path(Folder))
      if (auto &Candidates = Cached->second[Folder][isPrivate(Path, Down++)];
          Candidates.size() < MaxCandidates)
        Candidates.push_back(Path);
  }
  return Cached->second;
}

std::vector<std::string> Tree::endingIn(StringRef Spelled, StringRef From) const {
  // Rooted, the path loses its leading `..` and begins with the slash that a match must have.
  std::string Ending = Spelled.str();
  std::ranges::replace(Ending, '\\', '/');
  Ending = absolutePath(Ending, "/");
  if (!ByName.contains(sys::path::filename(Ending).lower()))
    return {};

  const PathsByFolder &ByFolder = shallowestEndingIn(Ending);
  std::vector<std::tuple<size_t, bool, size_t, StringRef>> Ranked;
  for (StringRef Folder = parent_path(From); !Folder.empty(); Folder = parent_path(Folder))
    if (auto It = ByFolder.find(Folder); It != ByFolder.end())
      for (StringRef Path : concat<const StringRef>(It->second[0], It->second[1])) {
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
