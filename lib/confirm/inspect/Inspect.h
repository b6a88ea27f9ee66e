// Whether one call has the kind of fault that a check reports.
#pragma once

#include "confirm/log/LiveCall.h"
#include "confirm/log/Sources.h"

#include "llvm/Support/FormatVariadic.h"

namespace cudalint::confirm {

/// One run of a finding's own call.
struct Visit {
  const LiveCall &Call;
  /// The parameter that the finding is about.
  std::optional<unsigned> Position;
  /// The process's call before this one, if that was at the same lines.
  const confirm::Call *Previous = nullptr;
  /// Whether the process is a fork of one that had used CUDA.
  bool IsForked = false;
  Sources &Files;
};

struct Observation {
  /// In rising order of what they outweigh.
  enum States : uint8_t {
    /// The condition that the finding states was seen to be false.
    Right,
    /// Right as far as the probe sees, and so in doubt once the work that it queued fails.
    Plausible,
    /// The log cannot tell.
    Hidden,
    Faulty,
  };

  States State = Right;
  /// In the call's own numbers. For Hidden, what cannot be seen.
  std::string Text;
  /// A handle or address that carries the fault on to later calls, or 0.
  uint64_t Culprit = 0;
  /// What has already come of it, if that is not the call's own failure.
  std::string Harm;
  /// A sticky error that only this kind of fault causes, or 0.
  int64_t TellingError = 0;

  /// Keeps the weightier of the two, and the words of both if both are right.
  Observation &operator|=(Observation Other);
  Observation blaming(uint64_t Value) && {
    Culprit = Value;
    return std::move(*this);
  }
};

template <typename... Values> Observation right(const char *Format, Values &&...Given) {
  return {Observation::Right, llvm::formatv(Format, Given...)};
}
template <typename... Values> Observation plausible(const char *Format, Values &&...Given) {
  return {Observation::Plausible, llvm::formatv(Format, Given...)};
}
template <typename... Values> Observation hidden(const char *Format, Values &&...Given) {
  return {Observation::Hidden, llvm::formatv(Format, Given...)};
}
template <typename... Values> Observation faulty(const char *Format, Values &&...Given) {
  return {Observation::Faulty, llvm::formatv(Format, Given...)};
}

/// How the findings of one check are judged.
struct Kind {
  enum Traits : uint8_t {
    None,
    /// It needs only the status, so it serves calls that the API table lacks. Any failure is its
    /// harm, an earlier kernel's too.
    AboutStatus,
    /// The fault is what is left when the process ends.
    AboutLeaks,
    /// The fault may be that the call is never made.
    AboutMacros,
    /// The host may crash on CUDA's memory at the finding's line.
    AboutHostAccess,
  };

  llvm::StringLiteral Check;
  /// Null where no call shows the fault.
  Observation (*Inspect)(const Visit &);
  Traits Trait = None;
  /// What the probe cannot see, if there is no call to inspect.
  llvm::StringLiteral Blindness = "the fault is in host code, which the probe does not see";
};

const Kind &kindOf(llvm::StringRef Check);

Observation inspectLeadingDimension(const Visit &Seen);
Observation inspectBufferSize(const Visit &Seen);
Observation inspectElementType(const Visit &Seen);
Observation inspectArgumentValue(const Visit &Seen);
Observation inspectPointerMode(const Visit &Seen);
Observation inspectMemorySpace(const Visit &Seen);
Observation inspectCopyDirection(const Visit &Seen);

Observation inspectRelease(const Visit &Seen);
Observation inspectUseAfterFree(const Visit &Seen);
Observation inspectUninitialized(const Visit &Seen);
Observation inspectCreation(const Visit &Seen);

Observation inspectLaunchConfig(const Visit &Seen);
Observation inspectLinkage(const Visit &Seen);
Observation inspectLookup(const Visit &Seen);
Observation inspectKernelArguments(const Visit &Seen);
Observation inspectAlignment(const Visit &Seen);

} // namespace cudalint::confirm
