#include "analysis/replay/ImpliedBlock.h"

#include "analysis/kernel/Hardware.h"
#include "analysis/program/Layout.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

/// From an access such as `tile[threadIdx.y][threadIdx.x]`, with an index for each axis in `Used`.
static std::optional<Triple> blockOf(const KernelAccess &Access, ArrayRef<unsigned> Used) {
  bool PicksThreads = false;
  forEachCondition(Access.When, nullptr, [&](const Guard &Part) {
    Sources From = sourcesOf(Part.Condition);
    PicksThreads |= hasAny(From, Sources::Thread) && !hasAny(From, Sources::Block);
  });
  if (!Access.Target->isIn(ir::Global::Shared) || PicksThreads || Access.Offset->Constant != 0)
    return std::nullopt;
  // A loop's counter steps over all the threads of an axis, as if it were a further axis.
  constexpr unsigned OfLoop = 3;
  SmallVector<std::pair<Int, unsigned>, 3> Strides;
  for (const Monomial &Part : Access.Offset->Parts) {
    const KernelSymbol *Symbol = symbolOf(*Part.Variable);
    bool IsCounter = Symbol && Symbol->Kind == KernelSymbol::Counter;
    if (Part.Coefficient <= 0 || !Symbol ||
        (!IsCounter && Symbol->Variable != ir::Coordinate::ThreadIdx))
      return std::nullopt;
    Strides.emplace_back(Part.Coefficient, IsCounter ? OfLoop : Symbol->Index);
  }
  if (!all_of(Used, [&](unsigned Axis) { return is_contained(make_second_range(Strides), Axis); }))
    return std::nullopt;
  std::optional<std::pair<uint64_t, uint64_t>> Array = arrayAround(Access.Target->Ty, 0);
  if (!Array)
    return std::nullopt;
  sort(Strides, std::greater());
  Triple Block = {1, 1, 1};
  Int Span = Array->second;
  for (auto [Stride, Axis] : Strides) {
    // One more than an even number is padding against bank conflicts.
    Int Count = std::exchange(Span, Stride) / Stride;
    if (Axis != OfLoop)
      Block[Axis] = Count > 2 ? Count / 2 * 2 : Count;
  }
  Int Threads = Block[0] * Block[1] * Block[2];
  return Threads > 1 && Threads <= MaxThreads ? std::optional(Block) : std::nullopt;
}

std::optional<Triple> findImpliedBlock(const AccessSummary &Kernel) {
  const ir::Function &Code = Kernel.Kernel.Code;
  if (Code.RequiredBlock[0])
    return Triple{Code.RequiredBlock[0], Code.RequiredBlock[1], Code.RequiredBlock[2]};
  SmallVector<unsigned, 3> Used;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (is_contained(Kernel.Coordinates, Kernel.Symbols.threadIdx(Axis)))
      Used.push_back(Axis);
  std::optional<Triple> Least;
  // Launch bounds are only a limit, and an array may be smaller.
  if (Code.MaxThreads && Code.MaxThreads <= MaxThreads && equal(Used, std::array{0U}))
    Least = {Code.MaxThreads, 1, 1};
  for (const KernelAccess &Access : Kernel.Accesses)
    if (std::optional<Triple> Block = blockOf(Access, Used))
      for (unsigned Axis = 0; Axis < 3; ++Axis) {
        Least = Least.value_or(*Block);
        (*Least)[Axis] = std::min((*Least)[Axis], (*Block)[Axis]);
      }
  return Least;
}

} // namespace cudalint::analysis
