// The values of a kernel's terms and guards in all threads of one block.
#pragma once

#include "analysis/kernel/AccessSummary.h"
#include "analysis/launch/KernelFault.h"

#include <unordered_map>

namespace cudalint::analysis {

/// One value for each thread of a block, or one for all.
template <typename T> struct PerThread {
  llvm::SmallVector<T, 1> Values;

  bool isUniform() const { return Values.size() == 1; }
  T operator[](size_t Thread) const { return Values[isUniform() ? 0 : Thread]; }
};

inline constexpr int64_t NotKnown = INT64_MIN;
using Numbers = PerThread<int64_t>;

/// Whether a thread gets to a place. Any value but `No` has `Yes` in it, and the greater it is, the
/// more doubtful.
enum class Arrival : uint8_t {
  No = 0,
  Yes = 1,
  /// If conditions hold that are not known, but are the same for all threads of the grid.
  IfAll = 2,
  /// The same, for all threads of the block.
  IfBlock = 4,
  /// If the thread's own data is so.
  IfData = 8,
  /// If something holds that may well single out one thread.
  Unknown = 16,
  LLVM_MARK_AS_BITMASK_ENUM(Unknown)
};

/// The thread is there whenever the block runs this code at all.
inline bool isWithBlock(Arrival State) { return State != Arrival::No && State < Arrival::IfData; }

/// A launch in numbers.
struct ReplayedLaunch {
  struct Input {
    int64_t Number = NotKnown;
    /// It is one of many values that the host may pass.
    bool IsOpen = false;
  };

  Triple Grid = {1, 1, 1}, Block = {1, 1, 1};
  /// One for each of the summary's.
  std::vector<Input> Inputs;
};

class BlockValues {
public:
  BlockValues(const AccessSummary &Kernel, const ReplayedLaunch &Launch, Triple Index);

  size_t threadCount() const { return Threads; }
  KernelFault::Position position(size_t Thread) const;

  /// Begins a pass of a loop. Only the threads in `Entering` make it.
  void beginPass(const KernelLoop &Loop, int64_t Pass, PerThread<Arrival> Entering);

  Numbers numbers(Term Value);
  /// Valid until the next pass begins.
  const PerThread<Arrival> &arrival(const Guard *When);
  /// Whether the condition is one that the replay takes to hold, without knowing.
  bool isAssumed(const Guard &Clause);
  bool mentionsOpenInput(Term Value) const;
  /// Whether no integer of the thread wraps on its way to the access.
  bool keepsToWidths(size_t Thread, const KernelAccess &Access);

private:
  /// A result holds until a pass begins of the innermost loop that it depends on, or of an outer
  /// one.
  template <typename T> struct Kept {
    PerThread<T> Result;
    uint32_t Counter = 0;
    uint64_t Time = 0;
  };
  struct LoopState {
    int64_t Pass = 0;
    uint64_t Since = 0;
  };

  template <typename T> bool isCurrent(const Kept<T> &Entry) const;
  const Kept<int64_t> &valueOf(const Atom &Part);
  Kept<int64_t> valueOf(Term Value);
  Kept<int64_t> symbolValue(const Atom &Part);
  const Kept<Arrival> &arrivalAt(const Guard *When);
  Kept<Arrival> arrivalUnder(const Guard &Clause);
  bool tipsForAllAtOnce(Term Condition);
  Arrival doubtOf(Term Condition);

  const AccessSummary &Kernel;
  const ReplayedLaunch &Launch;
  Triple Index;
  size_t Threads;
  std::unordered_map<const Atom *, Kept<int64_t>> Atoms;
  std::unordered_map<const Guard *, Kept<Arrival>> Guards;
  /// By the Id of a counter's atom. An inner loop's is the greater.
  llvm::DenseMap<uint32_t, LoopState> Loops;
  uint64_t Now = 1;
};

} // namespace cudalint::analysis
