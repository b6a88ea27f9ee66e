// `cuda-lint [PATH...]`

#include "Console.h"
#include "Fix.h"
#include "Output.h"
#include "actions/AddNolint.h"
#include "actions/NewFindings.h"
#include "driver/BaselineFile.h"
#include "driver/SourceTexts.h"
#include "frontend/clang/parse/Parse.h"
#include "report/Repeats.h"
#include "support/Paths.h"

using namespace llvm;

namespace cudalint::command {
namespace {

class Lint final : public Subcommand {
public:
  StringRef name() const override { return ""; }
  StringRef usage() const override { return "[PATH...] [OPTIONS] [-- COMPILER_FLAGS]"; }
  StringRef help() const override {
    return R"(Reads CUDA programs and reports what will fail, or do the wrong thing, on a GPU.
PATH is a file or a folder, and defaults to the working folder. No build is needed.

Exit status: 0 if nothing was found, 1 for findings, 2 if the job could not be done.

Examples:
  cuda-lint                                  lint everything below this folder
  cuda-lint src/solver.cu -- -Iinc -DUSE_GPU lint one file, with flags as nvcc takes them
  cuda-lint -p build --format=json           use a build's flags, and print JSON
  cuda-lint --checks='-*,cuda-leak'          run one check alone
  cuda-lint --format=html -o report.html     write a page to browse the findings
  cuda-lint --fail-on=error                  show warnings, but pass in spite of them
  cuda-lint --fix --dry-run                  show the safe fixes as a patch
  cuda-lint --diff=main                      report only what this branch brought about
  cuda-lint explain cuda-pointer-mode        learn what a check reports, and how to mend it
)";
  }

  std::vector<Option> options(Arguments &Parsed) override {
    std::vector<Option> All = {
        {"--fix", "", "apply the safe fixes, and report what is left", sets(AppliesFixes)},
        {"--add-nolint", "", "suppress each finding with a comment on its line", sets(AddsNolint)},
        {"--dry-run", "", "with --fix or --add-nolint, print a patch and change nothing",
         sets(IsDryRun)},
        {"--unsafe-fixes", "", "with --fix, also apply fixes that guess at what was meant",
         sets(TakesUnsafeFixes)},
        {"--diff", "GIT_REF", "report only what is new since this commit", needsText(DiffRef)},
        {"--write-baseline", "FILE", "list today's findings there, for --baseline",
         needsText(NewBaseline)},
        {"--prune-baseline", "", "remove the baseline's entries whose findings are gone",
         sets(PrunesBaseline)}};
    append_range(All, lintOptions(Parsed));
    return All;
  }

  Expected<ExitStatus> run(const Arguments &Parsed) override {
    if (StringRef Conflict = conflict(Parsed); !Conflict.empty())
      return createStringError(Conflict);
    if (Error Failure = checkOutput(Parsed))
      return Failure;
    Expected<workspace::LintRequest> Request = requestOf(Parsed, Parsed.Trailing);
    if (!Request)
      return Request.takeError();
    if (!DiffRef.empty())
      if (Error Failure = actions::findRevisions(*Request, DiffRef).moveInto(Revisions))
        return createStringError("--diff: " + toString(std::move(Failure)));
    Console Observer(Parsed);
    if (!NewBaseline.empty())
      return writeBaseline(std::move(*Request), Parsed, Observer);
    if (PrunesBaseline)
      return pruneBaselines(*Request, Parsed, Observer);
    if (AppliesFixes || AddsNolint)
      return edit(std::move(*Request), Parsed, Observer);
    Request->EndsProcess = Revisions.empty();
    Request->TriesAdvice =
        Parsed.printsText() || is_contained({Format::Json, Format::Html}, Parsed.Output);
    Expected<driver::Outcome> Result = runLinter(*Request, Observer);
    if (!Result)
      return Result.takeError();
    return show(*Result, Parsed, Observer);
  }

private:
  StringRef conflict(const Arguments &Parsed) const {
    bool WritesBaseline = !NewBaseline.empty() || PrunesBaseline;
    if (TakesUnsafeFixes && !AppliesFixes)
      return "--unsafe-fixes goes with --fix";
    if (IsDryRun && !AppliesFixes && !AddsNolint)
      return "--dry-run goes with --fix or --add-nolint";
    if (AddsNolint && (AppliesFixes || WritesBaseline))
      return "--add-nolint takes none of --fix, --write-baseline and --prune-baseline";
    if ((IsDryRun || WritesBaseline) && (!Parsed.OutputFile.empty() || Parsed.CountsFindings))
      return "this run prints no report, so it takes neither --output nor --statistics";
    if (IsDryRun && Parsed.Output != Format::Text)
      return "--dry-run prints a patch, so it takes no --format";
    if (!NewBaseline.empty() && (AppliesFixes || !DiffRef.empty()))
      return "--write-baseline lists every finding, so it takes neither --fix nor --diff";
    if (PrunesBaseline && (AppliesFixes || !DiffRef.empty() || !NewBaseline.empty()))
      return "--prune-baseline takes none of --fix, --diff and --write-baseline";
    return "";
  }

