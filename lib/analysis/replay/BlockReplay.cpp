#include "analysis/replay/BlockReplay.h"

#include "analysis/Limits.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

static bool isEmpty(const PerThread<Arrival> &Threads) {
  return all_of(Threads.Values, [](Arrival State) { return State == Arrival::No; });
}

namespace {

class BlockReplay {
public:
  BlockReplay(const AccessSummary &Kernel, BlockValues &Block,
              function_ref<bool(const KernelAccess &)> Matters,
              ArrayRef<ReplayObserver *> Observers)
      : Kernel(Kernel), Block(Block), Observers(Observers) {
    for (const KernelEvent &Event : Kernel.Events) {
      bool Counts = Event.Kind == KernelEvent::OfBarrier ||
                    (Event.Kind == KernelEvent::OfAccess && Matters(Kernel.Accesses[Event.Index]));
      CountedBefore.push_back(CountedBefore.back() + Counts);
    }
  }

  bool run(size_t Begin, size_t End) {
    for (size_t Next = Begin; Next < End && Steps < limits::ReplaySteps; ++Next) {
      const KernelEvent &Event = Kernel.Events[Next];
      if (Event.Kind == KernelEvent::OfLoop) {
        const KernelLoop &Loop = Kernel.Loops[Event.Index];
        if (matters(Next, Loop.End))
          runLoop(Loop, Next + 1);
        Next = Loop.End - 1;
      } else if (Event.Kind == KernelEvent::OfBarrier) {
        tell(&ReplayObserver::onBarrier, Kernel.Barriers[Event.Index]);
      } else if (matters(Next, Next + 1)) {
        tell(&ReplayObserver::onAccess, Kernel.Accesses[Event.Index]);
      }
    }
    return Steps < limits::ReplaySteps;
  }

private:
  bool matters(size_t Begin, size_t End) const { return CountedBefore[End] > CountedBefore[Begin]; }

  template <typename Handler, typename Event> void tell(Handler Handle, const Event &Reached) {
    const PerThread<Arrival> &Threads = Block.arrival(Reached.When);
    ++Steps;
    if (isEmpty(Threads))
      return;
    Steps += Block.threadCount();
    for (ReplayObserver *Observer : Observers)
      (Observer->*Handle)(Block, Reached, Threads);
  }

  /// Whether the replay's number of passes is merely one that the host's sizes or the data might
  /// give.
  bool hasOpenLength(const KernelLoop &Loop) {
    bool IsOpen = false;
    forEachCondition(Loop.Repeats, Loop.Pass, [&](const Guard &Part) {
      IsOpen |= !isExact(Part.Condition) || Block.mentionsOpenInput(Part.Condition);
    });
    return IsOpen;
  }

  void runLoop(const KernelLoop &Loop, size_t Begin) {
    // Later passes of an open loop would reach indices that the program's real sizes may not.
    int64_t Passes = hasOpenLength(Loop) ? 2 : limits::ReplayedPasses;
    PerThread<Arrival> Entering = Block.arrival(Loop.Entry);
    for (int64_t Pass = 0; !isEmpty(Entering); ++Pass) {
      if (Pass == Passes || (Pass >= 2 && Steps > limits::LeisurelySteps)) {
        for (ReplayObserver *Observer : Observers)
          Observer->onCut(Loop, ArrayRef(Kernel.Events).slice(Begin, Loop.End - Begin));
        return;
      }
      Block.beginPass(Loop, Pass, std::move(Entering));
      if (!run(Begin, Loop.End))
        return;
      Entering = Block.arrival(Loop.Repeats);
      for (ReplayObserver *Observer : Observers)
        Observer->onRepeat(Block, Entering);
    }
  }

  const AccessSummary &Kernel;
  BlockValues &Block;
  ArrayRef<ReplayObserver *> Observers;
  /// For each event, how many that matter come before it.
  std::vector<size_t> CountedBefore{0};
  size_t Steps = 0;
};

} // namespace

bool replayBlock(const AccessSummary &Kernel, const ReplayedLaunch &Launch, Triple Index,
                 function_ref<bool(const KernelAccess &)> Matters,
                 ArrayRef<ReplayObserver *> Observers) {
  BlockValues Block(Kernel, Launch, Index);
  for (ReplayObserver *Observer : Observers)
    Observer->beginBlock(Block);
  return BlockReplay(Kernel, Block, Matters, Observers).run(0, Kernel.Events.size());
}

} // namespace cudalint::analysis
