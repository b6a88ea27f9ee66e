// All that is known at one point of a program, on the paths that have been merged there.
#pragma once

#include "analysis/algebra/Path.h"
#include "analysis/state/Contents.h"

namespace cudalint::analysis {

/// The device code that a module, a program or an image in memory holds.
struct DeviceImage {
  /// Null if it is not known.
  const ir::Module *Code = nullptr;
  /// For a kernel's handle.
  const Routine *Kernel = nullptr;
};

/// What may change about an object.
struct Facts {
  const Object *Of = nullptr;
  Contents Holds;
  /// The condition under which it exists and has not been released.
  Term Live;
  /// The condition under which it has been released, given that it exists.
  Term Dead;
  /// The call that released it on some path, and that call's status.
  Site Released;
  Term ReleaseStatus;
  /// There may be pointers to it that we do not know of.
  bool HasEscaped = false;
  /// Code that we do not have has seen it, and may have pinned it.
  bool IsExposed = false;
  bool IsRegistered = false;
  /// The device knows its address, so any launch may change it.
  bool IsVolatile = false;
  bool IsNonBlocking = false;
  /// Whether anything has read it, for a solver's `info`.
  bool WasRead = false;
  /// The solver that wrote its `info` here.
  Site InfoFrom;
  /// The copy from the host that filled it, if nothing has used it since.
  Site Uploaded;
  DeviceImage Image;
};

/// Something queued on a stream that the host has not waited for.
struct Work {
  uint32_t Id = 0;
  Site Queued;
  /// Memory that it uses or an event that it marks; null for a launch as such.
  const Object *Target = nullptr;
  Term Offset;
  /// Empty for a kernel that indexes the memory.
  Term Bytes;
  bool Writes = false;
  /// The condition under which it is pending.
  Term When;
  /// Waiting for any of these streams or events waits for it.
  llvm::SmallVector<Term, 2> Streams, Events;
};

/// An object that has lost a reference, which may have been its last.
struct LeakCandidate {
  const Object *Target;
  Site Dropped;
};

enum class Presence : uint8_t { Unknown, Absent, Present };

struct State {
  explicit State(Path On) : On(On) {}

  Path On;
  /// By Id, the objects that are no longer as they began.
  IntMap<Facts> Objects;
  /// Those of them that unknown code could reach.
  IntMap<const Object *> Shared;
  /// Those that have escaped and that we know something of, so that a stray store matters.
  IntMap<const Object *> Aliased;
  /// The registers that outlive their blocks.
  IntMap<Value> Registers;
  /// What the last call or load gave.
  Value Result;
  llvm::SmallVector<LeakCandidate, 2> LeakCandidates;
  llvm::SmallVector<Work, 0> Queue;

  /// The throw of the latest exception, unless paths with different ones were merged.
  Site Thrown;
  bool IsUnwinding = false;
  /// Changes whenever unknown code may have changed the globals. At 0 they have their first values.
  uint32_t Epoch = 0;
  /// Library code holds a function of the user's, and may call it at any time.
  bool HasCallbacks = false;

  Presence Driver = Presence::Unknown;
  Presence Context = Presence::Unknown;
  /// Changes whenever another context may have become current.
  uint32_t ContextId = 0;
  /// The current context is the only one on the thread's stack.
  bool HasOneContext = false;
  bool IsCapturing = false;
  bool TrustsPageable = false;
  /// The pointer mode that a handle of unknown origin was last found to have.
  Term AskedMode;
  /// The latest CUDA call, if it released something, and what it was given.
  Site LastRelease;
  Term LastReleased;
  /// The last reading of a host timer.
  Site Clock;
  /// A `fork` after CUDA was used, and its result.
  Site Forked;
  Term ForkResult;
  /// The steps taken since a call was found to have failed.
  uint32_t StepsSinceFailure = 0;
  /// Whether the program has since stored, released or returned something.
  bool HasReacted = false;

  bool hasFailed() const { return On.failures() > 0; }
};

} // namespace cudalint::analysis
