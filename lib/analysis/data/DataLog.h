// What one run learns of its data on any path. Whether a result is never fetched, or whether
// garbage is ever used, is known only when the run is over.
#pragma once

#include "analysis/data/DataFault.h"

#include "llvm/ADT/SetVector.h"

#include <deque>
#include <map>

namespace cudalint::analysis {

class DataLog {
public:
  /// Begins to wait for a use of what the call at `Where` writes.
  AwaitedUse *await(Site Where, bool NeedsEveryPath);
  /// What `await` has just made for this call, or null. It is handed out once.
  AwaitedUse *takeAwaited(Site Where);

  /// Stands for the program's taking from the device anything that came of the buffer. Work that is
  /// only timed yields nothing, and no data can make it wrong.
  const AwaitedUse *awaitOutput(const Object &Buffer) { return &AwaitedOutputs[&Buffer]; }
  /// Ask once the run is over.
  bool hasHappened(const AwaitedUse &Use) const;
  /// A call reads the one buffer and writes the other.
  void noteFlow(const Object &From, const Object &To) { Flows[&From].insert(&To); }
  /// The buffer's data may have gone where it is not tracked.
  void noteOutput(const Object &Buffer) { Outputs.insert(&Buffer); }

  DeviceResult &resultOf(Site Where, const Object &Buffer);
  /// These concern all the results that the buffer has had so far.
  void markUsed(const Object &Buffer);
  void markDropped(const Object &Buffer);
  /// The host changes its memory, which is then its own to use and no stale copy.
  void markReused(const Object &OnHost);
  void noteStaleRead(DeviceResult &Result, const Object &OnHost, Site Where, Path Constraints);
  /// Those that the host reads a stale copy of, and that no path fetches.
  std::vector<const DeviceResult *> unfetchedResults() const;

  void noteCopy(const Object &OnHost, const Object &Buffer) { Copies[&OnHost].insert(&Buffer); }
  /// The buffers that were copied to or from the host's memory.
  llvm::ArrayRef<const Object *> copiesOf(const Object &OnHost) const;
  /// The buffers of this size that have had a result.
  llvm::ArrayRef<const Object *> resultsOfSize(Term Bytes) const;
  /// Whether the host's loads and stores of its own memory may matter.
  bool watchesHost() const { return !Uses.empty() || !Results.empty() || !Copies.empty(); }

  void noteTimer() {
    SinceTimer.clear();
    HasTimer = true;
  }
  void noteUpload(const Object &Buffer) { SinceTimer.insert(&Buffer); }
  /// Whether a timer was read after the buffer's last upload, which may then be what is timed.
  bool mayTimeUpload(const Object &Buffer) const { return !SinceTimer.contains(&Buffer); }

  /// The buffers that are or were tracked.
  std::vector<const Object *> Buffers;
  /// A kernel or a library has computed something, so the program does more than move bytes.
  bool HasComputed = false;

private:
  using Objects = llvm::SmallSetVector<const Object *, 2>;

  bool mayReachOutput(const Object &Buffer) const;

  /// By the call, so that the passes of a loop share one.
  std::map<size_t, AwaitedUse> Uses;
  Site AwaitedAt;
  std::map<const Object *, AwaitedUse> AwaitedOutputs;
  std::deque<DeviceResult> Results;
  llvm::DenseMap<const Object *, llvm::SmallVector<DeviceResult *, 1>> ByBuffer, ByStaleMemory;
  llvm::DenseMap<const Object *, Objects> Copies, Flows;
  /// By the Id of a term.
  llvm::DenseMap<uint32_t, Objects> BySize;
  llvm::DenseSet<const Object *> SinceTimer, Outputs, Dropped;
  bool HasTimer = false;
};

} // namespace cudalint::analysis
