// Follows one finding through a run, in constant space.
#pragma once

#include "confirm/inspect/Inspect.h"
#include "confirm/inspect/Verdict.h"

#include "llvm/ADT/DenseMap.h"

namespace cudalint::confirm {

/// What is known of a process as a call of it ends.
struct ProcessState {
  Ledger Held;
  uint64_t CallCount = 0;
  /// Whether it is a fork of a process that had used CUDA.
  bool IsForked = false;
  /// Whether a sticky error has been reported, after which any call may fail.
  bool IsPoisoned = false;
  bool HasEnded = false;
};

/// Why calls may be missing from the whole log.
struct Gaps {
  std::string OfAllCalls;
  std::string OfRuntimeCalls;
};

class Watch {
public:
  Watch(const report::Finding &Found, const api::Table &Table, Sources &Files);

  void onCall(const LiveCall &Live, const ProcessState &Process);
  void onCrash(const Crash &Crashed, const ProcessState &Process);
  void onMark(const Stack &Frames);
  void onProcessGone(const ProcessState &Process);

  Judgement judge(const Gaps &Missing) const;

private:
  /// A call that was or may have been faulty, whose harm may yet show.
  struct Suspect {
    Observation Seen;
    uint32_t Process = 0;
    Number Stream;
    bool IsInFlight = false;
  };

  bool isOwnApi(const Call &Made) const;
  bool isOwnStack(const Stack &Frames) { return Files.passesThroughAll(Frames, Route); }
  bool mayBeOwnStack(const Stack &Frames);
  Observation inspect(const LiveCall &Live, const ProcessState &Process);
  void noteUnplaced(const LiveCall &Live, const ProcessState &Process);
  void visit(const LiveCall &Live, const ProcessState &Process);
  void follow(Suspect &Earlier, const LiveCall &Live, const ProcessState &Process);
  void blame(const Observation &Seen, const llvm::Twine &Harm);
  Judgement judgeVisits() const;
  Judgement judgeAbsence(const Gaps &Missing) const;

  const Kind &Rules;
  Sources &Files;
  Site Statement;
  /// The call to inspect, unless the finding has none that the probe records.
  std::optional<report::FaultyCall> Own;
  /// As `Sources::routeOf` gives it, so the lines of the call come first.
  std::vector<Site> Route;
  /// What `mayBeOwnStack` has answered.
  llvm::DenseMap<const Stack *, bool> DoubtfulStacks;

  uint64_t Visits = 0;
  uint64_t Faults = 0;
  /// Whether its function was called from a place that the stack does not show.
  bool HasUnplaced = false;
  /// Whether such a call may have been the faulty one, so that right ones refute nothing.
  bool HasDoubtfulUnplaced = false;
  /// Whether its lines ran, by a mark or by another call.
  bool HasLineRun = false;
  /// The first of the weightiest observations, with what the call did.
  Observation Worst;
  /// The evidence that confirms it; and the harm that followed a call whose fault was not seen.
  std::string Proof, Consequence;
  /// The last faulty call, and the last that may have been.
  std::optional<Suspect> Suspects[2];
  std::optional<Call> Previous;
  uint64_t PreviousNumber = 0;

  struct {
    uint64_t Count = 0, Bytes = 0;
    bool IsCutShort = false, IsDisplaced = false;
    std::string Title;
  } Leaked;
};

} // namespace cudalint::confirm
