// Keeps the limits that a program sets for its kernels, and finds those that hold for a launch.
#include "analysis/Limits.h"
#include "analysis/dataflow/OptIns.h"
#include "analysis/dataflow/Recovery.h"
#include "analysis/exec/Evaluator.h"
#include "analysis/exec/Launches.h"
#include "analysis/queries/LaunchShape.h"

using namespace llvm;

namespace cudalint::analysis {

static StringRef symbolOf(const Routine *Kernel) { return Kernel ? Kernel->Code.Symbol : ""; }

void allowSharedMemory(Context &Run, State &Current, Site Where, Term Handle, Term Bytes,
                       bool IsForCurrentDevice) {
  Current.optIn(symbolOf(kernelAt(Run.Mem, Current, Handle)), IsForCurrentDevice ? Handle : Term(),
                Bytes, Bytes ? Current.Constraints.range(Bytes).High : Interval::Infinity, Where);
  Current.HasTriedOptIn |= recoversFromFailure(Run.Shared.Program, Where);
}

/// A framework that calls an entry point knows nothing of its kernels, so only the program's own
/// code can have opted in.
static bool isBeyondDefaultInExtension(const Context &Run, const State &Current,
                                       const Launch &Config) {
  Term Bytes = Config.SharedBytes.Actual.Number;
  return Run.IsFromEntryPoint && Config.Summary && Bytes &&
         Current.Constraints.range(Bytes).Low + Config.Summary->StaticSharedBytes >
             DefaultSharedBytes &&
         isNeverOptedIn(*Config.Kernel, Run.Shared.Program);
}

static void findSharedLimit(Context &Run, const State &Current, Term Handle, Launch &Config) {
  const SharedOptIn *Greatest = nullptr;
  for (const SharedOptIn &OptIn : Current.OptIns) {
    // A new thread may have another current device.
    if (Handle && OptIn.Handle && !Run.Thread &&
        Current.Constraints.resolve(OptIn.Handle) == Current.Constraints.resolve(Handle)) {
      Config.AllowedShared = Current.Constraints.resolve(OptIn.Latest);
      Config.AllowedAt = OptIn.LatestSet;
      return;
    }
    if (OptIn.mayConcern(symbolOf(Config.Kernel)) && (!Greatest || OptIn.Most > Greatest->Most))
      Greatest = &OptIn;
  }
  if (!Greatest && isBeyondDefaultInExtension(Run, Current, Config)) {
    Config.MayHaveDefaultLimit = true;
    return;
  }
  if (!Run.SawStart || Current.MayHaveUnseenOptIn || (Greatest && Greatest->Most >= INT32_MAX))
    return;
  Config.MayHaveDefaultLimit = true;
  if (Greatest) {
    Config.AllowedShared = Run.Mem.constant(Greatest->Most);
    Config.AllowedAt = Greatest->MostSet;
  }
}

/// `cudaLaunchAttribute` and `CUlaunchAttribute` are laid out and numbered alike.
static void readClusterAttribute(Memory &Mem, State &Current, const LaunchRequest &Request,
                                 Launch &Config) {
  constexpr Int AttributeBytes = 72, ValueOffset = 8, ClusterDimension = 4;
  Pointer List = Request.Attributes ? Mem.locate(Current, Request.Attributes) : Pointer();
  if (!List.Target || !Request.AttributeCount)
    return;
  auto Read = [&](Int Offset) {
    Term Number = Mem.load(Current, List + Offset, Evaluator::integerOf(4)).Number;
    return Current.Constraints.range(Number).single().value_or(0);
  };
  Int Count =
      std::min<Int>(Current.Constraints.range(Request.AttributeCount).Low, limits::ArrayElements);
  for (Int Offset = 0; Offset < Count * AttributeBytes; Offset += AttributeBytes)
    if (Read(Offset) == ClusterDimension)
      for (Int Axis = 0; Axis < 3; ++Axis)
        Config.Cluster[Axis] = static_cast<uint32_t>(Read(Offset + ValueOffset + 4 * Axis));
}

void describeLimits(Context &Run, State &Current, const LaunchRequest &Request, Launch &Config) {
  findSharedLimit(Run, Current, Request.Kernel, Config);
  const ir::Function *Kernel = Config.Kernel ? &Config.Kernel->Code : nullptr;
  // Such a launch counts clusters, and its block only holds a place.
  if (Kernel && Kernel->DeclaresBlock)
    std::ranges::fill(Config.Block, Argument());
  else if (Kernel && Kernel->ClusterShape[0])
    std::ranges::copy(Kernel->ClusterShape, Config.Cluster);
  else
    readClusterAttribute(Run.Mem, Current, Request, Config);
}

} // namespace cudalint::analysis
