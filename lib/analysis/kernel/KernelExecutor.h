// Runs a kernel for any one of its threads, and fills in its summary.
#pragma once

#include "analysis/algebra/IntMap.h"
#include "analysis/kernel/AccessSummary.h"

#include <map>

namespace cudalint::analysis {

/// A scalar in device code.
struct Datum {
  /// Null for a floating-point number, and for one that is not known.
  Term Number;
  /// What it was computed from, if it has no term.
  Sources From = Sources::None;
  const Widening *Index = nullptr;
  /// If it has no term; see `originOf`.
  Term Origin;

  bool operator==(const Datum &) const = default;
  Sources sources() const { return Number ? sourcesOf(Number) : From; }
  Term origin() const { return Number ? originOf(Number) : Origin; }
};

/// The known scalars in one local.
struct LocalCell {
  int64_t Offset = 0;
  const ir::Type *Ty = nullptr;
  Datum Stored;
};
using LocalCells = llvm::SmallVector<LocalCell, 1>;

struct ThreadState {
  const Guard *When = nullptr;
  /// By the Id of a buffer. One that is absent is not in scope.
  IntMap<LocalCells> Locals;
};

/// A place that an address may lead to, and when it does.
struct Destination {
  const Buffer *Target;
  Term Offset;
  const Guard *When;
};

class KernelExecutor {
public:
  explicit KernelExecutor(AccessSummary &Summary) : Summary(Summary), Symbols(Summary.Symbols) {}

  void run();

private:
  struct Frame {
    const Routine &Running;
    const DeviceSite *Caller;
    std::vector<Datum> Registers;
    std::vector<std::pair<ThreadState, Datum>> Returns;
    /// For each block that returns from inside a loop: whether that depends on more than a bound.
    std::map<uint32_t, bool> IsEarlyReturn;
  };
  /// The states that wait at each block.
  using Edges = std::map<uint32_t, llvm::SmallVector<ThreadState, 1>>;
  friend class LoopRunner;
  friend class IntrinsicCall;

  // KernelExecutor.cpp

  Datum parameter(ThreadState &Start, unsigned Index);
  Term input(KernelInput Input, const Buffer *Holder);
  /// Returns whether any thread comes back.
  bool call(const Routine &Callee, const DeviceSite *Caller, llvm::ArrayRef<Datum> Arguments,
            ThreadState &Current, Datum &Result);
  bool callFrom(const Frame &Caller, const ir::Instruction &Step, ThreadState &Current,
                Datum &Result);
  void runBlocks(Frame &Function, llvm::ArrayRef<uint32_t> Blocks, Edges &Pending);
  void runBlock(Frame &Function, uint32_t Block, ThreadState Current, Edges &Pending);
  void branch(const Frame &Function, uint32_t Block, ThreadState Current, Edges &Pending);
  Datum operand(const Frame &Function, const ir::Operand &Read);
  Term coordinate(ir::Coordinate Variable, unsigned Axis);
  /// Counts work, and returns whether more is allowed.
  bool spend(size_t Work);
  void addBarrier(Barrier Call);
  /// A loop's trial pass leaves nothing in the summary.
  bool isRecording() const { return Trials == 0; }

  // ThreadMemory.cpp

  const Buffer &addBuffer(Buffer Prototype);
  const Buffer &local(const Routine &Function, uint32_t Index);
  const Buffer &variable(Variable Declared);
  llvm::SmallVector<Destination, 1> destinations(Term Address, const Guard *When);
  /// Notes an access. `Prototype` lacks the place and the guard.
  void record(const Datum &Address, const ThreadState &Current, KernelAccess Prototype);
  Datum load(ThreadState &Current, const Datum &Address, int64_t Offset, const ir::Type &Ty);
  Datum loadLocal(ThreadState &Current, const Buffer &From, Term Offset, const ir::Type &Ty);
  void store(ThreadState &Current, const Datum &Address, int64_t Offset, const ir::Type &Ty,
             const Datum &Stored);
  /// Forgets `Bytes` bytes from an address on; all of its buffer if they are 0.
  void clobber(ThreadState &Current, const Datum &Address, uint64_t Bytes, Sources From);
  Datum accessMemory(const Frame &Function, const ir::Instruction &Step, ThreadState &Current);
  /// The value goes where it is not followed, and so does all that it leads to.
  void lose(ThreadState &Current, Term Address);
  /// Any one of the values, of which only the buffers that they point into are kept.
  Datum blur(llvm::ArrayRef<Datum> Values, Sources From = Sources::None);
  Datum select(Term Condition, const Datum &IfTrue, const Datum &IfFalse);
  void merge(ThreadState &Into, const ThreadState &Other);
  ThreadState merge(llvm::MutableArrayRef<ThreadState> States);

  // KernelArithmetic.cpp

  Datum compute(const Frame &Function, const ir::Instruction &Step, const Guard *When);
  Datum convert(const Frame &Function, const ir::Instruction &Step, const Guard *When);
  Term compare(ir::Operator Op, Term Left, Term Right, const ir::Type &Ty, const Guard *When);
  /// The value's term, or a new symbol if it has none.
  Term number(const Datum &Value, const ir::Type &Ty);
  /// The number that C has, for an operation whose result depends on more than its low bits.
  Term inRange(Term Number, const ir::Type &Ty, const Guard *When);

  // KernelLoops.cpp

  void runLoop(Frame &Function, uint32_t Header, ThreadState Entry, Edges &Pending);

  // Intrinsics.cpp

  /// A call of a library's function that has no body. Returns whether the thread goes on.
  bool callIntrinsic(const Frame &Caller, const ir::Instruction &Step, ThreadState &Current,
                     Datum &Result);

  AccessSummary &Summary;
  KernelSymbols &Symbols;
  /// By the `ir::Local` or `ir::Global` that it stands for.
  llvm::DenseMap<const void *, const Buffer *> Named;
  /// By the buffer that holds its pointer, and the place there.
  llvm::DenseMap<std::pair<const Buffer *, int64_t>, const Buffer *> Pointees;
  /// By the Id of a condition.
  llvm::DenseMap<uint32_t, Comparison> Comparisons;
  /// By the Id of a ballot's result, the thread's own vote.
  llvm::DenseMap<uint32_t, Term> Votes;
  llvm::SmallVector<const Routine *> Running;
  size_t Steps = 0;
  /// How many trial passes of loops are under way.
  unsigned Trials = 0;
  /// Counts the accesses, those of trial passes too.
  size_t AccessCount = 0;
  /// How many accesses came before each branch's arms.
  llvm::DenseMap<const ir::Instruction *, size_t> AccessesBefore;
};

} // namespace cudalint::analysis
