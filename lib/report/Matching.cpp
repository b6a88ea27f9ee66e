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
enum class EntryFilter : uint8_t {
  All,
  /// Those that name no function, or one that their file no longer has.
  WithoutFunction,
  /// Those that name no function, as release 0.1 wrote them.
  Legacy,
  InDeletedFile,
  /// Those whose file is gone, or was linted and lacks the finding.
  GoneFromFile,
};

/// Pairs a finding with an entry that passes `Filter` and has the same statement and traits.
struct MatchRule {
  EntryFilter Filter;
  unsigned SharedTraits;
};

/// The strictest rules come first, so that of two identical statements the newly added one is left
/// unmatched.
constexpr MatchRule SameFileRules[] = {
    {EntryFilter::All, Path | Function | CodeBefore | CodeAfter},
    {EntryFilter::All, Path | CodeBefore | CodeAfter},
    {EntryFilter::All, Path | Function | CodeBefore},
    {EntryFilter::All, Path | Function | CodeAfter},
    {EntryFilter::WithoutFunction, Path | CodeBefore},
    {EntryFilter::WithoutFunction, Path | CodeAfter},
    {EntryFilter::All, Path | Function},
    {EntryFilter::Legacy, Path},
};

/// `cudaDeviceSynchronize();` is the same statement everywhere, so a match in another file needs
/// two more things in common.
constexpr MatchRule OtherFileRules[] = {
    {EntryFilter::InDeletedFile, FileName | CodeBefore | CodeAfter},
    {EntryFilter::InDeletedFile, CodeBefore | CodeAfter},
    {EntryFilter::InDeletedFile, FileName | CodeBefore},
    {EntryFilter::GoneFromFile, Function | CodeBefore},
    {EntryFilter::GoneFromFile, Function | CodeAfter},
    {EntryFilter::InDeletedFile, FileName | Function},
};

/// A key that is equal for entries with the same statement and traits. Nothing if the entry lacks
/// one of the traits.
std::optional<std::string> keyOf(const BaselineEntry &Entry, unsigned SharedTraits) {
  // Every program has a `main`, so the name says nothing beyond its file.
  bool HasUsableFunction = Entry.Function && ((SharedTraits & Path) || Entry.Function != "main");
  if ((SharedTraits & Function) && !HasUsableFunction)
    return std::nullopt;
  std::pair<Trait, StringRef> Traits[] = {
      {Path, Entry.File},
      {FileName, sys::path::filename(Entry.File)},
      {Function, Entry.Function ? StringRef(*Entry.Function) : ""},
      {CodeBefore, Entry.Print.before()},
      {CodeAfter, Entry.Print.after()}};
  std::string Key = Entry.Print.Statement;
  for (auto [Kind, Value] : Traits)
    if (SharedTraits & Kind)
      Key += '\0' + validUtf8(Value);
  return Key;
}

/// Pairs this run's findings (`NewEntries`) one to one with the baseline's (`OldEntries`).
class Matcher {
public:
  /// The findings from `FirstProxy` on can match only legacy entries. See `appendProxies`.
  Matcher(const Baseline &OldEntries, const Baseline &NewEntries, size_t FirstProxy, Sources &Text)
      : EntryOf(NewEntries.size()), OldEntries(OldEntries), NewEntries(NewEntries),
        FirstProxy(FirstProxy), Text(Text), IsMatched(OldEntries.size()) {}

  void run() {
    for (const MatchRule &Rule : SameFileRules)
      apply(Rule);
    for (const MatchRule &Rule : OtherFileRules)
      apply(Rule);
    // One sure match shows where a file has gone, and the rest of its entries follow.
    StringMap<StringRef> Renamed;
    for (auto [NewEntry, Entry] : zip_equal(NewEntries, EntryOf))
      if (Entry && OldEntries[*Entry].IsFileGone)
        Renamed.try_emplace(OldEntries[*Entry].File, NewEntry.File);
    if (Renamed.empty())
      return;
    for (BaselineEntry &Entry : OldEntries)
      if (auto It = Renamed.find(Entry.File); It != Renamed.end())
        Entry.File = It->second;
    for (const MatchRule &Rule : SameFileRules)
      apply(Rule);
  }

  /// For each finding, the index of its entry.
  std::vector<std::optional<size_t>> EntryOf;

private:
  bool passesFilter(const BaselineEntry &Entry, EntryFilter Filter) {
    switch (Filter) {
    case EntryFilter::All:
      return true;
    case EntryFilter::WithoutFunction:
      return !Entry.Function ||
             !Text[Entry.File].code().contains(
                 StringRef(*Entry.Function).substr(Entry.Function->find_last_of(":.") + 1));
    case EntryFilter::Legacy:
      return !Entry.Function;
    case EntryFilter::InDeletedFile:
      return Entry.IsFileGone;
    case EntryFilter::GoneFromFile:
      return Entry.IsFileGone || Entry.WasLookedFor;
    }
    llvm_unreachable("all kinds are handled");
  }

