// What a check is. It overrides the events that concern it, and keeps no state.
#pragma once

#include "analysis/dataflow/ByteCounts.h"
#include "analysis/dataflow/Formats.h"
#include "analysis/dataflow/Statuses.h"
#include "analysis/launch/KernelScrutiny.h"
#include "lint/Reporter.h"

namespace cudalint::analysis {
struct HolderLeak;
struct KernelFault;
struct LoneSetter;
} // namespace cudalint::analysis

namespace cudalint::lint {

class Check {
public:
  virtual ~Check() = default;

  virtual analysis::KernelScrutiny needs() const { return analysis::KernelScrutiny::None; }

  // On each path that the analysis runs.
  virtual void onOperation(const Operation &, Reporter &) const {}
  virtual void onLeak(const LostResource &, Reporter &) const {}

  // Once a run is over.
  virtual void onUnfetchedResult(const DeviceResult &, Reporter &) const {}

  // Once for the whole program.
  virtual void onHolderLeak(const HolderLeak &, Reporter &) const {}
  /// For a kernel that no run has launched.
  virtual void onKernelFault(const KernelFault &, Reporter &) const {}

  // Once for each place in the user's code.
  virtual void onStatus(const StatusCall &, Reporter &) const {}
  virtual void onFormat(const FormatCall &, Reporter &) const {}
  virtual void onCall(const ir::Instruction &, const Routine & /*Callee*/, Reporter &) const {}
  virtual void onUnscaledCount(const UnscaledCount &, Reporter &) const {}
  virtual void onLoneSetter(const LoneSetter &, Reporter &) const {}
  virtual void onUnqueriedLaunch(const ir::Instruction &, Reporter &) const {}
  virtual void onRemovedUse(const ir::RemovedUse &, Reporter &) const {}
  virtual void onDiscardedCall(const ir::DiscardedCall &, const api::Entry *, Reporter &) const {}
};

} // namespace cudalint::lint
