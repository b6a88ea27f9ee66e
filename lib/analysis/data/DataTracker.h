// Follows the data in buffers, as calls, launches and the host read and write them.
#pragma once

#include "analysis/data/DataLog.h"
#include "analysis/state/CaseSplitter.h"
#include "analysis/state/Memory.h"

namespace cudalint::analysis {

/// What one operation may do with one piece of memory.
struct DataAccess {
  enum Readings : uint8_t {
    NoRead,
    /// The bytes only go elsewhere, as they are.
    Moves,
    Uses,
  };
  enum Writings : uint8_t { NoWrite, Computes, Fills, Copies, Destroys };

  /// It has a target.
  Pointer Location;
  /// From its first byte to its last; null if that is not known.
  Term Bytes;
  /// There is no gap in those.
  bool IsDense = false;
  Readings Reading = NoRead;
  Writings Writing = NoWrite;

  const Object &target() const { return *Location.Target; }
};

/// A view of a state's `Written` facts.
class DataTracker {
public:
  /// `IsMuted` says that the run is in code which an earlier one has checked.
  DataTracker(Memory &Mem, State &Current, DataLog &Log, bool IsMuted)
      : Mem(Mem), Current(Current), Log(Log), IsMuted(IsMuted) {}

  // DataTracker.cpp

  /// Begins to track new memory, if its family starts with no data.
  void start(const Object &Fresh);
  /// Null if its data is not tracked.
  const Written *tracked(const Object &Buffer) const;
  /// Gives up on a buffer that may from now on be read and written out of our sight.
  void giveUp(const Object &Buffer);
  void giveUp(llvm::ArrayRef<const Object *> Buffers);
  /// The tracked buffers that a value points into, or that memory leads to. `Bytes` may be null.
  llvm::SmallVector<const Object *> reachableFrom(Term Address) const;
  llvm::SmallVector<const Object *> heldIn(Pointer Start, Term Bytes) const;

  /// Applies all that one call or launch does. `HasOtherOutput` says that it also writes elsewhere.
  void apply(Site Where, llvm::ArrayRef<DataAccess> Accesses, bool HasOtherOutput = false);
  /// A graph that uses the buffer is launched.
  void launchGraph(Site Where, const Object &Buffer);
  /// Work that is queued now may be recorded in a graph, and not run.
  bool isRecording() const;
  /// Nothing can read the buffer from here on.
  void drop(const Object &Buffer);
  void endProgram();

  /// The fault that a read of the buffer may have, with its kind and what that needs; or nothing if
  /// all of the buffer may hold data.
  std::optional<DataFault> findGap(Pointer Read, const CaseSplitter &Splitter) const;
  /// Whether the write covers all that has been written to its buffer.
  bool replacesAll(const DataAccess &Write) const;
  bool holdsUnread(const Object &Buffer, Written::Kinds Kind) const;

  // HostCopies.cpp

  /// One of the host's own loads or stores. `Stored` is what a store puts there.
  void hostAccesses(Site Where, Term Address, bool Writes, Term Stored = {});
  /// Whether an upload is of the same memory as the last one to the buffer.
  bool repeatsUpload(Site Where, const Object &Buffer, Pointer From) const;

private:
  /// What the parts of one call's effect have in common.
  struct Effect {
    Site Where;
    llvm::ArrayRef<DataAccess> Accesses;
    bool HasUntrackedOutput = false;
    /// What goes with the data to all that the call writes.
    AwaitedUse *Carried = nullptr;

    /// Null unless the call is a copy.
    const DataAccess *copySource() const;
  };

  void record(const Effect &Call, const DataAccess &Access);
  void noteFlows(const Effect &Call);
  void read(Effect &Call, const DataAccess &Read);
  void write(const Effect &Call, const DataAccess &Write);
  Written::Kinds kindAfter(const Effect &Call, const DataAccess &Write) const;

  // HostCopies.cpp

  void hostReads(Site Where, const Object &Target);
  void hostWrites(const Object &Target);
  void writeOnHost(const Effect &Call, const DataAccess &Write);
  void linkCopies(const DataAccess &OnHost, const DataAccess &OnDevice);
  /// Whether host memory holds nothing, or zeros, or with `MayBeUniform` any one value.
  bool isBlank(Site Where, const Object &OnHost, bool MayBeUniform) const;
  void findStaleRead(Site Where, const Object &OnHost);

  Memory &Mem;
  State &Current;
  DataLog &Log;
  bool IsMuted;
};

/// Whether only the host's code, and copies, are taken to use the memory.
inline bool isOnHost(const Object &Target) {
  return Target.MemorySpace != api::Space::Device && Target.MemorySpace != api::Space::Managed;
}

} // namespace cudalint::analysis
