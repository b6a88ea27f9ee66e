#include "driver/Analysis.h"

#include "checks/Catalogue.h"
#include "driver/DeviceSources.h"
#include "driver/Groups.h"
#include "driver/UnusedCopies.h"

#include "llvm/Support/BuryPointer.h"

#include <ctime>

using namespace llvm;

namespace cudalint {

// The serialiser finds `fields` by argument-dependent lookup, so these must be in this namespace.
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

static void fields(auto &Visit, report::Finding &Finding) {
  Visit(Finding.Where, Finding.Check, Finding.Level, Finding.Message, Finding.Notes, Finding.Fixes,
        Finding.Call, Finding.Group, Finding.RepeatNote, Finding.RepeatSubject, Finding.Function,
        Finding.WrapperChain);
}

static void fields(auto &Visit, lint::Shortfall &Gap) { Visit(Gap.File, Gap.Reason); }

static void fields(auto &Visit, lint::CheckedCalls &Calls) {
  Visit(Calls.File, Calls.WithOperands, Calls.Launches, Calls.AgainstKernel);
}

} // namespace cudalint

namespace cudalint::driver {

namespace {

struct GroupResult {
  lint::LintResult Lint;
  std::vector<DeviceAnswer> DeviceCode;
  double Seconds = 0;
};

void fields(auto &Visit, GroupResult &Result) {
  Visit(Result.Lint.Findings, Result.Lint.Shortfalls, Result.Lint.Steps, Result.Lint.Checked,
        Result.DeviceCode, Result.Seconds);
}

/// One analysis of a group. A group has one for each of the different settings of its files.
struct Job {
  const Group *Members = nullptr;
  const workspace::Settings *Settings = nullptr;
  /// The `AnalysisKey`s of all the group's jobs.
  std::vector<StringRef> Keys;
};

std::vector<Job> planJobs(ArrayRef<Group> Groups, const workspace::SettingsMap &Scopes) {
  std::vector<Job> Jobs;
  for (const Group &Members : Groups) {
    std::map<StringRef, const workspace::Settings *> ByKey;
    for (const Unit *Member : Members)
      for (const CoveredFile &File : Member->Summary.Covered)
        if (const workspace::Settings &Settings = Scopes.of(File.Path);
            !ByKey.contains(Settings.AnalysisKey) && !Scopes.excludes(File.Path))
          ByKey[Settings.AnalysisKey] = &Settings;
    if (const workspace::Settings &Settings = Scopes.of(Members.front()->path()); ByKey.empty())
      ByKey[Settings.AnalysisKey] = &Settings;
    auto Keys = make_first_range(ByKey);
    for (const workspace::Settings *Settings : make_second_range(ByKey))
      Jobs.push_back({&Members, Settings, {Keys.begin(), Keys.end()}});
  }
  return Jobs;
}

/// Keeps only the results in files whose settings are this job's. Device code that a group loads
/// may have settings that match none of its jobs; the first job reports on that.
void dropOtherJobsResults(const Job &Task, const workspace::SettingsMap &Scopes,
                          lint::LintResult &Result) {
  auto BelongsToJob = [&](const workspace::Settings &FileSettings) {
    StringRef Key = FileSettings.AnalysisKey;
    return Task.Settings->AnalysisKey == (binary_search(Task.Keys, Key) ? Key : Task.Keys.front());
  };
  erase_if(Result.Findings, [&](const report::Finding &Finding) {
    const workspace::Settings &FileSettings = Scopes.of(Finding.Where.File);
    return !BelongsToJob(FileSettings) || !is_contained(FileSettings.Lint.Checks, Finding.Check);
  });
  erase_if(Result.Shortfalls,
           [&](const lint::Shortfall &Gap) { return !BelongsToJob(Scopes.of(Gap.File)); });
}

uint64_t sizeOf(const Group &Members) {
  uint64_t Size = 0;
  for (const Unit *Member : Members)
    Size += Member->Summary.IrSize;
  return Size;
}

/// Those that only supporting units have read, and that were not asked for. Sorted.
std::vector<std::string> supportingFiles(const Group &Members, const workspace::Tree &Files) {
  if (none_of(Members, std::mem_fn(&Unit::IsSupporting)))
    return {};
  std::map<StringRef, bool> IsChecked;
  for (const Unit *Member : Members)
    for (const CoveredFile &Read : Member->Summary.Covered) {
      const workspace::File *Known = Files.find(Read.Path);
      IsChecked[Read.Path] |= !Member->IsSupporting || (Known && Known->isLinted());
    }
  std::vector<std::string> Paths;
  for (auto [Path, Checked] : IsChecked)
    if (!Checked)
      Paths.push_back(Path.str());
  return Paths;
}

void markHiddenMembers(ir::Module &Module, const HiddenMembers &Hidden) {
  for (ir::Member &Member : Module.Members)
    if (auto Found = Hidden.find(memberKey(Member)); Found != Hidden.end()) {
      Member.HasHiddenUses = true;
      Member.HasHiddenStores |= Found->second;
    }
}

/// Several groups may report the same fault in a header, with different messages. For each location
/// and check, this keeps all the findings of one group: the first with an error, or else the first.
std::vector<report::Finding> mergeFindings(MutableArrayRef<GroupResult> Results) {
  using Key = std::tuple<std::string, uint32_t, uint32_t, std::string>;
  std::map<Key, std::vector<report::Finding>> ByPlace;
  auto HasError = [](ArrayRef<report::Finding> Findings) {
    return is_contained(map_range(Findings, std::mem_fn(&report::Finding::Level)),
                        report::Severity::Error);
  };
  for (GroupResult &Result : Results) {
    std::map<Key, std::vector<report::Finding>> GroupFindings;
    for (report::Finding &Finding : Result.Lint.Findings)
      GroupFindings[{Finding.Where.File, Finding.Where.Line, Finding.Where.Column, Finding.Check}]
          .push_back(std::move(Finding));
    for (auto &[Where, Findings] : GroupFindings)
      if (auto &Best = ByPlace[Where]; Best.empty() || HasError(Findings) > HasError(Best))
        Best = std::move(Findings);
  }
  std::vector<report::Finding> Merged;
  for (std::vector<report::Finding> &Findings : make_second_range(ByPlace))
    std::ranges::move(Findings, std::back_inserter(Merged));
  return Merged;
}

/// Runs the uncached jobs in worker processes, largest first, and merges the results.
class Analyser {
public:
  Analyser(workspace::LoadedProject &Project, const workspace::CompileCommands &Commands,
           UnitStore &Store, WorkerPool &Pool, const Units &Parsed)
      : Project(Project), Commands(Commands), Store(Store), Pool(Pool), Parsed(Parsed),
        Groups(groupUnits(Parsed)), Hidden(findHiddenMembers(Groups)),
        Jobs(planJobs(Groups, Project.Scopes)), Results(Jobs.size()) {}

