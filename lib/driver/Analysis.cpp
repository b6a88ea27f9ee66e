#include "driver/Analysis.h"

#include "checks/Catalogue.h"
#include "driver/DeviceSources.h"
#include "driver/Groups.h"
#include "driver/UnusedCopies.h"

#include "llvm/Support/BuryPointer.h"

#include <ctime>

using namespace llvm;

namespace cudalint {

// The archive looks for these in its own namespace.
static void fields(auto &Visit, report::Span &Where) {
  Visit(Where.File, Where.Line, Where.Column, Where.EndLine, Where.EndColumn);
}

static void fields(auto &Visit, report::Note &Note) { Visit(Note.Where, Note.Message); }

static void fields(auto &Visit, report::Edit &Edit) { Visit(Edit.Where, Edit.Replacement); }

static void fields(auto &Visit, report::Fix &Fix) {
  Visit(Fix.Description, Fix.Edits, Fix.IsSafe, Fix.Wrapper, Fix.Assumes.Code, Fix.Assumes.Function,
        Fix.Assumes.Symbol);
}

static void fields(auto &Visit, report::FaultyCall &Call) {
  Visit(Call.Api, Call.File, Call.FirstLine, Call.LastLine, Call.Parameter, Call.WhyUnobservable);
}

static void fields(auto &Visit, report::Finding &Found) {
  Visit(Found.Where, Found.Check, Found.Level, Found.Message, Found.Notes, Found.Fixes, Found.Call,
        Found.Group, Found.AsRepeat, Found.Function, Found.Through);
}

static void fields(auto &Visit, lint::Shortfall &Cut) { Visit(Cut.File, Cut.Reason); }

} // namespace cudalint

namespace cudalint::driver {

namespace {

struct GroupResult {
  lint::LintResult Lint;
  std::vector<DeviceAnswer> DeviceCode;
  double Seconds = 0;
};

void fields(auto &Visit, GroupResult &Result) {
  Visit(Result.Lint.Findings, Result.Lint.Shortfalls, Result.Lint.Steps, Result.DeviceCode,
        Result.Seconds);
}

/// One analysis of a group. A group has one for each of the different settings of its files.
struct Job {
  const Group *Members = nullptr;
  const workspace::Settings *Chosen = nullptr;
  /// The `AnalysisKey`s of all the group's jobs.
  std::vector<StringRef> Keys;
};

std::vector<Job> planJobs(ArrayRef<Group> Groups, const workspace::SettingsMap &Scopes) {
  std::vector<Job> Jobs;
  for (const Group &Members : Groups) {
    std::map<StringRef, const workspace::Settings *> ByKey;
    for (const Unit *Member : Members)
      for (const Coverage &Read : Member->Summary.Covered)
        if (const workspace::Settings &Own = Scopes.of(Read.Path);
            !ByKey.contains(Own.AnalysisKey) && !Scopes.excludes(Read.Path))
          ByKey[Own.AnalysisKey] = &Own;
    if (const workspace::Settings &Own = Scopes.of(Members.front()->path()); ByKey.empty())
      ByKey[Own.AnalysisKey] = &Own;
    auto Keys = make_first_range(ByKey);
    for (const workspace::Settings *Chosen : make_second_range(ByKey))
      Jobs.push_back({&Members, Chosen, {Keys.begin(), Keys.end()}});
  }
  return Jobs;
}

/// Keeps what stands in the files whose settings the job had. Device code that a group loads may
/// have settings that none of its jobs had, and is left to the first.
void keepOwnResults(const Job &Done, const workspace::SettingsMap &Scopes,
                    lint::LintResult &Result) {
  auto IsOwn = [&](const workspace::Settings &OfFile) {
    StringRef Key = OfFile.AnalysisKey;
    return Done.Chosen->AnalysisKey == (binary_search(Done.Keys, Key) ? Key : Done.Keys.front());
  };
  erase_if(Result.Findings, [&](const report::Finding &Found) {
    const workspace::Settings &OfFile = Scopes.of(Found.Where.File);
    return !IsOwn(OfFile) || !is_contained(OfFile.Lint.Checks, Found.Check);
  });
  erase_if(Result.Shortfalls,
           [&](const lint::Shortfall &Cut) { return !IsOwn(Scopes.of(Cut.File)); });
}

uint64_t sizeOf(const Group &Members) {
  uint64_t Size = 0;
  for (const Unit *Member : Members)
    Size += Member->Summary.IrSize;
  return Size;
}

/// A header's fault may be found from several groups, each time in other words. The gravest stays,
/// but one group's findings never displace each other.
std::vector<report::Finding> uniteFindings(MutableArrayRef<GroupResult> Results) {
  using Place = std::tuple<std::string, uint32_t, uint32_t, std::string>;
  std::map<Place, std::vector<report::Finding>> ByPlace;
  auto HasError = [](ArrayRef<report::Finding> Findings) {
    return is_contained(map_range(Findings, std::mem_fn(&report::Finding::Level)),
                        report::Severity::Error);
  };
  for (GroupResult &Result : Results) {
    std::map<Place, std::vector<report::Finding>> Own;
    for (report::Finding &Found : Result.Lint.Findings)
      Own[{Found.Where.File, Found.Where.Line, Found.Where.Column, Found.Check}].push_back(
          std::move(Found));
    for (auto &[Where, Findings] : Own)
      if (auto &Kept = ByPlace[Where]; Kept.empty() || HasError(Findings) > HasError(Kept))
        Kept = std::move(Findings);
  }
  std::vector<report::Finding> United;
  for (std::vector<report::Finding> &Findings : make_second_range(ByPlace))
    std::ranges::move(Findings, std::back_inserter(United));
  return United;
}

class Analyser {
public:
  Analyser(workspace::LoadedProject &Project, const workspace::CompileCommands &Commands,
           UnitStore &Store, WorkerPool &Pool, const Units &Parsed)
      : Project(Project), Commands(Commands), Store(Store), Pool(Pool), Parsed(Parsed),
        Groups(groupUnits(Parsed)), Jobs(planJobs(Groups, Project.Scopes)), Results(Jobs.size()) {}