  Expected<driver::Outcome> runLinter(const workspace::LintRequest &Request,
                                      RunObserver &Observer) const {
    return Revisions.empty() ? driver::run(Request, Observer)
                             : actions::runSince(Revisions, Request, Observer);
  }

  static ExitStatus show(const driver::Outcome &Result, const Arguments &Parsed,
                         Console &Observer) {
    if (Parsed.ShowsStats)
      Observer.writeStats(Result.Stats);
    ExitStatus Status = print(Result.Report, Parsed);
    if (!Parsed.printsText())
      return Status;
    if (Result.OldFindings)
      printNote("left out " + report::pluralize(Result.OldFindings, "old finding"));
    if (Result.Report.StaleBaselineEntries)
      printNote("--prune-baseline removes the stale entries, which would excuse an undone fix");
    hintAtFixes(Result.Report);
    return Status;
  }

  Expected<ExitStatus> edit(workspace::LintRequest Request, const Arguments &Parsed,
                            Console &Observer) const {
    auto Linter = std::bind_front(&Lint::runLinter, this);
    Expected<actions::FixedFiles> Result =
        AddsNolint ? actions::addNolint(std::move(Request), Linter, Observer)
                   : actions::applyFixes(std::move(Request), TakesUnsafeFixes, Linter, Observer);
    if (!Result)
      return Result.takeError();
    EditKind Kind = AddsNolint ? EditKind::Comment : EditKind::Fix;
    if (IsDryRun) {
      showEdits(*Result, Kind, Parsed.Request.Folder);
      return std::max(conclude(Result->Remaining.Report, Parsed),
                      Result->Fixes && Parsed.FailsOn ? FindingsMade : NothingFound);
    }
    if (Error Failure = writeEdits(*Result, Kind, Parsed.Request.Folder))
      return Failure;
    report::foldRepeats(Result->Remaining.Report.Findings);
    return show(Result->Remaining, Parsed, Observer);
  }

  Expected<ExitStatus> writeBaseline(workspace::LintRequest Request, const Arguments &Parsed,
                                     Console &Observer) const {
    Request.UsesBaseline = Request.FoldsRepeats = false;
    Expected<driver::Outcome> Result = driver::run(Request, Observer);
    if (!Result)
      return Result.takeError();
    if (conclude(Result->Report, Parsed) == JobNotDone)
      return createStringError("no baseline was written, as not every file could be linted");
    report::Sources Text = driver::sourceTexts(Request.Unsaved);
    report::Baseline Entries = report::makeBaseline(Result->Report.Findings, Text);
    if (Error Failure = driver::saveBaseline(Entries, absolutePath(NewBaseline, Request.Folder),
                                             Request.Folder))
      return Failure;
    printNote("wrote " + report::pluralize(Entries.size(), "finding") + " to " + NewBaseline);
    return NothingFound;
  }

  static Expected<ExitStatus> pruneBaselines(const workspace::LintRequest &Request,
                                             const Arguments &Parsed, Console &Observer) {
    Expected<driver::Outcome> Result = driver::run(Request, Observer);
    if (!Result)
      return Result.takeError();
    if (Result->PrunedBaselines.empty())
      return createStringError("there is no baseline to prune; name one with --baseline");
    if (conclude(Result->Report, Parsed) == JobNotDone)
      return createStringError("no baseline was pruned, as not every file could be linted");
    for (const auto &[Path, Entries] : Result->PrunedBaselines)
      if (Error Failure = driver::saveBaseline(Entries, Path, Request.Folder))
        return Failure;
    size_t Stale = Result->Report.StaleBaselineEntries;
    printNote("removed " + Twine(Stale) + (Stale == 1 ? " stale entry" : " stale entries"));
    return NothingFound;
  }

  bool AppliesFixes = false;
  bool AddsNolint = false;
  bool PrunesBaseline = false;
  bool IsDryRun = false;
  bool TakesUnsafeFixes = false;
  std::string DiffRef;
  std::vector<actions::Revision> Revisions;
  std::string NewBaseline;
};

} // namespace

std::unique_ptr<Subcommand> makeLint() { return std::make_unique<Lint>(); }

Expected<workspace::LintRequest> requestOf(const Arguments &Parsed,
                                           std::vector<std::string> Flags) {
  workspace::LintRequest Request = Parsed.Request;
  Request.Paths = Parsed.Operands.empty() ? std::vector<std::string>{"."} : Parsed.Operands;
  Request.Flags = std::move(Flags);
  if (Error Failure = frontend::findResourceDir("cuda-lint").moveInto(Request.ResourceDir))
    return Failure;
  return Request;
}

Expected<report::Report> lint(const Arguments &Parsed, std::vector<std::string> Flags) {
  Expected<workspace::LintRequest> Request = requestOf(Parsed, std::move(Flags));
  if (!Request)
    return Request.takeError();
  Console Observer(Parsed);
  Expected<driver::Outcome> Result = driver::run(*Request, Observer);
  if (!Result)
    return Result.takeError();
  if (Parsed.ShowsStats)
    Observer.writeStats(Result->Stats);
  return std::move(Result->Report);
}

} // namespace cudalint::command