  Expected<AnalysisResult> run() {
    std::vector<size_t> Stale = recallResults();
    sort(Stale, [&](size_t Left, size_t Right) {
      return std::pair(sizeOf(membersOf(Left)), Right) > std::pair(sizeOf(membersOf(Right)), Left);
    });
    uint64_t Total = 0;
    for (size_t Index : Stale)
      Total += sizeOf(membersOf(Index));

    // A group that is more than one core's share of the work has all the cores to itself.
    ArrayRef<size_t> Remaining = Stale;
    while (!Remaining.empty() && sizeOf(membersOf(Remaining.front())) * Project.Jobs > Total)
      if (Error Failure = analyseAll(Remaining.consume_front(), /*Threads=*/Project.Jobs))
        return Failure;
    if (Error Failure = analyseAll(Remaining, /*Threads=*/1))
      return Failure;

    for (auto [Task, Result] : zip_equal(Jobs, Results)) {
      dropOtherJobsResults(Task, Project.Scopes, Result.Lint);
      append_range(Outcome.Shortfalls, Result.Lint.Shortfalls);
      std::ranges::move(Result.Lint.Checked, std::back_inserter(Outcome.Checked));
      Project.Stats.Steps += Result.Lint.Steps;
    }
    addUnparsedDeviceCode();
    Outcome.Findings = mergeFindings(Results);
    return std::move(Outcome);
  }

private:
  const Group &membersOf(size_t Index) const { return *Jobs[Index].Members; }

  const HiddenMembers &hiddenFrom(const Job &Task) const {
    return Hidden[Task.Members - Groups.data()];
  }

  Digest keyOf(size_t Index) const {
    Packer Key;
    Key("findings", workspace::analysisBuild(), Project.FrontEndKey,
        Jobs[Index].Settings->AnalysisKey);
    for (const Unit *Member : membersOf(Index))
      Key(Member->Summary.Ir);
    for (auto [Member, IsSet] : hiddenFrom(Jobs[Index]))
      Key(Member, IsSet);
    Key(supportingFiles(membersOf(Index), Project.Files));
    return digest(Key.Bytes);
  }

  /// Reports device code that did not parse against the file that loads it or, if that file is not
  /// linted, against the units that include it.
  void addUnparsedDeviceCode() {
    for (auto [Index, Result] : enumerate(Results))
      for (const DeviceAnswer &Answer : Result.DeviceCode) {
        if (Answer.Problem.empty())
          continue;
        const workspace::File *Host = Project.Files.find(Answer.Query.Host);
        if (Host && Host->isLinted())
          Outcome.UnparsedDeviceCode.push_back({Answer.Query.Host, Answer.Problem});
        else
          for (const Unit *Member : membersOf(Index))
            if (is_contained(map_range(Member->Summary.Inputs, std::mem_fn(&InputFile::Path)),
                             Answer.Query.Host))
              Outcome.UnparsedDeviceCode.push_back({Member->path().str(), Answer.Problem});
      }
  }

