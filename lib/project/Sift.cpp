#include "project/Sift.h"

#include "project/SourceTexts.h"
#include "report/Fixes.h"
#include "report/Repeats.h"
#include "report/Suppression.h"

using namespace llvm;

namespace cudalint::project {

/// Only in a file that was asked for and seen in full is a comment known to be unused.
static std::vector<std::string> auditedFiles(const report::Report &Result, const Project &Whole) {
  std::vector<std::string> Paths;
  for (const report::FileReport &Entry : Result.Files) {
    const File *Known = Whole.Files.find(Entry.File);
    if (Whole.Scopes.of(Entry.File).ReportsUnusedNolint && Known && Known->isLinted() &&
        !Entry.CallsInactive && Entry.Status == report::FileStatus::Analysed)
      Paths.push_back(Entry.File);
  }
  return Paths;
}

static report::IdleChecks idleChecks(const Settings &Chosen) {
  report::IdleChecks Idle;
  for (const checks::CheckInfo &Check : checks::catalogue())
    if (!is_contained(Chosen.Lint.Checks, Check.Name)) {
      Idle.Names.push_back(Check.Name.str());
      Idle.HasDefault |= Check.IsOnByDefault;
    }
  return Idle;
}

static size_t removeKnown(std::vector<report::Finding> &Findings, const SettingsMap &Scopes,
                          const Baselines &Known, report::Sources &Text) {
  std::map<StringRef, std::vector<report::Finding>> ByBaseline;
  for (report::Finding &Found : std::exchange(Findings, {}))
    ByBaseline[Scopes.of(Found.Where.File).Baseline].push_back(std::move(Found));
  size_t Old = 0;
  std::multimap<std::string, report::Finding> ByFile;
  for (auto &[Path, Own] : ByBaseline) {
    Old += report::removeKnown(Own, Known.at(Path.str()), Text);
    for (const report::Finding &Found : Own)
      ByFile.emplace(Found.Where.File, Found);
  }
  append_range(Findings, make_second_range(ByFile));
  return Old;
}

size_t sift(report::Report &Result, const Project &Whole, const Baselines &Known) {
  report::Sources Text = sourceTexts(Whole.Asked.Unsaved);
  report::suppress(Result.Findings, Text, auditedFiles(Result, Whole),
                   [&](StringRef Path) { return idleChecks(Whole.Scopes.of(Path)); });
  size_t Old = removeKnown(Result.Findings, Whole.Scopes, Known, Text);

  auto IsOffLimits = [&](const report::Edit &Next) {
    return !Whole.Files.find(Next.Where.File) || Whole.Scopes.excludes(Next.Where.File);
  };
  for (report::Finding &Found : Result.Findings)
    for (report::Fix &Offered : std::exchange(Found.Fixes, {}))
      if (none_of(Offered.Edits, IsOffLimits) && report::fitToText(Offered, Text))
        Found.Fixes.push_back(std::move(Offered));
  if (Whole.Asked.FoldsRepeats)
    report::foldRepeats(Result.Findings);
  return Old;
}

} // namespace cudalint::project
