#include "analysis/exec/LaunchData.h"

#include "analysis/data/LaunchBuffers.h"
#include "analysis/kernel/LoadUse.h"
#include "analysis/launch/LaunchChecker.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

/// The tracked buffers that a kernel can get at through its arguments.
static SmallVector<const Object *>
buffersGiven(const DataTracker &Data, const LaunchRequest &Request, ArrayRef<Value> Arguments) {
  SmallVector<const Object *> Buffers;
  for (const Value &Given : concat<const Value>(Arguments, Request.Direct))
    append_range(Buffers, Data.reachableFrom(Given.Number));
  for (const Argument *Given : Request.References)
    append_range(Buffers, Data.reachableFrom(Given->Actual.Number));
  bool IsListRead = !Arguments.empty() &&
                    all_of(Arguments, [](const Value &Given) { return bool(Given.Number); });
  if (!IsListRead)
    for (Term List : {Request.List, Request.Kernel})
      append_range(Buffers, Data.reachableFrom(List));
  return Buffers;
}

static bool onlyMoves(const LaunchBuffer &Given) {
  return all_of(Given.Accesses, [](const KernelAccess *Access) {
    return !Access->Reads || useOf(*Access) == LoadUse::Moved;
  });
}

void findDataFaults(Context &Run, State &Current, const LaunchRequest &Request,
                    ArrayRef<Value> Arguments, Operation &Op) {
  DataTracker Data = Run.data(Current);
  if (Current.hasFailed() || !Op.Launched->Disagreements.empty() ||
      buffersGiven(Data, Request, Arguments).empty())
    return;
  std::shared_ptr<const AccessSummary> Kernel = Run.Shared.Kernels.accessesOf(*Op.Launched->Kernel);
  LaunchBuffers Given(Run.Mem, Current, *Kernel, Arguments);
  LaunchScene Scene{Run.Mem, Current, Run.Splitter, *Op.Launched, Given};
  auto Add = [&](DataFault Fault, const LaunchBuffer &Culprit, const KernelAccess &Access) {
    bool IsWrittenOut = Request.Form == LaunchRequest::Written &&
                        Kernel->Kernel.Code.Params[Culprit.Parameter].Ty->isScalar();
    Fault.Source = IsWrittenOut ? &Op.Arguments[Culprit.Parameter] : nullptr;
    Fault.Access = placeToShow(Access.Where).Step;
    Run.addDataFault(Current, Op, Fault);
  };

  const auto *Blank = find_if(Given.Buffers, [&](const LaunchBuffer &Input) {
    return Input.isRead() && !Input.isWritten() && !Input.IsLost &&
           Data.holdsUnread(*Input.Location.Target, Written::Filled);
  });
  for (const LaunchBuffer &Each : Given.Buffers) {
    const Object &Target = *Each.Location.Target;
    std::optional<DataFault> Gap = Data.findGap(Each.Location, Run.Splitter);
    if (std::optional<KernelRead> Read = Gap ? findReadOfGap(Scene, Each, *Gap) : std::nullopt) {
      LoadUse Use = useOf(*Read->Access);
      Gap->IsCertain &= Read->IsCertain && Use != LoadUse::Doubtful;
      Gap->Accumulates = Read->Accumulates;
      if (Use != LoadUse::Computed || Gap->Kind == DataFault::Destroyed)
        Gap->Awaits = Run.Data.await(Op.Where, /*NeedsEveryPath=*/false);
      Add(*Gap, Each, *Read->Access);
    }
    if (Blank == Given.Buffers.end() || !Data.holdsUnread(Target, Written::FromHost))
      continue;
    Written Upload = *Data.tracked(Target);
    if (const KernelAccess *Write = findOverwrite(Scene, Each, Upload))
      Add({.Kind = DataFault::LostUpload,
           .Buffer = &Target,
           .Earlier = Upload.WrittenAt,
           .BlankInput = Blank->Location.Target},
          Each, *Write);
  }
}

void applyLaunchData(Context &Run, State &Current, const LaunchRequest &Request,
                     const Routine *Kernel, ArrayRef<Value> Arguments) {
  DataTracker Data = Run.data(Current);
  Run.Data.HasComputed = true;
  SmallVector<const Object *> Unexplained =
      buffersGiven(Data, Request, Kernel ? Arguments : ArrayRef<Value>());
  if (!Kernel || Unexplained.empty())
    return Data.giveUp(Unexplained);

  std::shared_ptr<const AccessSummary> Summary = Run.Shared.Kernels.accessesOf(*Kernel);
  LaunchBuffers Given(Run.Mem, Current, *Summary, Arguments);
  SmallVector<DataAccess> Accesses;
  for (const LaunchBuffer &Each : Given.Buffers) {
    if (!Each.IsLost)
      erase(Unexplained, Each.Location.Target);
    DataAccess Access{Each.Location};
    if ((Each.isRead() || Each.IsLost) && !isOnHost(Access.target()))
      Access.Reading = !Each.IsLost && onlyMoves(Each) ? DataAccess::Moves : DataAccess::Uses;
    Access.Writing = Each.isWritten() || Each.IsLost ? DataAccess::Computes : DataAccess::NoWrite;
    Accesses.push_back(Access);
  }
  // A pointer that the kernel loads from a buffer may lead to one that it was given too.
  for (const LaunchBuffer &Each : Given.Buffers)
    append_range(Unexplained, Data.heldIn({Each.Location.Target, Run.Mem.constant(0)}, {}));
  Data.apply(Request.Where, Accesses, Given.HasOtherOutput || !Unexplained.empty());
  Data.giveUp(Unexplained);
}

} // namespace cudalint::analysis
