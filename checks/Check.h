// What a check is. It overrides the events that concern it, and keeps no state.
#pragma once

#include "analysis/scan/ByteCounts.h"
#include "analysis/scan/Formats.h"
#include "analysis/scan/Statuses.h"
#include "checks/Reporter.h"

namespace cudalint::checks {

class Check {
public:
  virtual ~Check() = default;

  // On each path that the analysis runs.
  virtual void onOperation(const Operation &, Reporter &) const {}
  virtual void onLeak(const LostResource &, Reporter &) const {}

  // Once for each place in the user's code.
  virtual void onStatus(const StatusCall &, Reporter &) const {}
  virtual void onFormat(const FormatCall &, Reporter &) const {}
  virtual void onCall(const ir::Instruction &, const Routine & /*Callee*/, Reporter &) const {}
  virtual void onUnscaledCount(const UnscaledCount &, Reporter &) const {}
  virtual void onUnqueriedLaunch(const ir::Instruction &, Reporter &) const {}
  virtual void onDiscardedCall(const ir::DiscardedCall &, const api::Entry *, Reporter &) const {}
};

#define CHECK(Class, Name, IsOn, Summary) std::unique_ptr<Check> make##Class();
#include "checks/Checks.def"
#undef CHECK

/// Ends the file of the check that Checks.def lists as `Class`.
#define DEFINE_CHECK(Class)                                                                        \
  std::unique_ptr<Check> make##Class() { return std::make_unique<Class>(); }

} // namespace cudalint::checks
