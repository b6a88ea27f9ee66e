#include "project/Ignore.h"

#include "project/Encoding.h"
#include "project/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <fnmatch.h>

using namespace llvm;

namespace cudalint::project {

static bool matchesName(const std::string &Pattern, const std::string &Name) {
  return ::fnmatch(Pattern.c_str(), Name.c_str(), 0) == 0;
}

static bool matchesPath(ArrayRef<std::string> Segments, StringRef Path) {
  if (Segments.empty() || Path.empty())
    return Segments.empty() && Path.empty();
  auto [Name, Rest] = Path.split('/');
  if (Segments.front() != "**")
    return matchesName(Segments.front(), Name.str()) && matchesPath(Segments.drop_front(), Rest);
  return Segments.size() == 1 || matchesPath(Segments.drop_front(), Path) ||
         matchesPath(Segments, Rest);
}

void IgnoreRules::add(StringRef Lines, StringRef Folder) {
  for (StringRef Line : split(Lines, '\n')) {
    StringRef Pattern = Line.rtrim(" \r");
    if (Pattern.ends_with("\\"))
      Pattern = Line.take_front(Pattern.size() + 1);
    if (Pattern.starts_with("#"))
      continue;
    Rule Added{.Folder = Folder.rtrim('/').str()};
    Added.IsNegated = Pattern.consume_front("!");
    Added.IsForFolders = Pattern.consume_back("/");
    Added.IsAnchored = Pattern.contains('/');
    for (StringRef Segment : split(Pattern, '/'))
      if (!Segment.empty())
        Added.Segments.push_back(Segment.str());
    if (!Added.Segments.empty())
      Rules.push_back(std::move(Added));
  }
}

void IgnoreRules::addGitignore(StringRef Folder) {
  if (std::optional<std::string> Text =
          expectedToOptional(readText(joinPath(Folder, ".gitignore"))))
    add(*Text, Folder);
}

void IgnoreRules::resetTo(StringRef Root) {
  truncate(0);
  if (auto Text = expectedToOptional(readText(joinPath(Root, ".git/info/exclude"))))
    add(*Text, Root);
}

bool IgnoreRules::matches(StringRef Path, bool IsFolder) const {
  std::string Name = sys::path::filename(Path).str();
  for (const Rule &Tried : reverse(Rules)) {
    if ((Tried.IsForFolders && !IsFolder) || Path == Tried.Folder || !isWithin(Path, Tried.Folder))
      continue;
    if (Tried.IsAnchored ? matchesPath(Tried.Segments, Path.drop_front(Tried.Folder.size() + 1))
                         : matchesName(Tried.Segments.front(), Name))
      return !Tried.IsNegated;
  }
  return false;
}

bool IgnoreRules::covers(StringRef File) const {
  for (StringRef Path = File; !Rules.empty() && Path.size() > 1;
       Path = sys::path::parent_path(Path))
    if (matches(Path, /*IsFolder=*/Path != File))
      return true;
  return false;
}

} // namespace cudalint::project
