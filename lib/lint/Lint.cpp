// Runs the analysis, gives its events to the checks, and collects what they find.
#include "lint/Lint.h"

#include "analysis/dataflow/CheckingMacros.h"
#include "analysis/dataflow/ErrorQueries.h"
#include "analysis/dataflow/LoneSetters.h"
#include "analysis/dataflow/RepeatedCalls.h"
#include "analysis/exec/Executor.h"
#include "analysis/exec/Roots.h"
#include "analysis/replay/Replays.h"
#include "analysis/stores/Ownership.h"
#include "lint/CallTally.h"
#include "lint/Callers.h"
#include "lint/Check.h"
#include "lint/Collector.h"
#include "lint/Witnessing.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/thread.h"

#include <atomic>
#include <map>
#include <set>

using namespace llvm;

namespace cudalint::lint {

namespace {

using EnabledChecks = std::vector<std::pair<StringRef, std::unique_ptr<Check>>>;

bool isSupporting(const Routine &Function, const LintOptions &Options) {
  return Function.Code.Where &&
         binary_search(Options.SupportingFiles, Function.Code.Where.File->Path);
}

/// Gives the events of one run, or of one module's text, to every check.
class Dispatcher : public EventObserver {
public:
  Dispatcher(const LinkedProgram &Program, const EnabledChecks &Checks, const LintOptions &Options)
      : Checks(Checks), Table(Program.api()), Stored(Program.stored()), Options(Options),
        Repeats(Program) {}

  void onOperation(const Operation &Op) override {
    Tally.add(Op);
    Site Written = Op.Where.inUserCode();
    if (Written) {
      Reporter::Event About{
          Written, Op.Where, Written.Step, Op.Library ? Op.Api : "", Written.Frame->Running, &Op};
      size_t Earlier = Drafts.size();
      dispatch(About, &Check::onOperation, Op);
      dropIfRepeated(Earlier, Op.Where, &RepeatedCalls::isRepeat);
      for (size_t Index = Earlier; Index < Drafts.size();) {
        Draft &Finding = Drafts[Index];
        if (Op.Launched &&
            std::any_of(Drafts.begin(), Drafts.begin() + Index,
                        [&](const Draft &Old) { return supersedes(Old, Finding); })) {
          Drafts.erase(Drafts.begin() + Index);
          continue;
        }
        seekWitness(Finding, About, Op.path(), Witnesses);
        doubtInference(Finding, About, Stored);
        traceCallers(Finding, About);
        ++Index;
      }
    }
    // A kernel that was given as a string is in no module of the program's.
    const Routine *Kernel = Op.Launched ? Op.Launched->Kernel : nullptr;
    if (Kernel && (Op.Launched->IsChecked || !Op.Launched->Faults.empty()))
      Launched.insert(&Kernel->Code);
    if (Kernel && Kernel->Home.path().empty())
      for (const FormatCall &Item : findFormatCalls(*Kernel))
        dispatch({*Item.Call, {}, Item.Call, "", Kernel}, &Check::onFormat, Item);
  }

  void onLeak(const LostResource &Leak) override {
    if (!Leak.Lost.Origin.inUserCode())
      return;
    // An empty draft keeps its place, so that a rewind can tell whether it came after the mark.
    Leaks.push_back({Drafts.size(), Leak});
    Drafts.emplace_back();
  }

  size_t mark() override {
    Marks.emplace_back(Drafts.size(), Tally.size());
    return Marks.size() - 1;
  }

  void rewind(size_t Mark) override {
    auto [DraftCount, TallySize] = Marks[Mark];
    Drafts.resize(DraftCount);
    while (!Leaks.empty() && Leaks.back().first >= DraftCount)
      Leaks.pop_back();
    Tally.truncate(TallySize);
  }

  /// Reports what is known only when the run is over.
  void finish(const Executor &Run) {
    reportLeaks();
    settleAwaitedUses(Run.data());
    // What a run has not seen may have fetched them.
    if (!Run.isOutOfSteps())
      for (const DeviceResult *Result : Run.data().unfetchedResults())
        reportUnfetched(*Result);
  }

  /// Whether a leak is on every path is known only when the run is over.
  void reportLeaks() {
    for (const LostResource &Leak : make_second_range(Leaks)) {
      Site Origin = Leak.Lost.Origin, Written = Origin.inUserCode();
      const Routine *Maker = Origin.Frame->Running->callee(*Origin.Step);
      size_t Earlier = Drafts.size();
      Reporter::Event About{Written, Origin, Written.Step,
                            Maker ? api::unversioned(Maker->Code.Name) : "",
                            Written.Frame->Running};
      dispatch(About, &Check::onLeak, Leak);
      dropIfRepeated(Earlier, Origin, &RepeatedCalls::isSurplus);
      for (Draft &Finding : drop_begin(Drafts, Earlier)) {
        seekWitness(Finding.when(Leak.Live), About, Leak.Constraints, Witnesses);
        traceReceivers(Finding, Leak);
      }
    }
  }

