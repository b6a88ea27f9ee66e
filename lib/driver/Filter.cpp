#include "driver/Filter.h"

#include "checks/Catalogue.h"
#include "driver/SourceTexts.h"
#include "driver/VetFixes.h"
#include "report/Matching.h"
#include "report/Repeats.h"
#include "report/Suppression.h"
#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cudalint::driver {

/// The files in which to report unused NOLINT comments. That is only certain in a file that was
/// requested and analysed in full.
static std::vector<std::string> auditedFiles(const report::Report &Result,
                                             const workspace::LoadedProject &Project) {
  std::vector<std::string> Paths;
  for (const report::FileReport &Entry : Result.Files) {
    const workspace::File *Source = Project.Files.find(Entry.File);
    if (Project.Scopes.of(Entry.File).ReportsUnusedNolint && Source && Source->isLinted() &&
        !Entry.CallsInactive && Entry.Status == report::FileStatus::Analysed)
      Paths.push_back(Entry.File);
  }
  return Paths;
}

static report::DisabledChecks idleChecks(const workspace::Settings &Settings) {
  report::DisabledChecks Idle;
  for (const lint::CheckInfo &Check : checks::catalogue())
    if (!is_contained(Settings.Lint.Checks, Check.Name)) {
      Idle.Names.push_back(Check.Name.str());
      Idle.HasDefault |= Check.IsOnByDefault;
    }
  return Idle;
}

/// Marks the baseline's entries that this run looked for. Only those can be called stale.
static report::Baseline markLookedFor(report::Baseline Entries, StringRef BaselinePath,
                                      const report::Report &Result,
                                      const workspace::LoadedProject &Project) {
  StringSet<> Failed;
  for (const report::FileReport &Entry : Result.Files)
    if (Entry.Status == report::FileStatus::Failed)
      Failed.insert(Entry.File);
  std::vector<std::string> Requested;
  for (const std::string &Path : Project.Request.Paths)
    Requested.push_back(realPath(absolutePath(Path, Project.Request.Folder)));

  for (report::BaselineEntry &Entry : Entries) {
    const workspace::File *Source = Project.Files.find(Entry.File);
    const workspace::Settings &Settings = Project.Scopes.of(Entry.File);
    Entry.IsFileGone = !Source && !sys::fs::exists(Entry.File);
    bool IsLinted =
        Entry.IsFileGone
            ? any_of(Requested, [&](StringRef Path) { return isWithin(Entry.File, Path); })
            : Source && Source->isLinted() && !Failed.contains(Entry.File);
    bool IsChecked = Entry.Check == report::SuppressionRule
                         ? Settings.ReportsUnusedNolint
                         : is_contained(Settings.Lint.Checks, Entry.Check);
    Entry.WasLookedFor = IsLinted && IsChecked && Settings.Baseline == BaselinePath;
  }
  return Entries;
}

static void applyBaselines(Outcome &Linted, const workspace::LoadedProject &Project,
                           const Baselines &LoadedBaselines, report::Sources &Text) {
  std::vector<report::Finding> &Findings = Linted.Report.Findings;
  StringMap<std::vector<report::Finding>> ByBaseline;
  for (report::Finding &Finding : std::exchange(Findings, {}))
    ByBaseline[Project.Scopes.of(Finding.Where.File).Baseline].push_back(std::move(Finding));
  std::multimap<std::string, report::Finding> ByFile;
  for (const auto &[Path, Entries] : LoadedBaselines) {
    std::vector<report::Finding> &BaselineFindings = ByBaseline[Path];
    report::BaselineMatch Use = report::applyBaseline(
        BaselineFindings, markLookedFor(Entries, Path, Linted.Report, Project), Text);
    Linted.OldFindings += Use.OldFindings;
    Linted.Report.StaleBaselineEntries += Use.StaleEntries;
    if (!Path.empty())
      Linted.PrunedBaselines[Path] = std::move(Use.Pruned);
    for (const report::Finding &Finding : BaselineFindings)
      ByFile.emplace(Finding.Where.File, Finding);
  }
  append_range(Findings, make_second_range(ByFile));
}

/// Takes the findings that are no faults from the list, and tells of each file's first in its
/// reason.
static void makeFileNotes(report::Report &Result) {
  auto IsNote = [](const report::Finding &Finding) {
    return Finding.Group == report::FileNoteGroup;
  };
  StringMap<std::vector<const report::Finding *>> ByFile;
  for (const report::Finding &Finding : make_filter_range(Result.Findings, IsNote))
    ByFile[Finding.Where.File].push_back(&Finding);
  for (report::FileReport &Entry : Result.Files) {
    auto Found = ByFile.find(Entry.File);
    if (Found == ByFile.end())
      continue;
    const report::Finding &First = *Found->second.front();
    size_t Others = Found->second.size() - 1;
    Entry.Reason += formatv(
        "{0}line {1} {2}{3} [{4}]", Entry.Reason.empty() ? "" : "; ", First.Where.Line,
        First.Message, Others ? " (and " + utostr(Others) + " more of the kind)" : "", First.Check);
  }
  erase_if(Result.Findings, IsNote);
}

static void applySeverities(std::vector<report::Finding> &Findings,
                            const workspace::LoadedProject &Project) {
  for (report::Finding &Finding : Findings) {
    const workspace::Severities &Levels = Project.Scopes.of(Finding.Where.File).Levels;
    if (auto Found = Levels.find(Finding.Check); Found != Levels.end())
      Finding.OriginalLevel = std::exchange(Finding.Level, Found->second);
  }
}

void filter(Outcome &Linted, const workspace::LoadedProject &Project,
            const Baselines &LoadedBaselines) {
  report::Report &Result = Linted.Report;
  report::Sources Text = sourceTexts(Project.Request.Unsaved);
  report::suppress(Result.Findings, Text, auditedFiles(Result, Project),
                   [&](StringRef Path) { return idleChecks(Project.Scopes.of(Path)); });
  makeFileNotes(Result);
  applyBaselines(Linted, Project, LoadedBaselines, Text);
  applySeverities(Result.Findings, Project);
  vetFixes(Result.Findings, Project, Text);
  // Nothing is reported in an excluded file, so the uses of a macro from one stay where they are.
  for (report::Finding &Finding : Result.Findings)
    if (!Finding.Group.empty() && !Finding.WrapperChain.empty() &&
        Project.Scopes.excludes(Finding.WrapperChain.front().File))
      Finding.WrapperChain.clear();
  if (Project.Request.FoldsRepeats)
    report::foldRepeats(Result.Findings);
}

} // namespace cudalint::driver
