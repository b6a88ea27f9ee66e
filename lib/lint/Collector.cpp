#include "lint/Collector.h"

#include "lint/Witnessing.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <set>

using namespace llvm;

namespace cudalint::lint {

void Collector::add(std::deque<Draft> Drafts) {
  erase_if(Drafts, [](const Draft &Entry) { return Entry.Result.Where.File.empty(); });
  if (!Drafts.empty())
    Runs.push_back(std::move(Drafts));
}

/// Of a run's findings with one subject, the rest follow from the first. But if that one passed
/// through a wrapper, each further caller of the wrapper has a fault of its own.
static void keepFirstOfEachCause(std::deque<Draft> &Run, std::vector<Draft> &Out) {
  std::map<std::tuple<std::string, report::Severity, const void *, const void *>, report::Span>
      Wrappers;
  // One call may overrun its subject by another amount in each case or pass. That is one fault.
  std::set<std::tuple<std::string, report::Severity, const void *, std::vector<report::Span>>>
      Calls;
  // One caller may reach the wrapper by many chains of calls. That is one fault too.
  std::set<std::tuple<const void *, report::Span, report::Span, std::string>> Callers;
  for (Draft &Entry : Run) {
    const report::Finding &Finding = Entry.Result;
    if (Entry.Extent &&
        !Calls.emplace(Finding.Check, Finding.Level, Entry.Subject, Entry.CallChain).second)
      continue;
    bool WasMovedToCaller = Entry.Culprit && !Finding.WrapperChain.empty();
    if (WasMovedToCaller && Entry.Subject &&
        !Callers
             .emplace(Entry.Subject, Finding.Where, Finding.WrapperChain.front(), Finding.Message)
             .second)
      continue;
    auto [First, IsFirst] =
        Wrappers.try_emplace({Finding.Check, Finding.Level, Entry.Subject, Entry.Extent},
                             WasMovedToCaller ? Finding.WrapperChain.front() : report::Span());
    if (!Entry.Subject || IsFirst ||
        (WasMovedToCaller && First->second == Finding.WrapperChain.front()))
      Out.push_back(std::move(Entry));
  }
}

static auto placeOf(const Draft &Entry) {
  const report::Finding &Finding = Entry.Result;
  return std::tie(Finding.Where.File, Finding.Where.Line, Finding.Where.Column, Finding.Check,
                  Finding.WrapperChain);
}

/// One that stands elsewhere, as in the kernel of a launch, shows only what a wrong size leads to.
static bool standsAtItsCall(const report::Finding &Finding) {
  const std::optional<report::FaultyCall> &Call = Finding.Call;
  const report::Span &Where =
      Finding.WrapperChain.empty() ? Finding.Where : Finding.WrapperChain.front();
  return !Call || (Where.File == Call->File && Call->FirstLine <= Where.Line &&
                   Where.Line <= Call->LastLine);
}

static bool standsInKernel(const report::Finding &Finding) {
  return !standsAtItsCall(Finding) && StringRef(Finding.Call->Api).contains("Launch") &&
         Finding.WrapperChain.empty();
}

bool supersedes(const Draft &Earlier, const Draft &Later) {
  const report::Finding &Kept = Earlier.Result, &Finding = Later.Result;
  return placeOf(Earlier) == placeOf(Later) && standsInKernel(Kept) && standsInKernel(Finding) &&
         !Earlier.UnprovenIn && !Earlier.Awaits && Kept.Level >= Finding.Level &&
         Kept.Notes.size() <= Finding.Notes.size() &&
         (!Earlier.Subject || Earlier.Subject == Later.Subject) &&
         (!Earlier.IsDroppedIfExplained ||
          (Later.IsDroppedIfExplained && Earlier.CallChain == Later.CallChain));
}

/// Each launch and each instance of a kernel may show one fault at another access of its line.
static void keepOneForEachLineOfKernel(std::vector<Draft> &All) {
  std::map<std::tuple<std::string, uint32_t, std::string>, report::Severity> Shown;
  erase_if(All, [&](const Draft &Entry) {
    const report::Finding &Finding = Entry.Result;
    if (!standsInKernel(Finding))
      return false;
    auto [First, IsFirst] =
        Shown.try_emplace({Finding.Where.File, Finding.Where.Line, Finding.Check}, Finding.Level);
    return !IsFirst && Finding.Level <= First->second;
  });
}

std::vector<report::Finding> Collector::take(StandaloneRunner RunAlone) {
  std::vector<Draft> All;
  for (std::deque<Draft> &Run : Runs) {
    std::erase_if(Run, [&](Draft &Entry) { return !settleWitness(Entry, RunAlone); });
    for (Draft &Entry : Run)
      blameCaller(Entry, RunAlone);
    keepFirstOfEachCause(Run, All);
  }

  // At one place the most severe comes first, and of those the one with the fewest notes.
  sort(All, [](const Draft &A, const Draft &B) {
    if (placeOf(A) != placeOf(B))
      return placeOf(A) < placeOf(B);
    return std::forward_as_tuple(B.Result.Level, A.IsDroppedIfExplained, A.Result.Notes.size(),
                                 A.Result) < std::forward_as_tuple(A.Result.Level,
                                                                   B.IsDroppedIfExplained,
                                                                   B.Result.Notes.size(), B.Result);
  });
  All.erase(
      llvm::unique(All, [](const Draft &A, const Draft &B) { return placeOf(A) == placeOf(B); }),
      All.end());

  keepOneForEachLineOfKernel(All);

  std::set<std::pair<std::string, uint32_t>> Explained;
  for (const Draft &Entry : All)
    if (Entry.Result.Level == report::Severity::Error && standsAtItsCall(Entry.Result))
      for (const report::Note &Note : Entry.Result.Notes)
        Explained.emplace(Note.Where.File, Note.Where.Line);

  std::set<std::tuple<std::string, std::string, uint32_t>> Shown;
  for (const Draft &Entry : All)
    if (!Entry.IsDroppedIfExplained)
      Shown.emplace(Entry.Result.Check, Entry.Result.Where.File, Entry.Result.Where.Line);
  auto IsExplained = [&](const report::Finding &Finding) {
    auto IsShown = [&](const report::Span &Where) {
      return Shown.contains({Finding.Check, Where.File, Where.Line});
    };
    return IsShown(Finding.Where) ||
           any_of(Finding.Notes, [&](const report::Note &Note) { return IsShown(Note.Where); }) ||
           Explained.contains({Finding.Where.File, Finding.Where.Line}) ||
           (Finding.Call && Explained.contains({Finding.Call->File, Finding.Call->FirstLine}));
  };

  std::vector<report::Finding> Findings;
  for (Draft &Entry : All)
    if (!Entry.IsDroppedIfExplained || !IsExplained(Entry.Result))
      Findings.push_back(std::move(Entry.Result));
  return Findings;
}

} // namespace cudalint::lint