  void apply(const MatchRule &Rule) {
    StringMap<std::deque<size_t>> Unmatched;
    for (auto [Index, Entry] : enumerate(OldEntries)) {
      bool MayHaveMoved = Entry.WasLookedFor || Entry.IsFileGone;
      if (!IsMatched[Index] && (MayHaveMoved || (Rule.SharedTraits & Path)))
        if (std::optional<std::string> Key = keyOf(Entry, Rule.SharedTraits))
          Unmatched[*Key].push_back(Index);
    }
    for (auto [Index, NewEntry] : enumerate(NewEntries)) {
      std::optional<std::string> Key =
          EntryOf[Index] ? std::nullopt : keyOf(NewEntry, Rule.SharedTraits);
      auto Bucket = Key ? Unmatched.find(*Key) : Unmatched.end();
      if (Bucket == Unmatched.end())
        continue;
      bool IsProxy = Index >= FirstProxy;
      auto Match = find_if(Bucket->second, [&](size_t Entry) {
        return !(IsProxy && OldEntries[Entry].Function) &&
               passesFilter(OldEntries[Entry], Rule.Filter);
      });
      if (Match == Bucket->second.end())
        continue;
      IsMatched[*Match] = true;
      EntryOf[Index] = *Match;
      Bucket->second.erase(Match);
    }
  }

  Baseline OldEntries;
  const Baseline &NewEntries;
  size_t FirstProxy;
  Sources &Text;
  std::vector<bool> IsMatched;
};

/// Release 0.1 reported a fault once, inside the wrapper; it is now reported at each caller. So
/// that old baselines still match, this appends a proxy finding at each such wrapper, with the
/// highest severity among its callers. Returns the proxy's index for each caller's finding.
std::map<size_t, size_t> appendProxies(std::vector<Finding> &Findings) {
  std::map<std::pair<Span, std::string>, size_t> ByPlace;
  size_t Count = Findings.size();
  for (size_t Index = 0; Index < Count; ++Index)
    if (Findings[Index].WrapperChain.empty())
      ByPlace.emplace(std::pair(Findings[Index].Where, Findings[Index].Check), Index);
  std::map<size_t, size_t> ProxyOf;
  for (size_t Index = 0; Index < Count; ++Index) {
    if (Findings[Index].WrapperChain.empty())
      continue;
    Finding Proxy{Findings[Index].WrapperChain.front(), Findings[Index].Check,
                  Findings[Index].Level};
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

BaselineMatch applyBaseline(std::vector<Finding> &Findings, const Baseline &OldEntries,
                            Sources &Text) {
  BaselineMatch Result;
  if (OldEntries.empty())
    return Result;
  size_t Count = Findings.size();
  std::map<size_t, size_t> ProxyOf = appendProxies(Findings);
  Baseline NewEntries = makeBaseline(Findings, Text);
  Findings.resize(Count);
  Matcher Matching(OldEntries, NewEntries, Count, Text);
  Matching.run();

  std::vector<bool> IsUsed(OldEntries.size()), IsReplaced(OldEntries.size());
  std::vector<Finding> NewFindings;
  for (size_t Index = 0; Index < Count; ++Index) {
    std::optional<size_t> Entry = Matching.EntryOf[Index];
    bool IsByProxy = !Entry && ProxyOf.contains(Index);
    if (IsByProxy)
      Entry = Matching.EntryOf[ProxyOf[Index]];
    if (!Entry || (IsByProxy && OldEntries[*Entry].Function)) {
      NewFindings.push_back(std::move(Findings[Index]));
      continue;
    }
    ++Result.OldFindings;
    IsUsed[*Entry] = true;
    // Unless the wrapper's file was linted too, keep its entry: callers outside this run may need
    // it.
    if (IsByProxy && !OldEntries[*Entry].WasLookedFor)
      continue;
    IsReplaced[*Entry] = true;
    Result.Pruned.push_back(NewEntries[Index]);
  }
  Findings = std::move(NewFindings);

  for (auto [Index, Entry] : enumerate(OldEntries)) {
    if (!IsUsed[Index] && Entry.WasLookedFor)
      ++Result.StaleEntries;
    else if (!IsReplaced[Index])
      Result.Pruned.push_back(Entry);
  }
  std::multimap<std::string, BaselineEntry> ByFile;
  for (const BaselineEntry &Entry : std::exchange(Result.Pruned, {}))
    ByFile.emplace(Entry.File, Entry);
  append_range(Result.Pruned, make_second_range(ByFile));
  return Result;
}

} // namespace cudalint::report
