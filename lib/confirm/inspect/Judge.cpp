// Keeps the state of each process, and shows every event to every finding's watch.

#include "confirm/inspect/Judge.h"

using namespace llvm;

namespace cudalint::confirm {

Judge::Judge(const report::Report &Linted, const api::Table &Table) : Table(Table), Files(Linted) {
  for (const report::Finding &Found : Linted.Findings)
    Watches.emplace_back(Found, Table, Files);
}

void Judge::retire(const ProcessState &Process) {
  for (Watch &Next : Watches)
    Next.onProcessGone(Process);
}

void Judge::onStart(uint32_t Process, uint32_t Parent) {
  auto Forked = Processes.find(Parent);
  bool HadUsedCuda = Forked != Processes.end() && Forked->second.CallCount;
  ProcessState &State = Processes[Process];
  retire(State);
  State = {.IsForked = HadUsedCuda};
}

void Judge::onCall(const Call &Made) {
  ProcessState &Process = Processes[Made.Process];
  ++Process.CallCount;
  ++Seen.Calls;
  Seen.HasLines = Seen.HasLines || Files.hasSource(*Made.Frames);

  const api::Entry *Rules = Table.find(Made.Name, Made.Arguments.size());
  LiveCall Live(Made, Rules ? *Rules : NoEntry, Table, Process.Held);
  for (Watch &Next : Watches)
    Next.onCall(Live, Process);

  if (Made.hasSucceeded()) {
    Live.enterInto(Process.Held);
    Process.IsPoisoned &= !Live.action(api::Verb::Reset);
  }
  if (!Made.hasFailed())
    return;
  std::string Failure = api::unversioned(Made.Name).str() + " " + Made.outcome();
  Process.IsPoisoned |= Made.stickyError() != nullptr;
  if (Seen.Disaster.empty() && (Made.Crashed || Made.stickyError()))
    Seen.Disaster = Failure;
  Seen.Failures.insert(std::move(Failure));
}

void Judge::onCrash(const Crash &Crashed) {
  for (Watch &Next : Watches)
    Next.onCrash(Crashed, Processes[Crashed.Process]);
  if (Seen.Disaster.empty())
    Seen.Disaster = "it " + Crashed.text();
}

void Judge::onMark(const Stack &Frames) {
  for (Watch &Next : Watches)
    Next.onMark(Frames);
}

void Judge::onRuntimeHidden(StringRef Reason) {
  Missing.OfRuntimeCalls = ("the runtime's calls were not seen: " + Reason).str();
}

Outcome Judge::finish() {
  if (Processes.empty())
    Missing.OfAllCalls = "the probe was never loaded: the program is static, is set-user-ID, or "
                         "was started with another environment";
  for (const ProcessState &Process : make_second_range(Processes))
    retire(Process);
  Processes.clear();
  for (const Watch &Next : Watches)
    Seen.Judgements.push_back(Next.judge(Missing));
  return std::move(Seen);
}

} // namespace cudalint::confirm
