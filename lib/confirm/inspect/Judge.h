// Gives findings their verdicts from a log, as it is written.
#pragma once

#include "confirm/inspect/Watch.h"
#include "confirm/log/Log.h"

#include <set>

namespace cudalint::confirm {

/// What a run showed.
struct Outcome {
  /// One for each finding, in their order.
  std::vector<Judgement> Judgements;
  Exit Ending;
  uint64_t Calls = 0;
  /// Whether any call had a frame in a source file that is here.
  bool HasLines = false;
  /// Each function that failed and how, as "cudaFree returned cudaErrorInvalidValue".
  std::set<std::string> Failures;
  /// The first crash or sticky error; empty if there was none.
  std::string Disaster;
};

class Judge final : LogListener {
public:
  /// Both must outlive it.
  Judge(const report::Report &Linted, const api::Table &Table);

  llvm::Error read(llvm::StringRef Record) { return Reader.read(Record); }
  Outcome finish();

private:
  void onStart(uint32_t Process, uint32_t Parent) override;
  void onCall(const Call &Made) override;
  void onCrash(const Crash &Crashed) override;
  void onMark(const Stack &Frames) override;
  void onEnd(uint32_t Process) override { Processes[Process].HasEnded = true; }
  void onRuntimeHidden(llvm::StringRef Reason) override;
  void onCut() override { Missing.OfAllCalls = "the log was cut at its size limit"; }
  void onExit(Exit Ending) override { Seen.Ending = Ending; }

  void retire(const ProcessState &Process);

  const api::Table &Table;
  /// Stands for the entry of a call that the table lacks.
  const api::Entry NoEntry;
  LogReader Reader{*this};
  Sources Files;
  std::vector<Watch> Watches;
  std::map<uint32_t, ProcessState> Processes;
  Gaps Missing;
  Outcome Seen;
};

} // namespace cudalint::confirm
