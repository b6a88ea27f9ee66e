#include "lint/Collector.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <set>

using namespace llvm;

namespace cudalint::lint {

void Collector::add(std::deque<Draft> Drafts) {
  erase_if(Drafts, [](const Draft &Each) { return Each.Made.Where.File.empty(); });
  if (!Drafts.empty())
    Runs.push_back(std::move(Drafts));
}

/// Of a run's findings with one subject, the rest follow from the first. But if that one passed
/// through a wrapper, each further caller of the wrapper has a fault of its own.
static void keepFirstOfEachCause(std::deque<Draft> &Run, std::vector<Draft> &Kept) {
  std::map<std::tuple<std::string, report::Severity, const void *, const void *>, report::Span>
      Wrappers;
  for (Draft &Each : Run) {
    const report::Finding &Found = Each.Made;
    bool IsCallers = Each.Culprit && !Found.Through.empty();
    auto [First, IsFirst] =
        Wrappers.try_emplace({Found.Check, Found.Level, Each.Subject, Each.Extent},
                             IsCallers ? Found.Through.front() : report::Span());
    if (!Each.Subject || IsFirst || (IsCallers && First->second == Found.Through.front()))
      Kept.push_back(std::move(Each));
  }
}

static auto placeOf(const Draft &Of) {
  const report::Finding &Found = Of.Made;
  return std::tie(Found.Where.File, Found.Where.Line, Found.Where.Column, Found.Check,
                  Found.Through);
}

std::vector<report::Finding> Collector::take(OwnFindings RunAlone) {
  std::vector<Draft> All;
  for (std::deque<Draft> &Run : Runs) {
    for (Draft &Each : Run)
      blameCaller(Each, RunAlone);
    keepFirstOfEachCause(Run, All);
  }

  // At one place the gravest comes first, and of those the one with the shortest story.
  sort(All, [](const Draft &A, const Draft &B) {
    if (placeOf(A) != placeOf(B))
      return placeOf(A) < placeOf(B);
    return std::forward_as_tuple(B.Made.Level, A.Yields, A.Made.Notes.size(), A.Made) <
           std::forward_as_tuple(A.Made.Level, B.Yields, B.Made.Notes.size(), B.Made);
  });
  All.erase(
      llvm::unique(All, [](const Draft &A, const Draft &B) { return placeOf(A) == placeOf(B); }),
      All.end());

  std::set<std::pair<std::string, uint32_t>> Explained;
  for (const Draft &Each : All)
    if (Each.Made.Level == report::Severity::Error)
      for (const report::Note &Note : Each.Made.Notes)
        Explained.emplace(Note.Where.File, Note.Where.Line);

  std::vector<report::Finding> Findings;
  for (Draft &Each : All)
    if (!Each.Yields || !Each.Made.Call ||
        !Explained.contains({Each.Made.Call->File, Each.Made.Call->FirstLine}))
      Findings.push_back(std::move(Each.Made));
  return Findings;
}

} // namespace cudalint::lint
