// Follows one finding through a run, in constant space.
#pragma once

#include "confirm/inspect/Inspect.h"
#include "confirm/inspect/Verdict.h"

#include "llvm/ADT/DenseMap.h"

namespace cudalint::confirm {

/// What is known of a process as a call of it ends.
struct ProcessState {
  Ledger Resources;
  uint64_t CallCount = 0;
  /// Whether it is a fork of a process that had used CUDA.
  bool IsForked = false;
  /// Whether a sticky error has been reported, after which any call may fail.
  bool HasStickyError = false;
  bool HasEnded = false;
};

/// Why calls may be missing from the whole log.
struct LogGaps {
  std::string AllCallsReason;
  std::string RuntimeCallsReason;
};

/// Collects the evidence for and against one finding. A finding is confirmed only if its fault is
/// seen and causes harm, which may show much later:
///
///   cublasSscal(h, n, &a, hostPtr, 1); // Faulty, but returns success: kept as a Suspect.
///   cudaDeviceSynchronize();           // Reports an illegal address: the finding is confirmed.
class FindingMonitor {
public:
  FindingMonitor(const report::Finding &Finding, const api::Table &Table, Sources &Files);

  void onCall(const LiveCall &Live, const ProcessState &Process);
  void onCrash(const Crash &CrashInfo, const ProcessState &Process);
  void onMark(const Stack &Frames);
  void onProcessGone(const ProcessState &Process);

  Evaluation evaluate(const LogGaps &Gaps) const;

private:
  /// A call that succeeded but was, or may have been, faulty. A later failure may be due to it.
  struct LeakCandidate {
    Observation Obs;
    uint32_t Process = 0;
    Number Stream;
    bool IsInFlight = false;
  };

  bool isTargetApi(const Call &Event) const;
  bool isTargetStack(const Stack &Frames) { return Files.passesThroughAll(Frames, Route); }
  bool mayBeTargetStack(const Stack &Frames);
  Observation inspect(const LiveCall &Live, const ProcessState &Process);
  void noteUnplaced(const LiveCall &Live, const ProcessState &Process);
  void onTargetCall(const LiveCall &Live, const ProcessState &Process);
  void updateSuspect(LeakCandidate &Candidate, const LiveCall &Live, const ProcessState &Process);
  void recordHarm(const Observation &Obs, const llvm::Twine &Harm);
  Evaluation evaluateCalls() const;
  Evaluation evaluateWithoutCalls(const LogGaps &Gaps) const;

  const CheckInspector &Inspector;
  Sources &Files;
  Site Statement;
  /// The call to inspect, unless the finding has none that the probe records.
  std::optional<report::FaultyCall> Target;
  /// As `Sources::routeOf` gives it, so the lines of the call come first.
  std::vector<Site> Route;
  /// Caches `mayBeTargetStack`.
  llvm::DenseMap<const Stack *, bool> DoubtfulStacks;

  uint64_t CallCount = 0;
  uint64_t FaultCount = 0;
  /// Whether its function was called from a place that the stack does not show.
  bool HasUnplaced = false;
  /// Whether such a call may have been the faulty one, so that correct calls refute nothing.
  bool HasDoubtfulUnplaced = false;
  /// Whether its lines ran, by a mark or by another call.
  bool HasLineRun = false;
  /// The first observation of the highest priority, with the call's outcome.
  Observation Worst;
  /// The evidence that confirms the finding.
  std::string Proof;
  /// The harm that followed a call whose fault was not seen.
  std::string Consequence;
  /// [1] is the last faulty call, and [0] the last call that may have been faulty.
  std::optional<LeakCandidate> LeakCandidates[2];
  std::optional<Call> Previous;
  uint64_t PreviousNumber = 0;

  struct {
    uint64_t Count = 0, Bytes = 0;
    bool IsCutShort = false, IsDisplaced = false;
    std::string Title;
  } Leaks;
};

} // namespace cudalint::confirm
