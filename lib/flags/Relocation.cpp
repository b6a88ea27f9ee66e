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

std::string Relocation::follow(StringRef Path) const {
  bool IsMoved =
      IgnoresCase ? isWithin(Path.lower(), StringRef(From).lower()) : isWithin(Path, From);
  return IsMoved ? To + Path.substr(From.size()).str() : Path.str();
}

std::optional<Relocation> findRelocation(ArrayRef<std::string> Sources, StringRef Home,
                                         const ProjectFiles &Files, bool IgnoresCase) {
  auto Fold = [&](StringRef Path) { return IgnoresCase ? Path.lower() : Path.str(); };
  StringSet<> Present;
  for (StringRef Path : Files.Paths)
    Present.insert(Fold(Path));
  std::vector<StringRef> Destinations;
  for (StringRef Folder = Home; Folder.size() > 1; Folder = sys::path::parent_path(Folder))
    Destinations.push_back(Folder);
  append_range(Destinations, Files.Roots);

  using Folders = std::pair<std::string, StringRef>;
  // The more of a path is the same, the surer the match.
  auto LongestMatch = [&](StringRef Source) -> std::optional<Folders> {
    for (size_t Cut = Source.find('/', 1); Cut != StringRef::npos; Cut = Source.find('/', Cut + 1))
      for (StringRef To : Destinations)
        if (Present.contains(Fold((To + Source.substr(Cut)).str())))
          return Folders(Fold(Source.take_front(Cut)), To);
    return std::nullopt;
  };
  std::map<Folders, size_t> Votes;
  for (StringRef Source : Sources) {
    std::optional<Folders> Match =
        Source.size() > MaxPathSize ? std::nullopt : LongestMatch(Source);
    if (!Match)
      continue;
    // A source that is still in its place is another file of the same name, unless the whole tree
    // was copied with its build folder.
    bool IsCopy = isWithin(Home, Match->second) && !isWithin(Source, Match->second);
    if (IsCopy || !sys::fs::exists(Source))
      ++Votes[*Match];
  }
  if (Votes.empty())
    return std::nullopt;
  const auto &[From, To] = max_element(Votes, less_second())->first;
  return Relocation{From, To.str(), IgnoresCase};
}

} // namespace cudalint::flags
