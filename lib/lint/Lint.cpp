// Runs the analysis, gives its events to the checks, and collects what they find.
#include "lint/Lint.h"

#include "analysis/dataflow/CheckingMacros.h"
#include "analysis/dataflow/ErrorQueries.h"
#include "analysis/exec/Executor.h"
#include "analysis/exec/Roots.h"
#include "lint/Callers.h"
#include "lint/Check.h"
#include "lint/Collector.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/thread.h"

#include <atomic>
#include <map>

using namespace llvm;

namespace cudalint::lint {

namespace {

using EnabledChecks = std::vector<std::pair<StringRef, std::unique_ptr<Check>>>;

/// Gives the events of one run, or of one module's text, to every check.
class Dispatcher : public EventObserver {
public:
  Dispatcher(const EnabledChecks &Checks, const LintOptions &Options)
      : Checks(Checks), Options(Options) {}

  void onOperation(const Operation &Seen) override {
    Site Written = Seen.At.inUserCode();
    if (Written) {
      Reporter::Event About{
          Written, Seen.At, Written.At, Seen.Library ? Seen.Api : "", Written.In->Running, &Seen};
      size_t Earlier = Drafts.size();
      tell(About, &Check::onOperation, Seen);
      for (Draft &Each : drop_begin(Drafts, Earlier))
        traceCallers(Each, About);
    }
    // A kernel that was given as a string is in no module of the program's.
    const Routine *Kernel = Seen.Launched ? Seen.Launched->Kernel : nullptr;
    if (Kernel && Kernel->Home.path().empty())
      for (const FormatCall &Each : findFormatCalls(*Kernel))
        tell({*Each.Call, {}, Each.Call, "", Kernel}, &Check::onFormat, Each);
  }

  void onLeak(const Object &Lost, Site Dropped) override {
    if (!Lost.Origin.inUserCode())
      return;
    // An empty draft keeps its place, so that a rewind can tell whether it came after the mark.
    Leaks.push_back({Drafts.size(), {Lost, Dropped}});
    Drafts.emplace_back();
  }

  size_t mark() override { return Drafts.size(); }

  void rewind(size_t Mark) override {
    Drafts.resize(Mark);
    while (!Leaks.empty() && Leaks.back().first >= Mark)
      Leaks.pop_back();
  }

  /// Whether a leak is on every path is known only when the run is over.
  void reportLeaks() {
    for (const LostResource &Leak : make_second_range(Leaks)) {
      Site Origin = Leak.Lost.Origin, Written = Origin.inUserCode();
      const Routine *Maker = Origin.In->Running->callee(*Origin.At);
      size_t Earlier = Drafts.size();
      tell({Written, Origin, Written.At, Maker ? api::unversioned(Maker->Code.Name) : "",
            Written.In->Running},
           &Check::onLeak, Leak);
      for (Draft &Each : drop_begin(Drafts, Earlier))
        traceReceivers(Each, Leak);
    }
  }

  void scan(const LinkedProgram &Program, const Unit &Home) {
    CheckingMacros Checkers(Program, Home);
    ByteCounts Counts(Home);
    for (const Routine &Each : Home.Routines)
      if (Each.Code.isDefined() && Each.Original == &Each && Each.isUsers())
        scan(Program, Each, Checkers, Counts);
    for (const ir::DiscardedCall &Each : Home.Code.DiscardedCalls) {
      const api::Entry *Entry = nullptr;
      for (size_t Count = 0; !Entry && Count < 4; ++Count)
        Entry = Program.api().find(Each.Callee, Count);
      tell({Each.Where}, &Check::onDiscardedCall, Each, Entry);
    }
  }

  std::deque<Draft> Drafts;

private:
  template <typename Handler, typename... Facts>
  void tell(const Reporter::Event &About, Handler Handle, const Facts &...Given) {
    for (const auto &[Name, Each] : Checks) {
      Reporter Report(Name, About, Options, Drafts);
      ((*Each).*Handle)(Given..., Report);
    }
  }

  void scan(const LinkedProgram &Program, const Routine &In, CheckingMacros &Checkers,
            const ByteCounts &Counts) {
    auto At = [&](const ir::Instruction &Call, StringRef Api) {
      return Reporter::Event{Call, {}, &Call, Api, &In};
    };
    for (const FormatCall &Each : findFormatCalls(In))
      tell(At(*Each.Call, ""), &Check::onFormat, Each);
    if (!In.May.UsesCuda)
      return;
    for (const StatusCall &Each : Checkers.offerWrappers(In, findStatusCalls(Program, In)))
      tell(At(*Each.Call, Each.Callee->Library ? api::unversioned(Each.Callee->Code.Name) : ""),
           &Check::onStatus, Each);
    for (const UnscaledCount &Each : Counts.findUnscaled(In))
      tell(At(*Each.Call, api::unversioned(In.callee(*Each.Call)->Code.Name)),
           &Check::onUnscaledCount, Each);
    for (const ir::Instruction *Each : findUnqueriedLaunches(In))
      tell(At(*Each, "cudaLaunchKernel"), &Check::onUnqueriedLaunch, *Each);
    In.flow().forEach([&](Point, const ir::Instruction &Step) {
      if (const Routine *Callee = In.callee(Step);
          Callee && (Callee->Library || Callee->Code.IsRemoved))
        tell(At(Step, api::unversioned(Callee->Code.Name)), &Check::onCall, Step, *Callee);
    });
  }

