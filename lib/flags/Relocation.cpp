#include "flags/Relocation.h"

#include "support/Paths.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <map>

using namespace llvm;

namespace cudalint::flags {

/// No path is longer.
constexpr size_t MaxPathSize = 4096;

std::string Relocation::remap(StringRef Path) const {
  bool IsMoved =
      IgnoresCase ? isWithin(Path.lower(), StringRef(From).lower()) : isWithin(Path, From);
  return IsMoved ? To + Path.substr(From.size()).str() : Path.str();
}

std::optional<Relocation> findRelocation(ArrayRef<std::string> Sources, StringRef DatabaseFolder,
                                         const ProjectFiles &Files, bool IgnoresCase) {
  auto FoldCase = [&](StringRef Path) { return IgnoresCase ? Path.lower() : Path.str(); };
  StringSet<> ProjectPaths;
  for (StringRef Path : Files.Paths)
    ProjectPaths.insert(FoldCase(Path));
  std::vector<StringRef> Destinations;
  for (StringRef Folder = DatabaseFolder; Folder.size() > 1;
       Folder = sys::path::parent_path(Folder))
    Destinations.push_back(Folder);
  append_range(Destinations, Files.Roots);

  using FolderPair = std::pair<std::string, StringRef>;
  // Tries the longest suffix of the path first, as it is the least likely to match by chance.
  auto LongestMatch = [&](StringRef Source) -> std::optional<FolderPair> {
    for (size_t Cut = Source.find('/', 1); Cut != StringRef::npos; Cut = Source.find('/', Cut + 1))
      for (StringRef To : Destinations)
        if (ProjectPaths.contains(FoldCase((To + Source.substr(Cut)).str())))
          return FolderPair(FoldCase(Source.take_front(Cut)), To);
    return std::nullopt;
  };
  std::map<FolderPair, size_t> Votes;
  for (StringRef Source : Sources) {
    std::optional<FolderPair> Match =
        Source.size() > MaxPathSize ? std::nullopt : LongestMatch(Source);
    if (!Match)
      continue;
    // A source that is still in its place is another file of the same name, unless the whole tree
    // was copied with its build folder.
    bool IsCopy = isWithin(DatabaseFolder, Match->second) && !isWithin(Source, Match->second);
    if (IsCopy || !sys::fs::exists(Source))
      ++Votes[*Match];
  }
  if (Votes.empty())
    return std::nullopt;
  const auto &[From, To] = max_element(Votes, less_second())->first;
  return Relocation{From, To.str(), IgnoresCase};
}

} // namespace cudalint::flags
