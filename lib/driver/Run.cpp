#include "driver/Run.h"

#include "driver/Advice.h"
#include "driver/BaselineFile.h"
#include "driver/Causes.h"
#include "driver/FileStatus.h"
#include "driver/Filter.h"
#include "driver/VetFixes.h"
#include "workspace/Survey.h"

#include "llvm/Support/BuryPointer.h"

#include <chrono>

using namespace llvm;

namespace cudalint::driver {
namespace {

class Stopwatch {
public:
  void endStage(StringRef Name, workspace::RunStats &Stats) {
    auto Now = std::chrono::steady_clock::now();
    Stats.Stages.push_back({Name.str(), std::chrono::duration<double>(Now - Start).count()});
    Start = Now;
  }

private:
  std::chrono::steady_clock::time_point Start = std::chrono::steady_clock::now();
};

void explainUnits(const Units &Parsed, RunObserver &Observer) {
  for (const Unit &ParsedUnit : make_second_range(Parsed)) {
    Observer.explain(ParsedUnit.path(), ParsedUnit.Command.Description);
    StringSet<> Explained;
    for (const frontend::HeaderLookup &Lookup : ParsedUnit.Summary.Lookups)
      if (Explained.insert(Lookup.Spelled).second)
        Observer.explain(ParsedUnit.path(),
                         "'" + Lookup.Spelled +
                             (Lookup.Chosen.empty() ? "' is missing" : "' is taken to be ") +
                             Lookup.Chosen);
    if (!ParsedUnit.Summary.PchFallbackReason.empty())
      Observer.explain(ParsedUnit.path(), "parsed again with fewer shared headers, as " +
                                              ParsedUnit.Summary.PchFallbackReason);
    if (!ParsedUnit.Summary.NeededSkippedBody.empty())
      Observer.explain(ParsedUnit.path(),
                       "parsed again with all of its headers' functions, as it uses '" +
                           ParsedUnit.Summary.NeededSkippedBody + "'");
    if (!ParsedUnit.Summary.CompilerErrors.empty())
      Observer.compilerErrors(ParsedUnit.Summary.CompilerErrors);
  }
}

/// An error in the settings of a linted file has already stopped the run. This warns of the rest:
/// settings of files that are parsed only as dependencies, and settings files further up the tree.
void warnOfSettings(const Units &Parsed, const workspace::SettingsMap &Scopes,
                    RunObserver &Observer) {
  std::set<std::string> Mistakes;
  for (const Unit &ParsedUnit : make_second_range(Parsed))
    for (const CoveredFile &File : ParsedUnit.Summary.Covered)
      for (std::string &Mistake : Scopes.errorsAbove(File.Path))
        Mistakes.insert(std::move(Mistake));
  for (const std::string &Mistake : Mistakes)
    Observer.warn("a settings file is left out: " + Mistake);
}

std::vector<ReadFile> filesRead(const workspace::LoadedProject &Project, const Units &Parsed) {
  const workspace::Tree &Files = Project.Files;
  std::vector<ReadFile> Result;
  for (const workspace::File &File : Files.files())
    Result.push_back({File.Path, File.IsRequested, File.IsIgnored, isEditable(&File, Files)});
  // The scan does not see an include whose name comes from a macro.
  for (const Unit &Reader : make_second_range(Parsed))
    for (const CoveredFile &Included : Reader.Summary.Covered)
      if (!Files.find(Included.Path))
        Result.push_back({Included.Path, /*IsRequested=*/false, /*IsIgnored=*/true});
  for (std::string &Path : Project.Builds.filesRead())
    if (!Files.find(Path))
      Result.push_back({std::move(Path), /*IsRequested=*/false, /*IsIgnored=*/true});
  return Result;
}

} // namespace

/// The state that a `Runner` keeps from one run to the next.
class Runner::OpenProject {
public:
  explicit OpenProject(const workspace::LintRequest &Request)
      : Request(Request), Store(Request.CacheFolder, uint64_t{Request.CacheMegabytes} << 20) {}

  OpenProject(const OpenProject &) = delete;
  OpenProject &operator=(const OpenProject &) = delete;
  ~OpenProject() {
    if (Request.EndsProcess)
      BuryPointer(std::move(Project));
  }