  void scan(const LinkedProgram &Program, const Unit &Home) {
    CheckingMacros Checkers(Program, Home);
    ByteCounts Counts(Home);
    for (const Routine &Function : Home.Routines)
      if (Function.Code.isDefined() && Function.Original == &Function && Function.isUsers() &&
          !isSupporting(Function, Options))
        scan(Program, Function, Checkers, Counts);
    for (const ir::RemovedUse &Item : Home.Code.RemovedUses)
      dispatch({Item.Where}, &Check::onRemovedUse, Item);
    for (const ir::DiscardedCall &Item : Home.Code.DiscardedCalls) {
      const api::Entry *Entry = nullptr;
      // The call was not parsed, so any overload stands for it. None has more parameters than this.
      constexpr size_t MostParameters = 32;
      for (size_t Count = 0; !Entry && Count <= MostParameters; ++Count)
        Entry = Program.api().find(Item.Callee, Count);
      dispatch({Item.Where}, &Check::onDiscardedCall, Item, Entry);
    }
  }

  void reportHolderLeaks() {
    for (auto *Find : {findUnreleasedMembers, findOverwrittenSlots})
      for (const HolderLeak &Leak : Find(Stored)) {
        const ir::Instruction &Step = Leak.Where.step();
        const Routine *Callee = Leak.Where.In->callee(Step);
        StringRef Api = Callee && Callee->Library ? api::unversioned(Callee->Code.Name) : "";
        dispatch({Step, {}, &Step, Api, Leak.Where.In}, &Check::onHolderLeak, Leak);
      }
  }

  void checkAlone(const Routine &Kernel) {
    Terms Pool;
    for (const KernelFault &Fault : findFaultsOfKernel(AccessSummary(Kernel), Pool)) {
      const KernelFault::Place &Where = Fault.Where.front();
      dispatch({*Where.Step, {}, nullptr, "", Where.In}, &Check::onKernelFault, Fault);
    }
  }

  std::deque<Draft> Drafts;
  CallTally Tally;
  SmallPtrSet<const ir::Function *, 4> Launched;

private:
  void settleAwaitedUses(const DataLog &Data) {
    std::erase_if(Drafts, [&](const Draft &Finding) {
      return Finding.Awaits && !Data.hasHappened(*Finding.Awaits);
    });
    for (Draft &Finding : Drafts)
      if (const AwaitedUse *Use = std::exchange(Finding.Awaits, nullptr); Use && Use->Where)
        Finding.note(Use->Where, "{0}", Finding.AwaitedNote);
  }

  void reportUnfetched(const DeviceResult &Result) {
    Site Call = Result.Computed, Written = Call.inUserCode();
    if (!Written)
      return;
    size_t Earlier = Drafts.size();
    Reporter::Event About{Written, Call, Written.Step, "", Written.Frame->Running};
    dispatch(About, &Check::onUnfetchedResult, Result);
    for (Draft &Finding : drop_begin(Drafts, Earlier))
      seekWitness(Finding.showsAt(Call), About, *Result.Constraints, Witnesses);
  }

  /// A macro that makes its call twice is reported as that, and not for what the extra call does.
  void dropIfRepeated(size_t FirstDraft, Site Step,
                      bool (RepeatedCalls::*IsExtra)(const Routine &, const ir::Instruction &)) {
    for (; Step && Drafts.size() > FirstDraft; Step = Step.Frame->Caller)
      if ((Repeats.*IsExtra)(*Step.Frame->Running, *Step.Step))
        Drafts.resize(FirstDraft);
  }

  template <typename Handler, typename... Facts>
  void dispatch(const Reporter::Event &About, Handler Handle, const Facts &...Arguments) {
    for (const auto &[Name, Enabled] : Checks) {
      Reporter Report(Name, About, Table, Options, Drafts);
      ((*Enabled).*Handle)(Arguments..., Report);
    }
  }

