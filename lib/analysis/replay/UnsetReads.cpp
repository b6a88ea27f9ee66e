#include "analysis/replay/UnsetReads.h"

#include "analysis/kernel/LoadUse.h"
#include "analysis/launch/LaunchChecker.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

/// Whether an equation with an open input picks the threads that make the access.
static bool hasOpenThreads(BlockValues &Block, const KernelAccess &Access) {
  bool IsOpen = false;
  forEachCondition(Access.When, nullptr, [&](const Guard &Clause) {
    bool IsEquation = Clause.Condition.atom() && Clause.Condition.atom()->Kind == Atom::IsZero;
    IsOpen |= IsEquation && mentions(Clause.Condition, ir::Coordinate::ThreadIdx) &&
              Block.mentionsOpenInput(Clause.Condition);
  });
  return IsOpen;
}

void UnsetReadFinder::beginBlock(BlockValues &Block) {
  Contents.clear();
  // Code that is not read can name a shared variable without being given it.
  for (const Regions::Region &Region : Memory.All)
    Contents.push_back({.MayBeAll = !Region.IsShared || Region.IsLost || Kernel.MayOrderBlocks});
  // In `if (lane == width - 1) sums[group] = sum`, the replay's width may pick no thread.
  for (const KernelAccess &Access : Kernel.Accesses)
    if (std::optional<Regions::Placement> Place = Memory.find(*Access.Target);
        Place && Access.Writes && hasOpenThreads(Block, Access))
      Contents[Place->Index].MayBeAll = true;
}

void UnsetReadFinder::onCut(const KernelLoop &, ArrayRef<KernelEvent> Body) {
  for (const KernelEvent &Event : Body)
    if (Event.Kind == KernelEvent::OfAccess && Kernel.Accesses[Event.Index].Writes)
      if (std::optional<Regions::Placement> Place =
              Memory.find(*Kernel.Accesses[Event.Index].Target))
        Contents[Place->Index].MayBeAll = true;
}

void UnsetReadFinder::onAccess(BlockValues &Block, const KernelAccess &Access,
                               const PerThread<Arrival> &Threads) {
  std::optional<Regions::Placement> Place = Memory.find(*Access.Target);
  if (!Place || Contents[Place->Index].MayBeAll || !Found.empty())
    return;
  Written &Known = Contents[Place->Index];
  Numbers Offsets = Block.numbers(Access.Offset);
  if (!Access.Reads) {
    // With another value of an open input, the write might go elsewhere.
    Known.MayBeAll = Block.mentionsOpenInput(Access.Offset);
    for (size_t Thread = 0; Thread < Block.threadCount(); ++Thread)
      if (Threads[Thread] != Arrival::No) {
        Known.MayBeAll |= Offsets[Thread] == NotKnown;
        Known.Cells.insert_range(Memory.cellsOf(*Place, Offsets[Thread], Access.Bytes));
      }
    return;
  }
  // Spare threads often compute with what nobody set, and their results are dropped. The first
  // thread's are kept.
  bool IsUntouched = Known.Cells.empty();
  // A halo or a spare slot is often only moved, along with what is set.
  if (!IsUntouched && useOf(Access) != LoadUse::Computed)
    return;
  size_t Readers = IsUntouched ? Block.threadCount() : !Block.mentionsOpenInput(Access.Offset);
  for (size_t Thread = 0; Thread < Readers; ++Thread) {
    auto Cells = Memory.cellsOf(*Place, Offsets[Thread], Access.Bytes);
    if (Threads[Thread] != Arrival::Yes || Cells.empty() ||
        any_of(Cells, [&](int64_t Cell) { return Known.Cells.contains(Cell); }) ||
        !Block.keepsToWidths(Thread, Access))
      continue;
    return Found.push_back({.Kind = KernelFault::UnsetShared,
                            .Where = Access.Where,
                            .Access = &Access,
                            .Thread = Block.position(Thread),
                            .Number = Offsets[Thread],
                            .IsSure = IsUntouched});
  }
}

} // namespace cudalint::analysis
