// Whether the driver is initialised, and which context is current.
#pragma once

#include "analysis/domains/Domain.h"
#include "ir/Module.h"

namespace cudalint::analysis {

enum class Presence : uint8_t { Unknown, Absent, Present };

struct DriverState {
  Presence Driver = Presence::Unknown;
  Presence Context = Presence::Unknown;
  /// Changes whenever another context may have become current. None if paths disagree.
  uint32_t ContextId = 0;
  /// The current context is the only one on the thread's stack.
  bool HasOneContext = false;

  void join(const DriverState &Other, Choose) { weaken(Other); }
  bool widen(const DriverState &Other, Path) { return weaken(Other); }
  /// `ContextId` stays: a library is taken to restore the context that it found.
  void forget() {
    Driver = Context = Presence::Unknown;
    HasOneContext = false;
  }
  bool operator==(const DriverState &) const = default;

private:
  bool weaken(const DriverState &Other) {
    bool Changed = weakenTo(Driver, Other.Driver, Presence::Unknown);
    Changed |= weakenTo(Context, Other.Context, Presence::Unknown);
    Changed |= weakenTo(HasOneContext, Other.HasOneContext, false);
    Changed |= weakenTo(ContextId, Other.ContextId, ir::None);
    return Changed;
  }
};

} // namespace cudalint::analysis
