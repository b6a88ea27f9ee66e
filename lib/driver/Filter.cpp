#include "driver/Filter.h"

#include "checks/Catalogue.h"
#include "driver/SourceTexts.h"
#include "driver/VetFixes.h"
#include "report/Matching.h"
#include "report/Repeats.h"
#include "report/Suppression.h"
#include "support/Paths.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cudalint::driver {

/// Only in a file that was asked for and seen in full is a comment known to be unused.
static std::vector<std::string> auditedFiles(const report::Report &Result,
                                             const workspace::LoadedProject &Project) {
  std::vector<std::string> Paths;
  for (const report::FileReport &Entry : Result.Files) {
    const workspace::File *Known = Project.Files.find(Entry.File);
    if (Project.Scopes.of(Entry.File).ReportsUnusedNolint && Known && Known->isLinted() &&
        !Entry.CallsInactive && Entry.Status == report::FileStatus::Analysed)
      Paths.push_back(Entry.File);
  }
  return Paths;
}

static report::IdleChecks idleChecks(const workspace::Settings &Chosen) {
  report::IdleChecks Idle;
  for (const lint::CheckInfo &Check : checks::catalogue())
    if (!is_contained(Chosen.Lint.Checks, Check.Name)) {
      Idle.Names.push_back(Check.Name.str());
      Idle.HasDefault |= Check.IsOnByDefault;
    }
  return Idle;
}

/// Notes which of a baseline's entries this run would have found again.
static report::Baseline withScope(report::Baseline Known, StringRef BaselinePath,
                                  const report::Report &Result,
                                  const workspace::LoadedProject &Project) {
  StringSet<> Failed;
  for (const report::FileReport &Entry : Result.Files)
    if (Entry.Status == report::FileStatus::Failed)
      Failed.insert(Entry.File);
  std::vector<std::string> Requested;
  for (const std::string &Path : Project.Request.Paths)
    Requested.push_back(realPath(absolutePath(Path, Project.Request.Folder)));

  for (report::KnownFinding &Entry : Known) {
    const workspace::File *Listed = Project.Files.find(Entry.File);
    const workspace::Settings &Chosen = Project.Scopes.of(Entry.File);
    Entry.IsFileGone = !Listed && !sys::fs::exists(Entry.File);
    bool IsLinted =
        Entry.IsFileGone
            ? any_of(Requested, [&](StringRef Path) { return isWithin(Entry.File, Path); })
            : Listed && Listed->isLinted() && !Failed.contains(Entry.File);
    bool IsChecked = Entry.Check == report::SuppressionRule
                         ? Chosen.ReportsUnusedNolint
                         : is_contained(Chosen.Lint.Checks, Entry.Check);
    Entry.WasLookedFor = IsLinted && IsChecked && Chosen.Baseline == BaselinePath;
  }
  return Known;
}

static void applyBaselines(Outcome &Linted, const workspace::LoadedProject &Project,
                           const Baselines &Known, report::Sources &Text) {
  std::vector<report::Finding> &Findings = Linted.Report.Findings;
  StringMap<std::vector<report::Finding>> ByBaseline;
  for (report::Finding &Found : std::exchange(Findings, {}))
    ByBaseline[Project.Scopes.of(Found.Where.File).Baseline].push_back(std::move(Found));
  std::multimap<std::string, report::Finding> ByFile;
  for (const auto &[Path, Entries] : Known) {
    std::vector<report::Finding> &Own = ByBaseline[Path];
    report::BaselineUse Use =
        report::removeKnown(Own, withScope(Entries, Path, Linted.Report, Project), Text);
    Linted.OldFindings += Use.OldFindings;
    Linted.Report.StaleBaselineEntries += Use.StaleEntries;
    if (!Path.empty())
      Linted.PrunedBaselines[Path] = std::move(Use.Pruned);
    for (const report::Finding &Found : Own)
      ByFile.emplace(Found.Where.File, Found);
  }
  append_range(Findings, make_second_range(ByFile));
}

void filter(Outcome &Linted, const workspace::LoadedProject &Project, const Baselines &Known) {
  report::Report &Result = Linted.Report;
  report::Sources Text = sourceTexts(Project.Request.Unsaved);
  report::suppress(Result.Findings, Text, auditedFiles(Result, Project),
                   [&](StringRef Path) { return idleChecks(Project.Scopes.of(Path)); });
  applyBaselines(Linted, Project, Known, Text);
  vetFixes(Result.Findings, Project, Text);
  if (Project.Request.FoldsRepeats)
    report::foldRepeats(Result.Findings);
}

} // namespace cudalint::driver