  /// Fills in the results that the cache has, and returns the jobs that must still be run.
  std::vector<size_t> recallResults() {
    DeviceSources Device(Project, Commands, Store, Parsed);
    auto IsUpToDate = [&](const DeviceAnswer &Earlier) { return Device.isUpToDate(Earlier); };
    std::vector<size_t> Stale;
    for (size_t Index = 0; Index < Jobs.size(); ++Index) {
      std::optional<GroupResult> Cached = Project.Store.getRecord<GroupResult>(keyOf(Index));
      if (Cached && all_of(Cached->DeviceCode, IsUpToDate))
        Results[Index] = std::move(*Cached);
      else
        Stale.push_back(Index);
    }
    Project.Stats.GroupsAnalysed = Stale.size();
    Project.Stats.GroupsCached = Jobs.size() - Stale.size();
    return Stale;
  }

  Error analyseAll(ArrayRef<size_t> Indices, unsigned Threads) {
    Limits JobLimits = Project.Request.PerFile;
    for (size_t Index : Indices) {
      // Load the API table before forking, so that it is read once and not in each worker.
      Jobs[Index].Settings->table();
      JobLimits.Seconds = std::max<uint64_t>(
          JobLimits.Seconds,
          std::min<uint64_t>(uint64_t{Project.Request.PerFile.Seconds} * membersOf(Index).size(),
                             INT_MAX));
    }
    return Pool.run(
        {"analysing", Indices.size(), Project.Jobs, JobLimits},
        [&](size_t Task) { return lint(Jobs[Indices[Task]], Threads); },
        [&](size_t Task, Expected<std::string> Bytes) { accept(Indices[Task], std::move(Bytes)); });
  }

  Expected<std::string> lint(const Job &Task, unsigned Threads) {
    std::clock_t Start = std::clock();
    std::vector<std::unique_ptr<ir::Module>> Owned;
    std::vector<const ir::Module *> Modules;
    UnusedCopies Copies;
    for (const Unit *Member : *Task.Members) {
      if (Error Failure = Store.load(*Member).moveInto(Owned.emplace_back()))
        return Failure;
      Copies.dropUnused(*Owned.back());
      markHiddenMembers(*Owned.back(), hiddenFrom(Task));
      Modules.push_back(Owned.back().get());
    }
    lint::LintOptions Options = Task.Settings->Lint;
    Options.Threads = Threads;
    Options.SupportingFiles = supportingFiles(*Task.Members, Project.Files);
    DeviceSources Device(Project, Commands, Store, Parsed);
    GroupResult Result{
        lint::runChecks(checks::catalogue(), Modules, Task.Settings->table(), Device, Options),
        Device.answers()};
    Result.Seconds = static_cast<double>(std::clock() - Start) / CLOCKS_PER_SEC;
    // A worker ends right after, so its memory need not be given back.
    if (Project.Request.UsesWorkers)
      for (std::unique_ptr<ir::Module> &Module : Owned)
        BuryPointer(std::move(Module));
    return pack(Result);
  }

  void accept(size_t Index, Expected<std::string> Bytes) {
    std::optional<GroupResult> Result = Bytes ? unpack<GroupResult>(*Bytes) : std::nullopt;
    if (!Result) {
      std::string Cause = Bytes ? "ended without a result" : toString(Bytes.takeError());
      for (const Unit *Member : membersOf(Index))
        for (const CoveredFile &File : Member->Summary.Covered)
          if (File.Path == Member->path() || !File.SeenCalls.empty())
            Outcome.Failures.push_back({File.Path, "the analysis " + Cause});
      return;
    }
    Project.Stats.AnalysisSeconds += Result->Seconds;
    Results[Index] = std::move(*Result);
    if (Project.Store.isPersistent())
      Project.Store.put(keyOf(Index), *Bytes);
  }

  workspace::LoadedProject &Project;
  const workspace::CompileCommands &Commands;
  UnitStore &Store;
  WorkerPool &Pool;
  const Units &Parsed;
  std::vector<Group> Groups;
  std::vector<HiddenMembers> Hidden;
  std::vector<Job> Jobs;
  std::vector<GroupResult> Results;
  AnalysisResult Outcome;
};

} // namespace

Expected<AnalysisResult> analyse(workspace::LoadedProject &Project,
                                 const workspace::CompileCommands &Commands, UnitStore &Store,
                                 WorkerPool &Pool, const Units &Parsed) {
  return Analyser(Project, Commands, Store, Pool, Parsed).run();
}

} // namespace cudalint::driver
