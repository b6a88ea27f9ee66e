// Runs tasks in child processes, so that a crash or a runaway costs one task alone.
#pragma once

#include "support/Limits.h"
#include "support/RunObserver.h"

#include "llvm/Support/Error.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <csignal>

namespace cudalint {

/// While it lives, Ctrl-C and its like are held back: they stop the workers at once, and end the
/// process only when this is destroyed. What is destroyed before it is thus cleaned up.
class WorkerPool {
public:
  /// Runs in a fork of the process, so it may read anything, and what it changes is lost.
  using Work = llvm::function_ref<llvm::Expected<std::string>(size_t Task)>;
  /// Runs in this process, as each task ends. An error says why it gave no bytes, as "crashed".
  using Done = llvm::function_ref<void(size_t Task, llvm::Expected<std::string> Bytes)>;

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
  llvm::Error run(const Batch &Tasks, Work Perform, Done Finish);

  /// The most memory that a worker has held, in bytes.
  uint64_t peakMemory() const { return PeakMemory; }

private:
  struct Child;

  llvm::Expected<Child> start(size_t Task, const Batch &Tasks, Work Perform) const;
  llvm::Expected<std::string> reap(Child &Ended, const Limits &Allowed);
  void awaitLeaver();

  RunObserver &Observer;
  bool IsIsolated;
  sigset_t FormerMask;
  /// Readable once a held signal has come.
  int Interrupts = -1;
  /// The worker that answered last, until it has been waited for.
  pid_t Leaver = -1;
  uint64_t PeakMemory = 0;
};

/// Runs `Work` on a stack that is deep enough for Clang and the analysis.
void runOnDeepStack(llvm::function_ref<void()> Work);

} // namespace cudalint
