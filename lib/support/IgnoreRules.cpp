#include "support/IgnoreRules.h"

#include "support/Encoding.h"
#include "support/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <fnmatch.h>

using namespace llvm;

namespace cudalint {

static bool matchesName(const std::string &Pattern, const std::string &Name) {
  return ::fnmatch(Pattern.c_str(), Name.c_str(), 0) == 0;
}

/// After a mismatch it backtracks only to the last `**`, which consumes one more folder, so the
/// cost is not exponential.
static bool matchesPath(ArrayRef<std::string> Segments, StringRef Path) {
  std::optional<std::pair<ArrayRef<std::string>, StringRef>> Backtrack;
  while (!Path.empty()) {
    auto [Name, Rest] = Path.split('/');
    if (!Segments.empty() && Segments.front() == "**") {
      Backtrack = {Segments, Rest};
      Segments.consume_front();
      if (Segments.empty())
        return true;
    } else if (!Segments.empty() && matchesName(Segments.front(), Name.str())) {
      Segments.consume_front();
      Path = Rest;
    } else if (Backtrack) {
      std::tie(Segments, Path) = *Backtrack;
    } else {
      return false;
    }
  }
  return Segments.empty();
}

bool IgnoreRules::Rule::matches(StringRef Path, bool IsFolder) const {
  if ((IsForFolders && !IsFolder) || Path == Folder || !isWithin(Path, Folder))
    return false;
  return IsAnchored ? matchesPath(Segments, Path.drop_front(Folder.size() + 1))
                    : matchesName(Segments.front(), sys::path::filename(Path).str());
}

std::vector<size_t> &IgnoreRules::indexFor(const Rule &Pattern) {
  const std::string &Name = Pattern.Segments.back();
  return Name.find_first_of("*?[\\") == std::string::npos ? ByName[Name] : WithWildcards;
}

void IgnoreRules::truncate(size_t Size) {
  for (; Rules.size() > Size; Rules.pop_back())
    indexFor(Rules.back()).pop_back();
}

void IgnoreRules::add(StringRef Lines, StringRef Folder) {
  for (StringRef Line : split(Lines, '\n')) {
    StringRef Pattern = Line.rtrim(" \r");
    if (Pattern.ends_with("\\"))
      Pattern = Line.take_front(Pattern.size() + 1);
    if (Pattern.starts_with("#"))
      continue;
    Rule NewRule{.Folder = Folder.rtrim('/').str()};
    NewRule.IsNegated = Pattern.consume_front("!");
    NewRule.IsForFolders = Pattern.consume_back("/");
    NewRule.IsAnchored = Pattern.contains('/');
    for (StringRef Segment : split(Pattern, '/'))
      if (!Segment.empty())
        NewRule.Segments.push_back(Segment.str());
    if (NewRule.Segments.empty())
      continue;
    indexFor(NewRule).push_back(Rules.size());
    Rules.push_back(std::move(NewRule));
  }
}

void IgnoreRules::addFile(StringRef Path, StringRef Folder) {
  // A pattern takes hundreds of bytes, however short it is.
  constexpr size_t MaxLines = 200'000;
  Expected<std::string> Text = readSource(Path, MaxFileMegabytes);
  if (Text && StringRef(*Text).count('\n') <= MaxLines)
    return add(*Text, Folder);
  if (!Text && !Text.errorIsA<SizeError>())
    return consumeError(Text.takeError());
  std::string Cause =
      Text ? "has more than " + utostr(MaxLines) + " lines" : toString(Text.takeError());
  Warnings.insert(("'" + Path + "' is not followed, as it " + Cause).str());
}

void IgnoreRules::addGitignore(StringRef Folder) {
  addFile(joinPath(Folder, ".gitignore"), Folder);
}

void IgnoreRules::resetTo(StringRef Root) {
  truncate(0);
  addFile(joinPath(Root, ".git/info/exclude"), Root);
}

bool IgnoreRules::matches(StringRef Path, bool IsFolder) const {
  auto LastMatch = [&](ArrayRef<size_t> Indices) -> std::optional<size_t> {
    for (size_t Index : reverse(Indices))
      if (Rules[Index].matches(Path, IsFolder))
        return Index;
    return std::nullopt;
  };
  std::optional<size_t> Last = LastMatch(WithWildcards);
  if (auto It = ByName.find(sys::path::filename(Path)); It != ByName.end())
    Last = std::max(Last, LastMatch(It->second));
  return Last && !Rules[*Last].IsNegated;
}

bool IgnoreRules::covers(StringRef File) const {
  for (StringRef Path = File; !Rules.empty() && Path.size() > 1;
       Path = sys::path::parent_path(Path))
    if (matches(Path, /*IsFolder=*/Path != File))
      return true;
  return false;
}

} // namespace cudalint