  /// Updates the project to the request's unsaved texts. Returns false if that is not enough, and
  /// the object must then be discarded.
  bool applyEdits(const workspace::LintRequest &NewRequest) {
    if (NewRequest.Paths != Request.Paths || NewRequest.Unsaved.size() != Request.Unsaved.size())
      return false;
    Project->Stats = {};
    HasReusedSurvey = true;
    return all_of(NewRequest.Unsaved, [&](const auto &Edited) {
      auto Old = Request.Unsaved.find(Edited.first());
      return Old != Request.Unsaved.end() &&
             (std::exchange(Old->second, Edited.second) == Edited.second ||
              workspace::surveyEdit(*Project, Edited.first()));
    });
  }

  Expected<Outcome> lint(RunObserver &Observer, std::optional<WorkerPool> &Pool) {
    Stopwatch Clock;
    if (Error Failure = Project ? Error::success() : open(Observer, Clock))
      return Failure;
    workspace::CompileCommands Commands(*Project);
    Clock.endStage("scanning", Project->Stats);

    Pool.emplace(Observer, Request.UsesWorkers);
    UnitStore UnitCache(*Project);
    UnitCache.SharesHeaders = Request.SharesHeaders && Store.isPersistent();
    Expected<Units> Parsed = parseRelevantFiles(*Project, Commands, UnitCache, *Pool);
    if (!Parsed)
      return Parsed.takeError();
    explainUnits(*Parsed, Observer);
    warnOfSettings(*Parsed, Project->Scopes, Observer);
    Clock.endStage("parsing", Project->Stats);

    Expected<AnalysisResult> Analysis = analyse(*Project, Commands, UnitCache, *Pool, *Parsed);
    if (!Analysis)
      return Analysis.takeError();
    FileViews Views(*Parsed);
    Outcome Result{makeReport(*Project, *Parsed, Views, std::move(*Analysis))};
    for (const report::Finding &Finding : Result.Report.Findings)
      if (Error Failure = readBaseline(Project->Scopes.of(Finding.Where.File)))
        return Failure;
    filter(Result, *Project, LoadedBaselines);
    Result.Files = filesRead(*Project, *Parsed);
    Clock.endStage("analysing", Project->Stats);

    if (Request.TriesAdvice) {
      if (Error Failure = tryAdvice(Result.Report, *Parsed, Views, *Project, UnitCache, *Pool))
        return Failure;
      Clock.endStage("trying flags", Project->Stats);
    }
    nameCauses(Result.Report, Views);

    Project->Stats.FilesInTree = range_size(Project->Files.files());
    Project->Stats.PeakWorkerBytes = Pool->peakMemory();
    Result.Stats = std::move(Project->Stats);
    return Result;
  }

  /// A cache that is not persistent has a temporary folder, which must be removed after each run.
  bool isReusable() const { return Project && Store.isPersistent(); }

  bool HasReusedSurvey = false;

private:
  Error open(RunObserver &Observer, Stopwatch &Clock) {
    Expected<std::unique_ptr<workspace::LoadedProject>> Opened =
        workspace::LoadedProject::open(Request, Observer, Store);
    if (!Opened)
      return Opened.takeError();
    for (const workspace::Settings *Settings : (*Opened)->LintedSettings)
      if (Error Failure = readBaseline(*Settings))
        return Failure;
    Project = std::move(*Opened);
    Clock.endStage("finding files", Project->Stats);
    workspace::surveyTree(*Project);
    return Error::success();
  }

  Error readBaseline(const workspace::Settings &Settings) {
    if (LoadedBaselines.contains(Settings.Baseline))
      return Error::success();
    Expected<report::Baseline> Loaded = loadBaseline(Settings.Baseline, Request.Folder);
    if (Loaded)
      LoadedBaselines[Settings.Baseline] = std::move(*Loaded);
    return Loaded.takeError();
  }

  workspace::LintRequest Request;
  Cache Store;
  std::unique_ptr<workspace::LoadedProject> Project;
  Baselines LoadedBaselines;
};

Runner::Runner(RunObserver &Observer) : Observer(Observer) {}
Runner::~Runner() = default;

Expected<Outcome> Runner::run(const workspace::LintRequest &Request) {
  // It outlives the cache, so that an interrupt waits until the cache's temporary folder is gone.
  std::optional<WorkerPool> Pool;
  if (!Session || !Session->applyEdits(Request))
    Session = std::make_unique<OpenProject>(Request);
  Expected<Outcome> Result = Session->lint(Observer, Pool);
  if (!Session->isReusable())
    forget();
  return Result;
}

bool Runner::hasReusedSurvey() const { return Session && Session->HasReusedSurvey; }

void Runner::forget() { Session.reset(); }

Expected<Outcome> run(const workspace::LintRequest &Request, RunObserver &Observer) {
  return Runner(Observer).run(Request);
}

} // namespace cudalint::driver
