// Runs one function and all that it calls, on symbolic values.
#pragma once

#include "analysis/exec/Context.h"

namespace cudalint::analysis {

class Executor {
public:
  /// The limits on following calls are divided by `Thrift`.
  Executor(SharedContext &Shared, const Routine &Root, EventObserver &Observer,
           uint64_t Thrift = 1);

  /// Returns false if the budget ran out before the end.
  bool run();
  uint64_t steps() const { return Steps; }
  /// The functions that were run, each as its `Original`.
  const llvm::DenseSet<const Routine *> &reached() const { return Reached; }

private:
  using States = llvm::SmallVector<State, 0>;
  /// How a function ends. Each list has at most one state without a failed CUDA call, the last, and
  /// one with.
  struct Outcome {
    States Returned, Thrown;
  };
  /// What comes of one pass of a loop.
  struct Pass {
    uint32_t Header;
    States Back;
    llvm::SmallVector<std::pair<uint32_t, State>, 0> Exits;
    /// The difference that the header compared with zero.
    Term Gap;
    /// The condition under which the header left the loop, where it could also go on.
    Term Skip;
  };
  struct Frame {
    const Routine &Running;
    const Flow &Shape;
    const Activation *Self;
    llvm::MutableArrayRef<const Object *> Locals;
    llvm::SmallVector<Value, 16> Registers;
    /// The key in `State::Registers` of register 0.
    uint32_t FirstKey;
    /// The first Id, and the first index in `Owned`, of what is made while it runs.
    uint32_t FirstId;
    size_t FirstOwned;
    llvm::SmallVector<States, 4> Inbox;
    Pass *Looping = nullptr;
    Outcome Ends;
  };
  /// Why the running code is being gone over, from the best reason to the least.
  enum class Lap : uint8_t {
    First,
    /// In the last pass of a loop.
    Last,
    /// In a pass between those, or a further call of a costly function.
    Repeat
  };
  struct History {
    std::vector<const Object *> Locals;
    uint64_t Steps = 0;
    unsigned Runs = 0;
    bool IsRunning = false;
    bool IsTooLong = false;
  };

  // Machine.cpp
  Outcome enter(const Routine &Callee, State In, llvm::ArrayRef<Value> Arguments, Site Caller);
  State runAroundMain(State In, uint32_t ir::Global::*Which, Phase When);
  void leave(Frame &In, States &Ended);
  void dropLocal(Frame &In, State &At, uint32_t Index, Site Where);
  void mergeAlike(States &All);
  void findLeaks(Frame &In, State &At, Site Where, bool IsLeaving);

  // Blocks.cpp
  void runBlocks(Frame &In, llvm::ArrayRef<uint32_t> Blocks);
  void runBlock(Frame &In, uint32_t Block);
  void runFrom(Frame &In, Point Start, State At);
  void finishBlock(Frame &In, uint32_t Block, State At, Site Where);
  void branch(Frame &In, uint32_t Block, State At, const ir::Instruction &Step);
  void deliver(Frame &In, uint32_t Block, State At);
  const Object &local(Frame &In, uint32_t Index);
  Value operand(Frame &In, const State &At, const ir::Operand &Read);
  void assign(Frame &In, State &At, const ir::Instruction &Step, Value Result);
  Value computeSpecial(Frame &In, State &At, const ir::Instruction &Step);

  // Accesses.cpp
  void access(Frame &In, State &At, Site Where, bool IsLoopCondition);
  void observeAccess(State &At, Site Where, const Value &Address, bool Writes);

  // Loops.cpp
  void runLoop(Frame &In, uint32_t Header);
  Pass runPass(Frame &In, uint32_t Header, States Start, Lap Which);
  std::optional<State> finishPass(Frame &In, Pass &Done);
  void runGeneralPass(Frame &In, uint32_t Header, const State &After, const State &From,
                      const State &To);

  // Calls.cpp
  Outcome call(Frame &In, State At, Site Where);
  Outcome follow(const Routine &Body, State At, llvm::ArrayRef<Value> Arguments, Site Where);
  Outcome tryHostCode(const Routine &Body, State At, llvm::ArrayRef<Value> Arguments, Site Where);
  void skip(const Routine &Body, State &At, llvm::ArrayRef<Value> Arguments, Site Where);
  void callUnknown(const Routine *Callee, State &At, llvm::ArrayRef<Value> Arguments, Site Where);
  void callLostCode(State &At, llvm::ArrayRef<Value> Arguments, Site Where);
  void callLibrary(const Routine &Callee, State &At, llvm::ArrayRef<Value> Arguments, Site Where);
  void handOver(const Routine *Callee, State &At, llvm::ArrayRef<Value> Arguments, Receiver To);
  void startThread(State &At, Value Function, Value Argument, Site Where);

  bool isOutOfSteps() const { return Steps > StepLimit; }
  /// Whether a long run is going over code that it has already been through with care.
  bool isHurried() const { return Around != Lap::First && Steps > LongRunSteps; }

  static constexpr uint64_t LongRunSteps = 10'000;

  const Routine &Root;
  Context Run;
  Memory &Mem = Run.Mem;
  PathArena Paths{Mem.terms()};
  llvm::DenseMap<const Routine *, std::unique_ptr<History>> Histories;
  llvm::DenseSet<const Routine *> Reached;
  /// The sides of the comparison since the last branch, and whether it allows them to be equal.
  std::tuple<Term, Term, bool> LastComparison;
  uint64_t Thrift;
  uint64_t Steps = 0;
  uint64_t Budget = 0;
  /// From here on, only small callees are followed.
  uint64_t Allowance = 0;
  /// The budget, or less while a callee is on trial.
  uint64_t StepLimit = 0;
  uint32_t NextKey = 0;
  unsigned CallDepth = 0;
  unsigned LoopDepth = 0;
  Lap Around = Lap::First;
  /// A function with errors has returned a number, so branches may be taken that cannot be.
  bool HasFaultyResult = false;
};

} // namespace cudalint::analysis