  const EnabledChecks &Checks;
  const LintOptions &Options;
  /// Each with its index in `Drafts`.
  std::vector<std::pair<size_t, LostResource>> Leaks;
};

} // namespace

static EnabledChecks enabledChecks(ArrayRef<CheckInfo> Catalogue, const LintOptions &Options) {
  EnabledChecks Enabled;
  for (const CheckInfo &Listed : Catalogue)
    if (is_contained(Options.Checks, Listed.Name))
      Enabled.emplace_back(Listed.Name, Listed.Make());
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
  for (llvm::thread &Each : Started)
    Each.join();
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
    if (!Written || !Files.insert(Written.At->Where.File).second)
      continue;
    bool IsTooDeep = Call.Cause == Executor::UnfollowedCall::TooDeep;
    Shortfalls.push_back(
        {Written.At->Where.File->Path.str(),
         formatv("line {0}: the call of '{1}' was not followed from '{2}', {3}",
                 Written.At->Where.Line, Call.Callee->Code.Name, Root.Name,
                 IsTooDeep ? "as calls nest too deep" : "which took too many steps")});
  }
}

LintResult runChecks(ArrayRef<CheckInfo> Catalogue, ArrayRef<const ir::Module *> Modules,
                     const api::Table &Api, DeviceCode &Code, const LintOptions &Options) {
  EnabledChecks Checks = enabledChecks(Catalogue, Options);
  LinkedProgram Program(Modules, Api);
  SharedContext Shared{Program, Code, {}, Options.PageableMemoryAccess};
  LintResult Result;
  Collector Found;
  std::mutex Lock;

  forEachIndex(Program.units().size(), Options.Threads, [&](size_t Index) {
    Dispatcher Events(Checks, Options);
    Events.scan(Program, Program.units()[Index]);
    std::scoped_lock Held(Lock);
    Found.add(std::move(Events.Drafts));
  });

  Roots Starts(Program);
  Coverage Covered;
  bool MayKeepRun = Options.EndsProcess;
  // A round sees the coverage of earlier rounds alone, so the order of its runs does not matter.
  auto RunRound = [&](ArrayRef<const Routine *> Round, bool IsRecheck) {
    Coverage RoundCoverage;
    forEachIndex(Round.size(), Options.Threads, [&](size_t Index) {
      const Routine &Root = *Round[Index];
      Dispatcher Events(Checks, Options);
      auto Run = std::make_unique<Executor>(Shared, Root, Events, IsRecheck ? &Covered : nullptr);
      if (!IsRecheck || !Starts.wasRoot(Root))
        Run->run();
      if (IsRecheck)
        Run->runSideEntries();
      Events.reportLeaks();
      std::scoped_lock Held(Lock);
      Found.add(std::move(Events.Drafts));
      Result.Steps += Run->steps();
      RoundCoverage.add(Run->coverage());
      addShortfalls(*Run, Root.Code, Result.Shortfalls);
      // The run from `main` is the longest, and taking it apart would add a tenth to it.
      if (Root.Home.Main == &Root && std::exchange(MayKeepRun, false))
        BuryPointer(std::move(Run));
    });
    Covered.add(RoundCoverage);
  };
  for (std::vector<const Routine *> Round; !(Round = Starts.nextRound(Covered)).empty();)
    RunRound(Round, /*IsRecheck=*/false);
  RunRound(Starts.unfinished(Covered), /*IsRecheck=*/true);

  sort(Result.Shortfalls, [](const Shortfall &A, const Shortfall &B) {
    return std::tie(A.File, A.Reason) < std::tie(B.File, B.Reason);
  });

  std::map<const Routine *, std::deque<Draft>> RunsAlone;
  auto RunAlone = [&](const Routine &Wrapper) -> const std::deque<Draft> & {
    auto [Known, IsNew] = RunsAlone.try_emplace(&Wrapper);
    if (IsNew) {
      Dispatcher Events(Checks, Options);
      Executor Run(Shared, Wrapper, Events);
      Run.run();
      Events.reportLeaks();
      Result.Steps += Run.steps();
      Known->second = std::move(Events.Drafts);
    }
    return Known->second;
  };
  forEachIndex(1, 1, [&](size_t) { Result.Findings = Found.take(RunAlone); });
  return Result;
}

} // namespace cudalint::lint
