// Runs tasks in child processes, so that a crash or a runaway costs one task alone.
#pragma once

#include "support/Limits.h"
#include "support/RunObserver.h"

#include "llvm/Support/Error.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <csignal>

namespace cudalint {

/// While a pool exists, SIGINT, SIGTERM and SIGHUP are blocked. Such a signal stops the workers at
/// once, but ends this process only when the pool is destroyed, so objects that are destroyed
/// before the pool still clean up.
class WorkerPool {
public:
  /// Runs in a fork of the process, so it may read anything, and what it changes is lost.
  using Work = llvm::function_ref<llvm::Expected<std::string>(size_t Task)>;
  /// Runs in this process, as each task ends. An error says why it gave no bytes, as "crashed".
  using ResultHandler = llvm::function_ref<void(size_t Task, llvm::Expected<std::string> Bytes)>;

  struct Batch {
    llvm::StringRef Stage;
    size_t Tasks = 0;
    unsigned Jobs = 1;
    Limits Allowed;
  };

  WorkerPool(RunObserver &Observer, bool IsIsolated);
  WorkerPool(const WorkerPool &) = delete;
  ~WorkerPool();

  /// Starts the tasks in order. Fails only if the run is interrupted or no process can be made.
  llvm::Error run(const Batch &Tasks, Work Perform, ResultHandler HandleResult);

  /// The most memory that a worker has held, in bytes.
  uint64_t peakMemory() const { return PeakMemory; }

private:
  struct Child;

  llvm::Expected<Child> start(size_t Task, const Batch &Tasks, Work Perform) const;
  llvm::Expected<std::string> reap(Child &Worker, const Limits &TaskLimits);
  void awaitExitingWorker();

  RunObserver &Observer;
  bool IsIsolated;
  sigset_t OldSignalMask;
  /// Becomes readable when a blocked signal arrives.
  int SignalDescriptor = -1;
  /// The worker that replied last, if it has not been waited for yet.
  pid_t ExitingWorker = -1;
  uint64_t PeakMemory = 0;
};

/// Runs `Work` on a stack that is deep enough for Clang and the analysis.
void runOnDeepStack(llvm::function_ref<void()> Work);

} // namespace cudalint
