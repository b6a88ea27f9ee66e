#include "report/Matching.h"

#include "report/JsonText.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <deque>
#include <map>

using namespace llvm;

namespace cudalint::report {
namespace {

/// What an entry and a finding may have in common, besides their statement.
enum Trait : uint8_t { Path = 1, FileName = 2, Function = 4, CodeBefore = 8, CodeAfter = 16 };

/// The entries that a rule is for.
enum class Entries : uint8_t {
  All,
  /// Those that name no function, or one that their file no longer has.
  WithoutFunction,
  /// Those that name no function.
  OfFirstRelease,
  InGoneFile,
  /// Those whose file is gone, or was linted and lacks the finding.
  Vacated,
};

struct Rule {
  Entries For;
  unsigned Shared;
};

/// The surest come first, so that of two identical statements the new one is left.
constexpr Rule InPlace[] = {
    {Entries::All, Path | Function | CodeBefore | CodeAfter},
    {Entries::All, Path | CodeBefore | CodeAfter},
    {Entries::All, Path | Function | CodeBefore},
    {Entries::All, Path | Function | CodeAfter},
    {Entries::WithoutFunction, Path | CodeBefore},
    {Entries::WithoutFunction, Path | CodeAfter},
    {Entries::All, Path | Function},
    {Entries::OfFirstRelease, Path},
};

/// `cudaDeviceSynchronize();` is the same statement everywhere, so a match in another file needs
/// two more things in common.
constexpr Rule Elsewhere[] = {
    {Entries::InGoneFile, FileName | CodeBefore | CodeAfter},
    {Entries::InGoneFile, CodeBefore | CodeAfter},
    {Entries::InGoneFile, FileName | CodeBefore},
    {Entries::Vacated, Function | CodeBefore},
    {Entries::Vacated, Function | CodeAfter},
    {Entries::InGoneFile, FileName | Function},
};

/// Nothing if the finding lacks one of the traits.
std::optional<std::string> keyOf(const KnownFinding &Entry, unsigned Shared) {
  // Every program has a `main`, so the name says nothing beyond its file.
  if ((Shared & Function) && (!Entry.Function || (!(Shared & Path) && Entry.Function == "main")))
    return std::nullopt;
  std::pair<Trait, StringRef> Traits[] = {
      {Path, Entry.File},
      {FileName, sys::path::filename(Entry.File)},
      {Function, Entry.Function ? StringRef(*Entry.Function) : ""},
      {CodeBefore, Entry.Print.before()},
      {CodeAfter, Entry.Print.after()}};
  std::string Key = Entry.Print.Statement;
  for (auto [Which, Value] : Traits)
    if (Shared & Which)
      Key += '\0' + validUtf8(Value);
  return Key;
}

class Matcher {
public:
  /// The findings from `FirstProxy` on can match only entries of the first release.
  Matcher(const Baseline &Known, const Baseline &Present, size_t FirstProxy, Sources &Text)
      : EntryOf(Present.size()), Known(Known), Present(Present), FirstProxy(FirstProxy), Text(Text),
        IsTaken(Known.size()) {}

  void run() {
    for (const Rule &Next : InPlace)
      apply(Next);
    for (const Rule &Next : Elsewhere)
      apply(Next);
    // One sure match shows where a file has gone, and the rest of its entries follow.
    StringMap<StringRef> Renamed;
    for (auto [Found, Entry] : zip_equal(Present, EntryOf))
      if (Entry && Known[*Entry].IsFileGone)
        Renamed.try_emplace(Known[*Entry].File, Found.File);
    if (Renamed.empty())
      return;
    for (KnownFinding &Entry : Known)
      if (auto Now = Renamed.find(Entry.File); Now != Renamed.end())
        Entry.File = Now->second;
    for (const Rule &Next : InPlace)
      apply(Next);
  }

  /// For each finding, the index of its entry.
  std::vector<std::optional<size_t>> EntryOf;

private:
  bool isAmong(const KnownFinding &Entry, Entries Wanted) {
    switch (Wanted) {
    case Entries::All:
      return true;
    case Entries::WithoutFunction:
      return !Entry.Function ||
             !Text[Entry.File].code().contains(
                 StringRef(*Entry.Function).substr(Entry.Function->find_last_of(":.") + 1));
    case Entries::OfFirstRelease:
      return !Entry.Function;
    case Entries::InGoneFile:
      return Entry.IsFileGone;
    case Entries::Vacated:
      return Entry.IsFileGone || Entry.WasLookedFor;
    }
    llvm_unreachable("all kinds are handled");
  }

