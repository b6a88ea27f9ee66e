#include "driver/Run.h"

#include "driver/BaselineFile.h"
#include "driver/FileStatus.h"
#include "driver/Filter.h"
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
  for (const Unit &Next : make_second_range(Parsed)) {
    Observer.explain(Next.path(), Next.Command.Description);
    StringSet<> Told;
    for (const frontend::HeaderLookup &Lookup : Next.Summary.Lookups)
      if (Told.insert(Lookup.Spelled).second)
        Observer.explain(Next.path(),
                         "'" + Lookup.Spelled +
                             (Lookup.Chosen.empty() ? "' is missing" : "' is taken to be ") +
                             Lookup.Chosen);
    if (!Next.Summary.SharingFault.empty())
      Observer.explain(Next.path(),
                       "parsed again with fewer shared headers, as " + Next.Summary.SharingFault);
    if (!Next.Summary.LackingBody.empty())
      Observer.explain(Next.path(),
                       "parsed again with all of its headers' functions, as it uses '" +
                           Next.Summary.LackingBody + "'");
    if (!Next.Summary.CompilerErrors.empty())
      Observer.compilerErrors(Next.Summary.CompilerErrors);
  }
}

/// A mistake in the settings of a linted file has stopped the run by now. These are of files that
/// are read for another's sake, or lie further up.
void warnOfSettings(const Units &Parsed, const workspace::SettingsMap &Scopes,
                    RunObserver &Observer) {
  std::set<std::string> Mistakes;
  for (const Unit &Next : make_second_range(Parsed))
    for (const Coverage &Read : Next.Summary.Covered)
      for (std::string &Mistake : Scopes.mistakesAbove(Read.Path))
        Mistakes.insert(std::move(Mistake));
  for (const std::string &Mistake : Mistakes)
    Observer.warn("a settings file is left out: " + Mistake);
}

std::vector<ReadFile> filesRead(const workspace::Tree &Files, const Units &Parsed) {
  std::vector<ReadFile> Read;
  for (const workspace::File &Next : Files.files())
    Read.push_back({Next.Path, Next.IsRequested, Next.IsIgnored});
  // The scan does not see an include whose name comes from a macro.
  for (const Unit &Reader : make_second_range(Parsed))
    for (const Coverage &Included : Reader.Summary.Covered)
      if (!Files.find(Included.Path))
        Read.push_back({Included.Path, /*IsRequested=*/false, /*IsIgnored=*/true});
  return Read;
}

} // namespace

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

  /// After false, it is of no further use.
  bool takeEdits(const workspace::LintRequest &Next) {
    if (Next.Paths != Request.Paths || Next.Unsaved.size() != Request.Unsaved.size())
      return false;
    Project->Stats = {};
    HasTrustedDisk = true;
    return all_of(Next.Unsaved, [&](const auto &Edited) {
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
    UnitStore Kept(*Project);
    Kept.SharesHeaders = Request.SharesHeaders && Store.isLasting();
    Expected<Units> Parsed = parseWhatMatters(*Project, Commands, Kept, *Pool);
    if (!Parsed)
      return Parsed.takeError();
    explainUnits(*Parsed, Observer);
    warnOfSettings(*Parsed, Project->Scopes, Observer);
    Clock.endStage("parsing", Project->Stats);

    Expected<Analysed> Found = analyse(*Project, Commands, Kept, *Pool, *Parsed);
    if (!Found)
      return Found.takeError();
    Outcome Result{makeReport(*Project, *Parsed, std::move(*Found))};
    for (const report::Finding &Next : Result.Report.Findings)
      if (Error Failure = readBaseline(Project->Scopes.of(Next.Where.File)))
        return Failure;
    filter(Result, *Project, Known);
    Result.Files = filesRead(Project->Files, *Parsed);
    Clock.endStage("analysing", Project->Stats);

    Project->Stats.FilesInTree = range_size(Project->Files.files());
    Project->Stats.PeakWorkerBytes = Pool->peakMemory();
    Result.Stats = std::move(Project->Stats);
    return Result;
  }

  /// A cache that does not last has a temporary folder, which must go with each run.
  bool canServeAgain() const { return Project && Store.isLasting(); }

  bool HasTrustedDisk = false;

private:
  Error open(RunObserver &Observer, Stopwatch &Clock) {
    Expected<std::unique_ptr<workspace::LoadedProject>> Opened =
        workspace::LoadedProject::open(Request, Observer, Store);
    if (!Opened)
      return Opened.takeError();
    for (const workspace::Settings *Next : (*Opened)->LintedSettings)
      if (Error Failure = readBaseline(*Next))
        return Failure;
    Project = std::move(*Opened);
    Clock.endStage("finding files", Project->Stats);
    workspace::surveyTree(*Project);
    return Error::success();
  }

  Error readBaseline(const workspace::Settings &Naming) {
    if (Known.contains(Naming.Baseline))
      return Error::success();
    Expected<report::Baseline> Loaded = loadBaseline(Naming.Baseline, Request.Folder);
    if (Loaded)
      Known[Naming.Baseline] = std::move(*Loaded);
    return Loaded.takeError();
  }

  workspace::LintRequest Request;
  Cache Store;
  std::unique_ptr<workspace::LoadedProject> Project;
  Baselines Known;
};

Runner::Runner(RunObserver &Observer) : Observer(Observer) {}
Runner::~Runner() = default;

Expected<Outcome> Runner::run(const workspace::LintRequest &Request) {
  // It outlives the cache, so that an interrupt waits until the cache's temporary folder is gone.
  std::optional<WorkerPool> Pool;
  if (!Kept || !Kept->takeEdits(Request))
    Kept = std::make_unique<OpenProject>(Request);
  Expected<Outcome> Result = Kept->lint(Observer, Pool);
  if (!Kept->canServeAgain())
    forget();
  return Result;
}

bool Runner::hasTrustedDisk() const { return Kept && Kept->HasTrustedDisk; }

void Runner::forget() { Kept.reset(); }

Expected<Outcome> run(const workspace::LintRequest &Request, RunObserver &Observer) {
  return Runner(Observer).run(Request);
}

} // namespace cudalint::driver
