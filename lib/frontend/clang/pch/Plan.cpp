#include "frontend/clang/pch/Plan.h"

#include "frontend/clang/pch/Census.h"
#include "frontend/clang/recovery/Frameworks.h"
#include "support/Paths.h"

#include "llvm/ADT/bit.h"

using namespace llvm;

namespace cudalint::frontend {
namespace {

/// With more, Clang merges their tables of names, which loads every declaration in them.
constexpr size_t MaxLayers = 4;

/// A header goes into a layer that other files use only if this many include it. So no layer but a
/// file's own is built again when that file gains a header that is new to the project.
constexpr unsigned MinUsers = 2;
/// A system header is common if one file in so many includes it. A rarer one is more likely to
/// clash with the names of the files that do not.
constexpr unsigned CommonShare = 4;
/// A system header that is rarer than this is left to the parse, as a layer has a fixed cost.
constexpr unsigned RareShare = 16;

/// C++'s own headers, as <vector>, are long and keep their names in a namespace.
bool isStandardCxx(StringRef Name) { return Name.find_first_of("./") == StringRef::npos; }

/// `thrust` for <thrust/sort.h>; empty for a header that is in no folder.
StringRef libraryOf(StringRef Name) { return Name.contains('/') ? Name.split('/').first : ""; }

const HeaderCensus &censusOf(const Environment &Env) {
  static const HeaderCensus Empty;
  return Env.Census ? *Env.Census : Empty;
}

} // namespace

LayerPlanner::LayerPlanner(const IncludedFiles &Included, const Environment &Env)
    : Headers(Included.SystemHeaders), ToolkitFolders(Env.ToolkitIncludes), Census(censusOf(Env)) {}

bool LayerPlanner::isInToolkit(const Header &Included) const {
  return isFrameworkHeader(Included.Path) ||
         any_of(ToolkitFolders, [&](StringRef Folder) { return isWithin(Included.Path, Folder); });
}

unsigned LayerPlanner::usersOf(const Header &Included) const {
  auto It = Census.Headers.find(Included.Spelled);
  return It == Census.Headers.end() ? 1 : It->second.Users;
}

/// None is the toolkit's: programs test whether those were included.
std::vector<std::string> LayerPlanner::commonHeaders() const {
  std::vector<std::string> Names;
  for (const auto &[Name, Counted] : Census.Headers)
    if (!Counted.IsInToolkit && Counted.Users >= MinUsers &&
        (isStandardCxx(Name) || Counted.Users * CommonShare >= Census.Files))
      Names.push_back(Name);
  return Names;
}

/// The libraries' headers include much of one another, so one layer has all that the project's
/// files share, in place of one for each combination.
std::vector<std::string> LayerPlanner::libraryHeaders(HeaderList Needed) const {
  std::vector<std::string> Shared, Own;
  DenseSet<StringRef> SharedLibraries;
  for (const auto &[Name, Counted] : Census.Headers)
    if (Counted.IsInToolkit && Counted.Users >= MinUsers && !libraryOf(Name).empty()) {
      Shared.push_back(Name);
      SharedLibraries.insert(libraryOf(Name));
    }
  for (const Header *Included : Needed) {
    StringRef Library = isInToolkit(*Included) ? libraryOf(Included->Spelled) : "";
    if (SharedLibraries.contains(Library))
      return Shared;
    if (!Library.empty())
      Own.push_back(Included->Spelled);
  }
  return Own;
}

std::vector<std::string> LayerPlanner::mostPopular(HeaderList Needed) const {
  // The counts are rounded to powers of two, so that an edit seldom changes the choice.
  auto Rank = [&](const Header *Included) {
    return std::pair(-bit_width(usersOf(*Included)), StringRef(Included->Spelled));
  };
  const Header *Best = nullptr;
  for (const Header *Included : Needed)
    if (isInToolkit(*Included) && (!Best || Rank(Included) < Rank(Best)))
      Best = Included;
  if (!Best)
    return {};
  return {Best->Spelled};
}

/// They keep the file's order, on which some depend.
std::vector<std::string> LayerPlanner::remainingHeaders(HeaderList Needed) const {
  std::vector<std::string> Names;
  for (const Header *Included : Needed)
    if (isInToolkit(*Included) || isStandardCxx(Included->Spelled) ||
        usersOf(*Included) * RareShare >= Census.Files)
      Names.push_back(Included->Spelled);
  return Names;
}

std::vector<std::string> LayerPlanner::choose(Stages Stage, ArrayRef<Layer> Lower) const {
  DenseSet<StringRef> Held;
  for (const Layer &Built : Lower)
    for (const Layer::Header &File : Built.Headers)
      Held.insert(File.Path);
  std::vector<const Header *> Needed;
  for (const Header &Included : Headers)
    if (!Held.contains(Included.Path))
      Needed.push_back(&Included);
  // The last place is kept for the rest.
  if (Needed.empty() || (Stage != Rest && Lower.size() + 1 >= MaxLayers))
    return {};
  switch (Stage) {
  case Common:
    return commonHeaders();
  case Libraries:
    return libraryHeaders(Needed);
  case Popular:
    return mostPopular(Needed);
  case Rest:
    break;
  }
  return remainingHeaders(Needed);
}

} // namespace cudalint::frontend
