#include "project/Run.h"

#include "project/BaselineFile.h"
#include "project/Sift.h"
#include "project/Status.h"
#include "project/Survey.h"

#include "llvm/Support/BuryPointer.h"

#include <chrono>

using namespace llvm;

namespace cudalint::project {
namespace {

class Stopwatch {
public:
  void endStage(StringRef Name, RunStats &Stats) {
    auto Now = std::chrono::steady_clock::now();
    Stats.Stages.push_back({Name.str(), std::chrono::duration<double>(Now - Start).count()});
    Start = Now;
  }

private:
  std::chrono::steady_clock::time_point Start = std::chrono::steady_clock::now();
};

void explainUnits(const Units &Parsed, Observer &Watcher) {
  for (const Unit &Next : make_second_range(Parsed)) {
    Watcher.explain(Next.path(), Next.How.Description);
    StringSet<> Told;
    for (const frontend::HeaderLookup &Lookup : Next.Summary.Lookups)
      if (Told.insert(Lookup.Spelled).second)
        Watcher.explain(Next.path(),
                        "'" + Lookup.Spelled +
                            (Lookup.Chosen.empty() ? "' is missing" : "' is taken to be ") +
                            Lookup.Chosen);
    if (!Next.Summary.SharingFault.empty())
      Watcher.explain(Next.path(),
                      "parsed again with fewer shared headers, as " + Next.Summary.SharingFault);
    if (!Next.Summary.LackingBody.empty())
      Watcher.explain(Next.path(), "parsed again with all of its headers' functions, as it uses '" +
                                       Next.Summary.LackingBody + "'");
    if (!Next.Summary.CompilerErrors.empty())
      Watcher.compilerErrors(Next.Summary.CompilerErrors);
  }
}

/// A mistake in the settings of a linted file has stopped the run by now. These are of files that
/// are read for another's sake, or lie further up.
void warnOfSettings(const Units &Parsed, const SettingsMap &Scopes, Observer &Watcher) {
  std::set<std::string> Mistakes;
  for (const Unit &Next : make_second_range(Parsed))
    for (const Coverage &Read : Next.Summary.Covered)
      for (std::string &Mistake : Scopes.mistakesAbove(Read.Path))
        Mistakes.insert(std::move(Mistake));
  for (const std::string &Mistake : Mistakes)
    Watcher.warn("a settings file is left out: " + Mistake);
}

std::vector<ReadFile> filesRead(const Tree &Files, const Units &Parsed) {
  std::vector<ReadFile> Read;
  for (const File &Next : Files.files())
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
  explicit OpenProject(const Request &Asked)
      : Asked(Asked), Store(Asked.CacheFolder, uint64_t{Asked.CacheMegabytes} << 20) {}

  OpenProject(const OpenProject &) = delete;
  OpenProject &operator=(const OpenProject &) = delete;
  ~OpenProject() {
    if (Asked.EndsProcess)
      BuryPointer(std::move(Whole));
  }

  /// After false, it is of no further use.
  bool takeEdits(const Request &Next) {
    if (Next.Paths != Asked.Paths || Next.Unsaved.size() != Asked.Unsaved.size())
      return false;
    Whole->Stats = {};
    HasTrustedDisk = true;
    return all_of(Next.Unsaved, [&](const auto &Edited) {
      auto Old = Asked.Unsaved.find(Edited.first());
      return Old != Asked.Unsaved.end() &&
             (std::exchange(Old->second, Edited.second) == Edited.second ||
              surveyEdit(*Whole, Edited.first()));
    });
  }

  Expected<Outcome> lint(Observer &Watcher, std::optional<Workers> &Pool) {
    Stopwatch Clock;
    if (Error Failure = Whole ? Error::success() : open(Watcher, Clock))
      return Failure;
    Recipes Cookbook(*Whole);
    Clock.endStage("scanning", Whole->Stats);

    Pool.emplace(Watcher, Asked.UsesWorkers);
    UnitStore Kept(*Whole);
    Kept.SharesHeaders = Asked.SharesHeaders && Store.isLasting();
    Expected<Units> Parsed = parseWhatMatters(*Whole, Cookbook, Kept, *Pool);
    if (!Parsed)
      return Parsed.takeError();
    explainUnits(*Parsed, Watcher);
    warnOfSettings(*Parsed, Whole->Scopes, Watcher);
    Clock.endStage("parsing", Whole->Stats);

    Expected<Analysed> Found = analyse(*Whole, Cookbook, Kept, *Pool, *Parsed);
    if (!Found)
      return Found.takeError();
    Outcome Result{makeReport(*Whole, *Parsed, std::move(*Found))};
    for (const report::Finding &Next : Result.Report.Findings)
      if (Error Failure = readBaseline(Whole->Scopes.of(Next.Where.File)))
        return Failure;
    sift(Result, *Whole, Known);
    Result.Files = filesRead(Whole->Files, *Parsed);
    Clock.endStage("analysing", Whole->Stats);

    Whole->Stats.FilesInTree = range_size(Whole->Files.files());
    Whole->Stats.PeakWorkerBytes = Pool->peakMemory();
    Result.Stats = std::move(Whole->Stats);
    return Result;
  }

  /// A cache that does not last has a temporary folder, which must go with each run.
  bool canServeAgain() const { return Whole && Store.isLasting(); }

  bool HasTrustedDisk = false;

private:
  Error open(Observer &Watcher, Stopwatch &Clock) {
    Expected<std::unique_ptr<Project>> Opened = Project::open(Asked, Watcher, Store);
    if (!Opened)
      return Opened.takeError();
    for (const Settings *Next : (*Opened)->LintedSettings)
      if (Error Failure = readBaseline(*Next))
        return Failure;
    Whole = std::move(*Opened);
    Clock.endStage("finding files", Whole->Stats);
    surveyTree(*Whole);
    return Error::success();
  }

  Error readBaseline(const Settings &Naming) {
    if (Known.contains(Naming.Baseline))
      return Error::success();
    Expected<report::Baseline> Loaded = loadBaseline(Naming.Baseline, Asked.Folder);
    if (Loaded)
      Known[Naming.Baseline] = std::move(*Loaded);
    return Loaded.takeError();
  }

  Request Asked;
  Cache Store;
  std::unique_ptr<Project> Whole;
  Baselines Known;
};

Runner::Runner(Observer &Watcher) : Watcher(Watcher) {}
Runner::~Runner() = default;

Expected<Outcome> Runner::run(const Request &Asked) {
  // It outlives the cache, so that an interrupt waits until the cache's temporary folder is gone.
  std::optional<Workers> Pool;
  if (!Kept || !Kept->takeEdits(Asked))
    Kept = std::make_unique<OpenProject>(Asked);
  Expected<Outcome> Result = Kept->lint(Watcher, Pool);
  if (!Kept->canServeAgain())
    forget();
  return Result;
}

bool Runner::hasTrustedDisk() const { return Kept && Kept->HasTrustedDisk; }

void Runner::forget() { Kept.reset(); }

Expected<Outcome> run(const Request &Asked, Observer &Watcher) {
  return Runner(Watcher).run(Asked);
}

} // namespace cudalint::project