  Expected<Analysed> run() {
    std::vector<size_t> Stale = recallResults();
    sort(Stale, [&](size_t Left, size_t Right) {
      return std::pair(sizeOf(membersOf(Left)), Right) > std::pair(sizeOf(membersOf(Right)), Left);
    });
    uint64_t Total = 0;
    for (size_t Index : Stale)
      Total += sizeOf(membersOf(Index));

    // A group that is more than one core's share of the work has all the cores to itself.
    ArrayRef<size_t> Left = Stale;
    while (!Left.empty() && sizeOf(membersOf(Left.front())) * Project.Jobs > Total)
      if (Error Failure = analyseAll(Left.consume_front(), /*Threads=*/Project.Jobs))
        return Failure;
    if (Error Failure = analyseAll(Left, /*Threads=*/1))
      return Failure;

    for (auto [Done, Result] : zip_equal(Jobs, Results)) {
      keepOwnResults(Done, Project.Scopes, Result.Lint);
      append_range(Outcome.Shortfalls, Result.Lint.Shortfalls);
      Project.Stats.Steps += Result.Lint.Steps;
    }
    addUnparsedDeviceCode();
    Outcome.Findings = uniteFindings(Results);
    return std::move(Outcome);
  }

private:
  const Group &membersOf(size_t Index) const { return *Jobs[Index].Members; }

  Digest keyOf(size_t Index) const {
    Packer Key;
    Key("findings", workspace::analysisBuild(), Project.FrontEndKey,
        Jobs[Index].Chosen->AnalysisKey);
    for (const Unit *Member : membersOf(Index))
      Key(Member->Summary.Ir);
    return digest(Key.Bytes);
  }

  /// The file that loads such code answers for it or, if that is not reported on, those that use
  /// it.
  void addUnparsedDeviceCode() {
    for (auto [Index, Result] : enumerate(Results))
      for (const DeviceAnswer &Answer : Result.DeviceCode) {
        if (Answer.Problem.empty())
          continue;
        const workspace::File *Host = Project.Files.find(Answer.Query.Host);
        if (Host && Host->isLinted())
          Outcome.Shortfalls.push_back({Answer.Query.Host, Answer.Problem});
        else
          for (const Unit *Member : membersOf(Index))
            if (is_contained(map_range(Member->Summary.Inputs, std::mem_fn(&Input::Path)),
                             Answer.Query.Host))
              Outcome.Shortfalls.push_back({Member->path().str(), Answer.Problem});
      }
  }