  void scan(const LinkedProgram &Program, const Routine &In, CheckingMacros &Checkers,
            const ByteCounts &Counts) {
    auto At = [&](const ir::Instruction &Call, StringRef Api) {
      return Reporter::Event{Call, {}, &Call, Api, &In};
    };
    for (const FormatCall &Item : findFormatCalls(In))
      dispatch(At(*Item.Call, ""), &Check::onFormat, Item);
    for (const LoneSetter &Item : findLoneSetters(In))
      dispatch(At(*Item.Load, ""), &Check::onLoneSetter, Item);
    if (!In.Summary.UsesCuda)
      return;
    Tally.addLaunches(In);
    for (const StatusCall &Item : Checkers.offerWrappers(In, findStatusCalls(Program, In)))
      dispatch(At(*Item.Call, Item.Callee->Library ? api::unversioned(Item.Callee->Code.Name) : ""),
               &Check::onStatus, Item);
    for (const UnscaledCount &Item : Counts.findUnscaled(In))
      dispatch(At(*Item.Call, api::unversioned(In.callee(*Item.Call)->Code.Name)),
               &Check::onUnscaledCount, Item);
    for (const ir::Instruction *Launch : findUnqueriedLaunches(In))
      dispatch(At(*Launch, "cudaLaunchKernel"), &Check::onUnqueriedLaunch, *Launch);
    In.flow().forEach([&](Point, const ir::Instruction &Step) {
      if (const Routine *Callee = In.callee(Step);
          Callee && (Callee->Library || Callee->Code.IsRemoved))
        dispatch(At(Step, api::unversioned(Callee->Code.Name)), &Check::onCall, Step, *Callee);
    });
  }