  void apply(const Rule &Tried) {
    StringMap<std::deque<size_t>> Free;
    for (auto [Index, Entry] : enumerate(Known))
      if (!IsTaken[Index] && (Entry.WasLookedFor || Entry.IsFileGone || (Tried.Shared & Path)))
        if (std::optional<std::string> Key = keyOf(Entry, Tried.Shared))
          Free[*Key].push_back(Index);
    for (auto [Index, Found] : enumerate(Present)) {
      std::optional<std::string> Key = EntryOf[Index] ? std::nullopt : keyOf(Found, Tried.Shared);
      auto Alike = Key ? Free.find(*Key) : Free.end();
      if (Alike == Free.end())
        continue;
      bool IsProxy = Index >= FirstProxy;
      auto Match = find_if(Alike->second, [&](size_t Entry) {
        return !(IsProxy && Known[Entry].Function) && isAmong(Known[Entry], Tried.For);
      });
      if (Match == Alike->second.end())
        continue;
      IsTaken[*Match] = true;
      EntryOf[Index] = *Match;
      Alike->second.erase(Match);
    }
  }

  Baseline Known;
  const Baseline &Present;
  size_t FirstProxy;
  Sources &Text;
  std::vector<bool> IsTaken;
};

/// Appends what the first release reported for the findings that now stand at a caller: one at the
/// wrapper, as grave as the gravest. Gives the index of that proxy for each of those findings.
std::map<size_t, size_t> appendProxies(std::vector<Finding> &Findings) {
  std::map<std::pair<Span, std::string>, size_t> ByPlace;
  size_t Count = Findings.size();
  for (size_t Index = 0; Index < Count; ++Index)
    if (Findings[Index].Through.empty())
      ByPlace.emplace(std::pair(Findings[Index].Where, Findings[Index].Check), Index);
  std::map<size_t, size_t> ProxyOf;
  for (size_t Index = 0; Index < Count; ++Index) {
    if (Findings[Index].Through.empty())
      continue;
    Finding Proxy{Findings[Index].Through.front(), Findings[Index].Check, Findings[Index].Level};
    auto [Place, IsNew] = ByPlace.emplace(std::pair(Proxy.Where, Proxy.Check), Findings.size());
    ProxyOf[Index] = Place->second;
    if (IsNew)
      Findings.push_back(std::move(Proxy));
    else if (Place->second >= Count)
      Findings[Place->second].Level = std::max(Findings[Place->second].Level, Proxy.Level);
  }
  return ProxyOf;
}

} // namespace

BaselineUse removeKnown(std::vector<Finding> &Findings, const Baseline &Known, Sources &Text) {
  BaselineUse Use;
  if (Known.empty())
    return Use;
  size_t Count = Findings.size();
  std::map<size_t, size_t> ProxyOf = appendProxies(Findings);
  Baseline Present = makeBaseline(Findings, Text);
  Findings.resize(Count);
  Matcher Pairs(Known, Present, Count, Text);
  Pairs.run();

  std::vector<bool> IsUsed(Known.size()), IsReplaced(Known.size());
  std::vector<Finding> Fresh;
  for (size_t Index = 0; Index < Count; ++Index) {
    std::optional<size_t> Entry = Pairs.EntryOf[Index];
    bool IsByProxy = !Entry && ProxyOf.contains(Index);
    if (IsByProxy)
      Entry = Pairs.EntryOf[ProxyOf[Index]];
    if (!Entry || (IsByProxy && Known[*Entry].Function)) {
      Fresh.push_back(std::move(Findings[Index]));
      continue;
    }
    ++Use.OldFindings;
    IsUsed[*Entry] = true;
    // Unless the wrapper's file was asked for too, its entry may serve callers that were not.
    if (IsByProxy && !Known[*Entry].WasLookedFor)
      continue;
    IsReplaced[*Entry] = true;
    Use.Pruned.push_back(Present[Index]);
  }
  Findings = std::move(Fresh);

  for (auto [Index, Entry] : enumerate(Known)) {
    if (!IsUsed[Index] && Entry.WasLookedFor)
      ++Use.StaleEntries;
    else if (!IsReplaced[Index])
      Use.Pruned.push_back(Entry);
  }
  std::multimap<std::string, KnownFinding> ByFile;
  for (const KnownFinding &Entry : std::exchange(Use.Pruned, {}))
    ByFile.emplace(Entry.File, Entry);
  append_range(Use.Pruned, make_second_range(ByFile));
  return Use;
}

} // namespace cudalint::report
