// Decides whether a fault occurred at a finding's call, and whether harm came of it.

#include "confirm/inspect/Watch.h"

#include "confirm/inspect/Python.h"

#include <csignal>

using namespace llvm;

namespace cudalint::confirm {
namespace {

std::string times(uint64_t Count) { return Count == 1 ? "once" : std::to_string(Count) + " times"; }

Judgement unplaced(const std::string &Api) {
  return {Verdict::Unobservable, Api +
                                     " was called from a line that its stack does not show; build "
                                     "all the code with -g and -fno-optimize-sibling-calls"};
}

} // namespace

Watch::Watch(const report::Finding &Found, const api::Table &Table, Sources &Files)
    : Rules(kindOf(Found.Check)), Files(Files), Statement(Files.statementAround(Found.Where)),
      Route(Files.routeOf(Found)) {
  const api::Library *Owner = Found.Call ? Table.libraryOfName(Found.Call->Api) : nullptr;
  if (Owner && Owner->IsCuda)
    Own = Found.Call;
}

/// A C++ overload may stand for a function of another name.
bool Watch::isOwnApi(const Call &Made) const {
  return api::unversioned(Made.Name) == api::unversioned(Own->Api) ||
         any_of(*Made.Frames, [&](const Frame &Where) {
           return Where.Function == Own->Api && isRuntimeWrapper(Where) &&
                  StringRef(Made.Name).starts_with("cuda");
         });
}

/// Whether a stack that is not its own has lost a frame which might have made it so.
bool Watch::mayBeOwnStack(const Stack &Frames) {
  auto [Known, IsNew] = DoubtfulStacks.try_emplace(&Frames);
  if (IsNew)
    Known->second = Files.passesThrough(Frames, Route.front())
                        ? !Files.showsCallers(Frames, Route.front())
                        : !Files.showsCall(Frames, Own->Api);
  return Known->second;
}

void Watch::onCall(const LiveCall &Live, const ProcessState &Process) {
  const Call &Made = Live.Made;
  bool IsOwnStack = isOwnStack(*Made.Frames);
  if (!Own)
    HasLineRun |= IsOwnStack;
  if (!Own || !Proof.empty())
    return;
  for (std::optional<Suspect> &Earlier : Suspects)
    if (Earlier && Earlier->Process == Made.Process)
      follow(*Earlier, Live, Process);
  if (!isOwnApi(Made))
    HasLineRun |= IsOwnStack;
  else if (IsOwnStack)
    visit(Live, Process);
  else if (!HasDoubtfulUnplaced && mayBeOwnStack(*Made.Frames))
    noteUnplaced(Live, Process);
}

Observation Watch::inspect(const LiveCall &Live, const ProcessState &Process) {
  if (!Rules.Inspect)
    return hidden("{0}", Rules.Blindness);
  bool FollowsOwn =
      Previous && Previous->Process == Live.Made.Process && PreviousNumber + 1 == Process.CallCount;
  Observation Seen = Rules.Inspect(
      {Live, Own->Parameter, FollowsOwn ? &*Previous : nullptr, Process.IsForked, Files});
  if (Seen.State <= Observation::Plausible && !Own->WhyUnobservable.empty())
    return hidden("{0}, but {1}", Seen.Text, Own->WhyUnobservable);
  return Seen;
}

void Watch::noteUnplaced(const LiveCall &Live, const ProcessState &Process) {
  HasUnplaced = true;
  HasDoubtfulUnplaced =
      Live.Made.hasFailed() || inspect(Live, Process).State > Observation::Plausible;
}

void Watch::visit(const LiveCall &Live, const ProcessState &Process) {
  const Call &Made = Live.Made;
  Observation Seen = inspect(Live, Process);
  if (Rules.Trait == Kind::AboutMacros) {
    Previous = Made;
    PreviousNumber = Process.CallCount;
  }

  bool IsFaulty = Seen.State == Observation::Faulty;
  bool IsEarlierError = Process.IsPoisoned && Rules.Trait != Kind::AboutStatus;
  if (IsFaulty && !Seen.Harm.empty())
    blame(Seen, Seen.Harm);
  else if (IsFaulty && Made.hasFailed() && !IsEarlierError)
    blame(Seen, Made.outcome());
  else if (Seen.State != Observation::Right && Made.hasSucceeded())
    Suspects[IsFaulty] = {Seen, Made.Process, Live.stream(),
                          Live.queuesWork() && !Live.waitsFor(Live.stream())};

  if (IsFaulty && !Made.hasSucceeded())
    Seen.State = Observation::Hidden;
  if (!Made.hasSucceeded())
    Seen.Text += "; " + Made.outcome() +
                 (IsEarlierError                         ? " after an earlier kernel had failed"
                  : Seen.State <= Observation::Plausible ? " for another reason"
                                                         : "");
  Faults += Seen.State == Observation::Faulty;
  if (++Visits == 1 || Seen.State > Worst.State)
    Worst = std::move(Seen);
}

void Watch::follow(Suspect &Earlier, const LiveCall &Live, const ProcessState &Process) {
  const Call &Made = Live.Made;
  if (Process.IsPoisoned)
    return;
  bool TakesCulprit = Earlier.Seen.Culprit && Live.isGiven(Earlier.Seen.Culprit);
  const Status *Sticky = Made.stickyError();
  if (Sticky ? Earlier.IsInFlight : TakesCulprit && Made.hasFailed()) {
    if (Sticky && Sticky->Value == Earlier.Seen.TellingError)
      Earlier.Seen.State = Observation::Faulty;
    blame(Earlier.Seen,
          "then " + api::unversioned(Made.Name) + Files.place(*Made.Frames) + " " + Made.outcome());
  }
  if (!Made.hasSucceeded())
    return;
  if (TakesCulprit && Live.queuesWork()) {
    Earlier.IsInFlight = true;
    Earlier.Stream = Live.stream();
  }
  // A fault that was not seen is no likelier a cause than the next kernel.
  bool HasRival = Earlier.Seen.State != Observation::Faulty && !Earlier.Seen.TellingError &&
                  !TakesCulprit && Live.action(api::Verb::Launch);
  if (HasRival || Live.waitsFor(Earlier.Stream))
    Earlier.IsInFlight = false;
}

void Watch::blame(const Observation &Seen, const Twine &Harm) {
  std::string &Evidence = Seen.State == Observation::Faulty ? Proof : Consequence;
  if (Evidence.empty())
    Evidence = (Seen.Text + "; " + Harm).str();
}

void Watch::onCrash(const Crash &Crashed, const ProcessState &Process) {
  if (Rules.Trait != Kind::AboutHostAccess || !Files.passesThrough(*Crashed.Frames, Statement))
    return;
  // The host's allocator reads the header that it would have put before a block.
  constexpr uint64_t HeaderBytes = 16;
  bool IsRelease = Rules.Inspect == inspectRelease;
  const Resource *Touched = Process.Held.memoryAround(Crashed.Address);
  if (IsRelease)
    Touched = Process.Held.memoryAround(Crashed.Address + HeaderBytes);
  if (Touched && (Rules.Inspect == inspectUseAfterFree) == (Touched->Releaser != nullptr))
    blame(faulty("the host {0} {1} from {2}{3}", IsRelease ? "released" : "touched",
                 Touched->Kind->Title, Touched->Maker->Name, Files.place(*Touched->MakerFrames)),
          Crashed.text());
  else if (IsRelease && !Own && Crashed.Signal == SIGABRT)
    blame(faulty("the host's allocator refused the pointer"), Crashed.text());
}

void Watch::onMark(const Stack &Frames) { HasLineRun |= Files.passesThrough(Frames, Statement); }

void Watch::onProcessGone(const ProcessState &Process) {
  if (!Own || Rules.Trait != Kind::AboutLeaks)
    return;
  Leaked.IsDisplaced |= any_of(Process.Held.displacedMakers(),
                               [&](const Stack *Frames) { return isOwnStack(*Frames); });
  for (const Resource *Left : Process.Held.unreleased()) {
    HasDoubtfulUnplaced |= DoubtfulStacks.lookup(Left->MakerFrames);
    if (!isOwnStack(*Left->MakerFrames))
      continue;
    Leaked.IsCutShort |= !Process.HasEnded;
    Leaked.Count += Process.HasEnded;
    Leaked.Bytes += Process.HasEnded ? Left->Bytes : 0;
    Leaked.Title = Left->Kind->Title;
  }
}

Judgement Watch::judge(const Gaps &Missing) const {
  if (!Proof.empty())
    return {Verdict::Confirmed, Proof, /*HasRun=*/true};
  if (!Visits)
    return judgeAbsence(Missing);
  Judgement Result = judgeVisits();
  // Only what was seen to happen stands when part of the run is missing.
  if (!Missing.OfAllCalls.empty())
    Result = {Verdict::Unobservable, Missing.OfAllCalls};
  Result.HasRun = true;
  return Result;
}

Judgement Watch::judgeVisits() const {
  if (Leaked.Count)
    return {Verdict::Confirmed,
            formatv("{0} of the {1} that it made {2} never released ({3}{4})", Leaked.Count, Visits,
                    Leaked.Count == 1 ? "was" : "were",
                    Leaked.Bytes ? std::to_string(Leaked.Bytes) + " bytes of " : "", Leaked.Title)};
  if (Leaked.IsCutShort)
    return {Verdict::Unobservable, "the process was ended before it could release what it held"};
  if (Leaked.IsDisplaced)
    return {Verdict::Unobservable,
            "what it made was given out again, though the probe did not see it released"};
  if (Faults)
    return {Verdict::Tolerated, formatv("{0}; returned success ({1} of {2} calls had the fault)",
                                        Worst.Text, Faults, Visits)};
  if (!Consequence.empty())
    return {.Evidence = Consequence, .IsHidden = true, .HasConsequence = true};
  if (Worst.State == Observation::Hidden)
    return {.Evidence = Worst.Text, .IsHidden = true};
  if (HasDoubtfulUnplaced)
    return unplaced(Own->Api);
  return {Verdict::Refuted, "ran " + times(Visits) + ": " + Worst.Text};
}

Judgement Watch::judgeAbsence(const Gaps &Missing) const {
  if (!Own)
    return {.Evidence = Rules.Blindness.str(), .HasRun = HasLineRun, .IsHidden = true};
  if (!Missing.OfAllCalls.empty())
    return {Verdict::Unobservable, Missing.OfAllCalls};
  if (!Missing.OfRuntimeCalls.empty() && StringRef(Own->Api).starts_with("cuda"))
    return {Verdict::Unobservable, Missing.OfRuntimeCalls};
  if (Rules.Trait == Kind::AboutMacros)
    return {.Evidence = "no call of " + Own->Api +
                        " was made there: the macro removed it, or the "
                        "line did not run",
            .HasRun = HasLineRun,
            .IsHidden = true};
  if (HasUnplaced)
    return unplaced(Own->Api);
  if (HasLineRun && isPython(Route.front().File))
    return {.Evidence = "its line ran, but the library made no call of " + Own->Api + " for it",
            .HasRun = true,
            .IsHidden = true};
  if (HasLineRun)
    return {Verdict::Unobservable,
            "its line ran, but the probe saw no call of " + Own->Api +
                " there; it does not see a library that is linked statically or through dlsym"};
  return {Verdict::NotReached, "this run made no call of " + Own->Api + " there"};
}

} // namespace cudalint::confirm