  const EnabledChecks &Checks;
  const api::Table &Table;
  const StoredValues &Stored;
  const LintOptions &Options;
  WitnessFinder Witnesses;
  RepeatedCalls Repeats;
  /// Each with its index in `Drafts`.
  std::vector<std::pair<size_t, LostResource>> Leaks;
  /// The sizes of `Drafts` and `Tally` at each mark.
  std::vector<std::pair<size_t, size_t>> Marks;
};

} // namespace

static EnabledChecks enabledChecks(ArrayRef<CheckInfo> Catalogue, const LintOptions &Options) {
  EnabledChecks Enabled;
  for (const CheckInfo &Info : Catalogue)
    if (is_contained(Options.Checks, Info.Name))
      Enabled.emplace_back(Info.Name, Info.Make());
  return Enabled;
}

/// LLVM's pools cannot be given the deep stacks that following calls needs.
static void forEachIndex(size_t Count, unsigned Threads, function_ref<void(size_t)> Job) {
  constexpr unsigned StackBytes = 64 << 20;
  std::atomic<size_t> Next = 0;
  std::vector<llvm::thread> Started;
  while (Started.size() < std::min<size_t>(Count, std::max(Threads, 1U)))
    Started.emplace_back(std::optional(StackBytes), [&] {
      for (size_t Index; (Index = Next++) < Count;)
        Job(Index);
    });
  for (llvm::thread &Thread : Started)
    Thread.join();
}

/// Says where a limit cut a run short, once for each file.
static void addShortfalls(const Executor &Run, const ir::Function &Root,
                          std::vector<Shortfall> &Shortfalls) {
  if (Run.isOutOfSteps() && Root.Where)
    Shortfalls.push_back(
        {Root.Where.File->Path.str(),
         formatv("line {0}: the analysis of '{1}' ran out of steps", Root.Where.Line, Root.Name)});
  SmallPtrSet<const ir::SourceFile *, 4> Files;
  for (const Executor::UnfollowedCall &Call : Run.unfollowedCalls()) {
    Site Written = Call.Where.inUserCode();
    if (!Written || !Files.insert(Written.Step->Where.File).second)
      continue;
    bool IsTooDeep = Call.Cause == Executor::UnfollowedCall::TooDeep;
    Shortfalls.push_back(
        {Written.Step->Where.File->Path.str(),
         formatv("line {0}: the call of '{1}' was not followed from '{2}', {3}",
                 Written.Step->Where.Line, Call.Callee->Code.Name, Root.Name,
                 IsTooDeep ? "as calls nest too deep" : "which took too many steps")});
  }
}

/// Each once, though a header may put it in many modules.
static std::vector<const Routine *>
findUnlaunchedKernels(const LinkedProgram &Program,
                      const SmallPtrSetImpl<const ir::Function *> &Launched) {
  std::set<std::tuple<StringRef, uint32_t, StringRef>> Seen;
  auto IsNew = [&](const ir::Function &Code) {
    return Code.Where && Seen.emplace(Code.Where.File->Path, Code.Where.Line, Code.Name).second;
  };
  for (const ir::Function *Code : Launched)
    IsNew(*Code);
  std::vector<const Routine *> Kernels;
  for (const Unit &Home : Program.units())
    for (const Routine &Function : Home.Routines)
      if (Function.Code.Target == ir::Function::Kernel && Function.Code.isDefined() &&
          Function.isUsers() && IsNew(Function.Code))
        Kernels.push_back(&Function);
  return Kernels;
}

LintResult runChecks(ArrayRef<CheckInfo> Catalogue, ArrayRef<const ir::Module *> Modules,
                     const api::Table &Api, DeviceCode &Code, const LintOptions &Options) {
  EnabledChecks Checks = enabledChecks(Catalogue, Options);
  LinkedProgram Program(Modules, Api);
  SharedContext Shared{Program, Code, {}, Options.PageableMemoryAccess, KernelScrutiny::None};
  for (const std::unique_ptr<Check> &Enabled : make_second_range(Checks))
    Shared.Scrutiny = std::max(Shared.Scrutiny, Enabled->needs());
  LintResult Result;
  Collector Findings;
  CallTally Tally;
  std::mutex Lock;

  forEachIndex(Program.units().size(), Options.Threads, [&](size_t Index) {
    Dispatcher Events(Program, Checks, Options);
    Events.scan(Program, Program.units()[Index]);
    std::scoped_lock Guard(Lock);
    Findings.add(std::move(Events.Drafts));
    Tally.add(Events.Tally);
  });

  Dispatcher WholeProgram(Program, Checks, Options);
  WholeProgram.reportHolderLeaks();
  Findings.add(std::move(WholeProgram.Drafts));

  auto IsSupporting = [&](const Routine *Function) { return isSupporting(*Function, Options); };
  Roots Starts(Program, IsSupporting);
  Coverage Covered;
  SmallPtrSet<const ir::Function *, 16> Launched;
  // A round sees the coverage of earlier rounds alone, so the order of its runs does not matter.
  auto RunRound = [&](ArrayRef<const Routine *> Round, bool IsRecheck) {
    Coverage RoundCoverage;
    forEachIndex(Round.size(), Options.Threads, [&](size_t Index) {
      const Routine &Root = *Round[Index];
      Dispatcher Events(Program, Checks, Options);
      Executor Run(Shared, Root, Events, IsRecheck ? &Covered : nullptr);
      if (!IsRecheck || !Starts.wasRoot(Root))
        Run.run();
      if (IsRecheck)
        Run.runSideEntries();
      Events.finish(Run);
      std::scoped_lock Guard(Lock);
      Findings.add(std::move(Events.Drafts));
      Tally.add(Events.Tally);
      Launched.insert_range(Events.Launched);
      Result.Steps += Run.steps();
      RoundCoverage.add(Run.coverage());
      addShortfalls(Run, Root.Code, Result.Shortfalls);
    });
    Covered.add(RoundCoverage);
  };
  for (std::vector<const Routine *> Round; !(Round = Starts.nextRound(Covered)).empty();)
    RunRound(Round, /*IsRecheck=*/false);
  RunRound(Starts.unfinished(Covered), /*IsRecheck=*/true);
  Result.Checked = Tally.byFile();

  std::vector<const Routine *> Unlaunched = findUnlaunchedKernels(Program, Launched);
  erase_if(Unlaunched, IsSupporting);
  if (Shared.Scrutiny == KernelScrutiny::None)
    Unlaunched.clear();
  forEachIndex(Unlaunched.size(), Options.Threads, [&](size_t Index) {
    Dispatcher Events(Program, Checks, Options);
    Events.checkAlone(*Unlaunched[Index]);
    std::scoped_lock Guard(Lock);
    Findings.add(std::move(Events.Drafts));
  });

  sort(Result.Shortfalls, [](const Shortfall &A, const Shortfall &B) {
    return std::tie(A.File, A.Reason) < std::tie(B.File, B.Reason);
  });

  std::map<const Routine *, std::deque<Draft>> RunsAlone;
  auto RunAlone = [&](const Routine &Wrapper) -> const std::deque<Draft> & {
    auto [It, IsNew] = RunsAlone.try_emplace(&Wrapper);
    if (IsNew) {
      Dispatcher Events(Program, Checks, Options);
      Executor Run(Shared, Wrapper, Events);
      Run.run();
      Events.finish(Run);
      Result.Steps += Run.steps();
      It->second = std::move(Events.Drafts);
    }
    return It->second;
  };
  forEachIndex(1, 1, [&](size_t) { Result.Findings = Findings.take(RunAlone); });
  return Result;
}

} // namespace cudalint::lint
