// What the parts of one run of the analysis share.
#pragma once

#include "analysis/DeviceCode.h"
#include "analysis/Operation.h"
#include "analysis/data/DataTracker.h"
#include "analysis/launch/LaunchVerdicts.h"
#include "analysis/state/CaseSplitter.h"
#include "analysis/state/Memory.h"
#include "analysis/streams/DeviceArrays.h"
#include "analysis/streams/Habits.h"

namespace cudalint::analysis {

struct TensorStore;

/// What all the runs over one program share. It may be used from several threads at once.
struct SharedContext {
  const LinkedProgram &Program;
  DeviceCode &Images;
  KernelSummaries Kernels;
  /// The target lets kernels use pageable memory.
  bool HasPageableAccess = false;
  KernelScrutiny Scrutiny = KernelScrutiny::Blocks;
  /// Held by the one run that is past `limits::ConcurrentSteps`.
  std::mutex LongRun;
  const Habits Uses{Program};
};

/// What the parts of one run, from one root function, share.
struct Context {
  Context(SharedContext &Shared, const Unit *Main, EventObserver &Observer)
      : Shared(Shared), Observer(Observer), Mem(Shared.Program, Main) {}

  SharedContext &Shared;
  EventObserver &Observer;
  Memory Mem;
  CaseSplitter Splitter;
  LaunchVerdicts Verdicts;
  DataLog Data;
  /// Null until the run meets a tensor.
  std::shared_ptr<TensorStore> Tensors;
  /// The resources that must be released, in the order in which they were made.
  std::vector<const Object *> Owned;
  /// CUDA calls and launches so far. A loop or a callee that makes some is worth more passes.
  uint64_t CudaCalls = 0;
  Phase When = Phase::Main;
  Site Thread;
  /// How many of the running functions have errors.
  unsigned FaultyFrames = 0;
  /// Whether everything that the program has done so far was seen, from `main` on.
  bool SawStart = false;
  /// It began at a function that a framework calls.
  bool IsFromEntryPoint = false;
  /// Some call of this run has set a handle's pointer mode.
  bool HasSetMode = false;
  /// A recheck is in code that earlier runs have checked, so the observer is told nothing.
  bool IsMuted = false;
  /// A thread is being run a second time, and the observer is told only of its devices.
  bool IsReplayingThread = false;
  DeviceArrays ArraysByDevice;

  /// Lets `Describe` fill in an operation for each plausible case of the values that `Inputs`
  /// gives, and reports it to the observer. The state is left as it was.
  void observe(const State &Current, Site Where,
               llvm::function_ref<void(State &, llvm::SmallVectorImpl<Term> &)> Inputs,
               llvm::function_ref<void(State &, Operation &)> Describe, unsigned Depth = 0);
  /// Splits the state until each pointer has one target, runs `Act` on each case, and merges them.
  void forEachTarget(State &Current, llvm::ArrayRef<Term> Pointers,
                     llvm::function_ref<void(State &)> Act, unsigned Depth = 0);
  /// Fills in what the state knows of the memory at `NewUse.Address`.
  Use &addUse(State &Current, Operation &Op, Use NewUse);
  DataTracker data(State &Current) { return {Mem, Current, Data, IsMuted || IsReplayingThread}; }
  /// Tells the checks of the fault, unless another thread may have set the buffer. A read that
  /// is only recorded waits for its graph's launch.
  void addDataFault(State &Current, Operation &Op, DataFault Fault);
  /// Whether the call that made the object is known to have failed.
  static bool allocationFailed(const State &Current, const Object &Allocation) {
    return Allocation.Status && !Current.Constraints.range(Allocation.Status).contains(0);
  }
};

} // namespace cudalint::analysis
