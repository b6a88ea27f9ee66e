// A fault that shows when a kernel is held against one launch, with its witness.
#pragma once

#include "analysis/solver/Formula.h"
#include "analysis/state/Object.h"

#include <array>

namespace cudalint::analysis {

using Triple = std::array<Int, 3>;

struct KernelFault {
  enum Kinds : uint8_t {
    /// Element `Index` of a buffer that has `Extent`.
    OutOfBounds,
    /// The buffer's size is not known, but the guard admits an index equal to `Bound`.
    GuardAdmitsEnd,
    /// The buffer's size is not known, but the grid is rounded up and nothing tests the index.
    Unguarded,

    /// The access is `Index` bytes into its buffer, and needs a multiple of `Extent`.
    Misaligned,

    /// An index is `Index`, which `Narrow` cannot hold. The other two kinds say why it was meant
    /// to.
    Overflow,
    LateWidening,
    Narrowing,
    /// An index of type `Narrow` is a sum or a product of loaded values of type `size_t`.
    NarrowedData,

    /// The witness touches element `Index`, and so does the other witness at `OtherPlace`.
    Race,
    /// The witness waits at a barrier, and the other witness goes on without it, to `OtherPlace` if
    /// that is another barrier.
    SkippedBarrier,
    /// The witness makes a warp's call, whose mask `Extent` leaves it out.
    LaneNotInMask,
    /// The witness reads element `Index` of shared memory, which nothing has written.
    UnsetShared,

    /// No thread has the index `Index`, which the guard admits: it is below `Bound`, which is
    /// `Extent`. The kind says which threads are missing.
    ShortGrid,
    NarrowBlock,
    WideStride,
    /// No thread does the elements from `Index` to `Extent`, which do not fill its share.
    DroppedTail,
    /// Both witnesses have the index `Index`.
    RepeatedIndex,
    /// The kernel never reads `blockIdx`.
    RepeatedBlocks,
    /// A thread returns with passes of its grid-stride loop left.
    EarlyReturn,
    /// A halving loop leaves out element `Index`, the last of `Extent`.
    OddHalving,
    /// `& (blockDim - 1)` stands for a remainder by `Extent`.
    MaskOfOddBlock,
  };
  struct Place {
    const ir::Instruction *Step = nullptr;
    const Routine *In = nullptr;
  };
  struct Position {
    Triple Block = {}, Thread = {};
  };

  Kinds Kind = OutOfBounds;
  /// It happens with the program's own constants, or for all large inputs.
  bool IsCertain = false;
  /// In device code, and then each call that leads there.
  llvm::SmallVector<Place, 2> Where;

  /// Of a race or a skipped barrier.
  Place OtherPlace = {};
  /// The least group that has both witnesses.
  enum Groups : uint8_t { InWarp, InBlock, InGrid } Group = InBlock;
  bool OtherWrites = false, IsVolatile = false;
  /// One statement of each thread reads the element and writes it back.
  bool IsUpdate = false;
  /// The other access names an `extern __shared__` array of its own, which begins at the same byte.
  std::string Overlaid;

  bool Writes = false;
  /// The host's memory, if the buffer is known to be that. Else it goes by the kernel's name for
  /// it.
  const Object *Target = nullptr;
  std::string BufferName;
  ir::Location Declared;
  bool IsDynamicShared = false, IsScalar = false;
  /// What `Index` and `Extent` count; null for bytes.
  const ir::Type *Element = nullptr;
  const ir::Type *Narrow = nullptr;
  Int Index = 0, Extent = 0;
  unsigned Axis = 0;

  /// The branch of the guard in question, or null.
  const ir::Instruction *Test = nullptr;
  /// The kernel's name for the input that bounds the index or should, and its parameter.
  std::string Bound;
  unsigned BoundParameter = ir::None;
  /// The variable that holds the thread's index, if a test of it against `Bound` mends the fault.
  uint32_t IndexLocal = ir::None;
  /// Whether `Bound` divided by the block, rounded up, is the grid that mends it.
  bool NeedsRoundedGrid = false;

  Position Witness, OtherWitness;
  /// 0 on an axis whose size is not known.
  Triple GridShape = {}, BlockShape = {};
  /// The kernel's inputs that it depends on and that the host leaves open, with their values.
  std::vector<std::pair<std::string, Int>> Arguments;
  /// The host's other symbols that it depends on, their values, and which case of merged values
  /// this is.
  llvm::SmallVector<Term, 2> Sizes;
  Assignment Values;
  Term Case;

  bool isOfBounds() const { return Kind <= Unguarded; }
  bool isOfAlignment() const { return Kind == Misaligned; }
  bool isOfOverflow() const { return Kind >= Overflow && Kind <= NarrowedData; }
  bool isOfRace() const { return Kind == Race; }
  bool isOfBarrier() const { return Kind == SkippedBarrier || Kind == LaneNotInMask; }
  bool isOfUnsetMemory() const { return Kind == UnsetShared; }
  bool isOfCoverage() const { return Kind >= ShortGrid; }
};

struct LaunchVerdict {
  std::vector<KernelFault> Faults;
  /// The whole kernel was read, and no question about it was too much for the solver.
  bool IsChecked = false;
  /// CUDA would not run the kernel.
  bool IsRefused = false;
};

} // namespace cudalint::analysis