  /// Returns the jobs that must be run.
  std::vector<size_t> recallResults() {
    DeviceSources Code(Project, Commands, Store, Parsed);
    auto Holds = [&](const DeviceAnswer &Earlier) { return Code.stillGives(Earlier); };
    std::vector<size_t> Stale;
    for (size_t Index = 0; Index < Jobs.size(); ++Index) {
      std::optional<GroupResult> Kept = Project.Store.getRecord<GroupResult>(keyOf(Index));
      if (Kept && all_of(Kept->DeviceCode, Holds))
        Results[Index] = std::move(*Kept);
      else
        Stale.push_back(Index);
    }
    Project.Stats.GroupsAnalysed = Stale.size();
    Project.Stats.GroupsCached = Jobs.size() - Stale.size();
    return Stale;
  }

  Error analyseAll(ArrayRef<size_t> Chosen, unsigned Threads) {
    Limits Allowed = Project.Request.PerFile;
    for (size_t Index : Chosen) {
      // Made here, the API table is read once rather than in each worker.
      Jobs[Index].Chosen->table();
      Allowed.Seconds = std::max<uint64_t>(
          Allowed.Seconds,
          std::min<uint64_t>(uint64_t{Project.Request.PerFile.Seconds} * membersOf(Index).size(),
                             INT_MAX));
    }
    return Pool.run(
        {"analysing", Chosen.size(), Project.Jobs, Allowed},
        [&](size_t Task) { return lint(Jobs[Chosen[Task]], Threads); },
        [&](size_t Task, Expected<std::string> Bytes) { accept(Chosen[Task], std::move(Bytes)); });
  }

  Expected<std::string> lint(const Job &Task, unsigned Threads) {
    std::clock_t Start = std::clock();
    std::vector<std::unique_ptr<ir::Module>> Owned;
    std::vector<const ir::Module *> Modules;
    UnusedCopies Shared;
    for (const Unit *Member : *Task.Members) {
      if (Error Failure = Store.load(*Member).moveInto(Owned.emplace_back()))
        return Failure;
      Shared.dropUnused(*Owned.back());
      Modules.push_back(Owned.back().get());
    }
    lint::LintOptions Options = Task.Chosen->Lint;
    Options.Threads = Threads;
    Options.EndsProcess = Project.Request.UsesWorkers;
    DeviceSources Code(Project, Commands, Store, Parsed);
    GroupResult Result{
        lint::runChecks(checks::catalogue(), Modules, Task.Chosen->table(), Code, Options),
        Code.answers()};
    Result.Seconds = static_cast<double>(std::clock() - Start) / CLOCKS_PER_SEC;
    if (Options.EndsProcess)
      for (std::unique_ptr<ir::Module> &Done : Owned)
        BuryPointer(std::move(Done));
    return pack(Result);
  }

  void accept(size_t Index, Expected<std::string> Bytes) {
    std::optional<GroupResult> Result = Bytes ? unpack<GroupResult>(*Bytes) : std::nullopt;
    if (!Result) {
      std::string Cause = Bytes ? "ended without a result" : toString(Bytes.takeError());
      for (const Unit *Member : membersOf(Index))
        for (const Coverage &Read : Member->Summary.Covered)
          if (Read.Path == Member->path() || !Read.Seen.empty())
            Outcome.Failures.push_back({Read.Path, "the analysis " + Cause});
      return;
    }
    Project.Stats.AnalysisSeconds += Result->Seconds;
    Results[Index] = std::move(*Result);
    if (Project.Store.isLasting())
      Project.Store.put(keyOf(Index), *Bytes);
  }

  workspace::LoadedProject &Project;
  const workspace::CompileCommands &Commands;
  UnitStore &Store;
  WorkerPool &Pool;
  const Units &Parsed;
  std::vector<Group> Groups;
  std::vector<Job> Jobs;
  std::vector<GroupResult> Results;
  Analysed Outcome;
};

} // namespace

Expected<Analysed> analyse(workspace::LoadedProject &Project,
                           const workspace::CompileCommands &Commands, UnitStore &Store,
                           WorkerPool &Pool, const Units &Parsed) {
  return Analyser(Project, Commands, Store, Pool, Parsed).run();
}

} // namespace cudalint::driver
