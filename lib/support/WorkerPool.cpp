#include "support/WorkerPool.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"

#include <chrono>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace cudalint {
namespace {

constexpr unsigned StackBytes = 64 << 20;
constexpr std::chrono::milliseconds PollInterval(50);
/// A blocked task uses no processor time, so wall time is limited too, to this many times the
/// processor limit.
constexpr unsigned WallTimeFactor = 20;
/// The exit status of a worker that could not send its reply.
constexpr int NoReplyStatus = 4;

/// Precedes a worker's reply. With it the parent can use the reply at once, without waiting for the
/// kernel to tear the worker down.
struct ReplyHeader {
  uint64_t Size = 0;
  uint64_t PeakBytes = 0;
  /// If not 0, the bytes are an error message.
  uint64_t IsError = 0;
};

uint64_t peakBytes(const rusage &Usage) { return static_cast<uint64_t>(Usage.ru_maxrss) << 10; }

uint64_t residentBytes(pid_t Process) {
  auto Status = MemoryBuffer::getFileAsStream("/proc/" + Twine(Process) + "/statm");
  uint64_t Pages = 0;
  if (!Status || (*Status)->getBuffer().split(' ').second.split(' ').first.getAsInteger(10, Pages))
    return 0;
  return Pages * ::sysconf(_SC_PAGESIZE);
}

void imposeLimits(const Limits &TaskLimits) {
  rlimit NoCore{0, 0};
  ::setrlimit(RLIMIT_CORE, &NoCore);
  rlimit Time{TaskLimits.Seconds, TaskLimits.Seconds + rlim_t{5}};
  ::setrlimit(RLIMIT_CPU, &Time);
  ::alarm(std::min<uint64_t>(uint64_t{TaskLimits.Seconds} * WallTimeFactor, INT_MAX));
}

[[noreturn]] void replyAndExit(int Pipe, Expected<std::string> Result) {
  bool IsError = !Result;
  std::string Bytes = Result ? std::move(*Result) : toString(Result.takeError());
  rusage Usage{};
  ::getrusage(RUSAGE_SELF, &Usage);
  ReplyHeader Header{Bytes.size(), peakBytes(Usage), IsError};
  raw_fd_ostream Out(Pipe, /*shouldClose=*/false, /*unbuffered=*/true);
  Out.write(reinterpret_cast<const char *>(&Header), sizeof Header) << Bytes;
  ::_exit(Out.has_error() ? NoReplyStatus : 0);
}

Error systemFailure(StringRef Action) {
  return createStringError("cannot " + Action + ": " + sys::StrError());
}

} // namespace

struct WorkerPool::Child {
  size_t Task = 0;
  pid_t Process = -1;
  int Pipe = -1;
  std::optional<ReplyHeader> Header;
  std::string Bytes;
  bool IsOverMemory = false;

  bool hasReplied() const { return Header && Bytes.size() == Header->Size; }

  /// Reads the available bytes. Returns false once the reply is complete or the pipe is closed.
  bool receive() {
    char Buffer[1 << 16];
    // A write as small as the header is atomic, so one read gets all of it.
    ssize_t Size = sys::RetryAfterSignal(-1, ::read, Pipe, &Buffer[0],
                                         Header ? sizeof Buffer : sizeof(ReplyHeader));
    if (Size <= 0)
      return false;
    if (Header) {
      Bytes.append(Buffer, Size);
    } else {
      std::memcpy(&Header.emplace(), Buffer, sizeof(ReplyHeader));
      Bytes.reserve(Header->Size);
    }
    return !hasReplied();
  }

  /// Kills the worker, after giving it a moment to remove any file that it is writing.
  void stop() const {
    ::kill(Process, SIGTERM);
    pollfd Hangup{Pipe, 0, 0};
    ::poll(&Hangup, 1, PollInterval.count());
    ::kill(Process, SIGKILL);
    ::close(Pipe);
    sys::RetryAfterSignal(-1, ::waitpid, Process, nullptr, 0);
  }
};

void runOnDeepStack(function_ref<void()> Work) {
  llvm::thread(std::optional(StackBytes), [Work] { Work(); }).join();
}

WorkerPool::WorkerPool(RunObserver &Observer, bool IsIsolated)
    : Observer(Observer), IsIsolated(IsIsolated) {
  sigset_t BlockedSignals;
  sigemptyset(&BlockedSignals);
  for (int Signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction Action;
    if (IsIsolated && ::sigaction(Signal, nullptr, &Action) == 0 && Action.sa_handler != SIG_IGN)
      sigaddset(&BlockedSignals, Signal);
  }
  ::pthread_sigmask(SIG_BLOCK, &BlockedSignals, &OldSignalMask);
  SignalDescriptor = ::signalfd(-1, &BlockedSignals, SFD_CLOEXEC);
}

WorkerPool::~WorkerPool() {
  awaitExitingWorker();
  ::close(SignalDescriptor);
  ::pthread_sigmask(SIG_SETMASK, &OldSignalMask, nullptr);
}

Expected<WorkerPool::Child> WorkerPool::start(size_t Task, const Batch &Tasks, Work Perform) const {
  int Pipe[2];
  if (::pipe2(Pipe, O_CLOEXEC) != 0)
    return systemFailure("make a pipe");
  scope_exit CloseWriter([&] { ::close(Pipe[1]); });
  pid_t Parent = ::getpid();
  pid_t Process = ::fork();
  if (Process > 0)
    return Child{Task, Process, Pipe[0]};
  if (Process < 0) {
    Error Failure = systemFailure("start a worker");
    ::close(Pipe[0]);
    return Failure;
  }

  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != Parent)
    ::_exit(NoReplyStatus);
  ::close(Pipe[0]);
  ::pthread_sigmask(SIG_SETMASK, &OldSignalMask, nullptr);
  imposeLimits(Tasks.Allowed);
  runOnDeepStack([&] { replyAndExit(Pipe[1], Perform(Task)); });
  ::_exit(NoReplyStatus);
}

void WorkerPool::awaitExitingWorker() {
  if (ExitingWorker > 0)
    sys::RetryAfterSignal(-1, ::waitpid, std::exchange(ExitingWorker, -1), nullptr, 0);
}

Expected<std::string> WorkerPool::reap(Child &Worker, const Limits &TaskLimits) {
  ::close(Worker.Pipe);
  int Status = 0;
  rusage Usage{};
  if (Worker.hasReplied()) {
    awaitExitingWorker();
    ExitingWorker = Worker.Process;
  } else if (sys::RetryAfterSignal(-1, ::wait4, Worker.Process, &Status, 0, &Usage) < 0) {
    return systemFailure("wait for a worker");
  }
  uint64_t Memory = Worker.hasReplied() ? Worker.Header->PeakBytes : peakBytes(Usage);
  PeakMemory = std::max(PeakMemory, Memory);

  if (Worker.IsOverMemory || Memory >> 20 >= TaskLimits.MemoryMegabytes)
    return createStringError("needed more than " + Twine(TaskLimits.MemoryMegabytes) +
                             " MB of memory; --max-memory raises the limit");
  if (Worker.hasReplied()) {
    if (Worker.Header->IsError)
      return createStringError("failed: " + Worker.Bytes);
    return std::move(Worker.Bytes);
  }
  if (WIFEXITED(Status))
    return createStringError("ended with status " + Twine(WEXITSTATUS(Status)));
  int Signal = WTERMSIG(Status);
  if (Signal == SIGXCPU || Signal == SIGALRM)
    return createStringError("took more than " + Twine(TaskLimits.Seconds) +
                             " s; --max-time raises the limit");
  return createStringError(
      Twine("crashed (") + ::strsignal(Signal) + ")" +
      (Signal == SIGSEGV ? ", perhaps on code that is nested too deeply" : ""));
}

Error WorkerPool::run(const Batch &Tasks, Work Perform, ResultHandler HandleResult) {
  if (!IsIsolated) {
    for (size_t Task = 0; Task < Tasks.Tasks; ++Task)
      runOnDeepStack([&] { HandleResult(Task, Perform(Task)); });
    return Error::success();
  }

  std::vector<Child> Running;
  scope_exit StopAll([&] {
    for_each(Running, std::mem_fn(&Child::stop));
    Observer.progress(Tasks.Stage, Tasks.Tasks, Tasks.Tasks);
  });
  auto NextMemoryCheck = std::chrono::steady_clock::now() + PollInterval;
  for (size_t Started = 0, Ended = 0; Ended < Tasks.Tasks;) {
    Observer.progress(Tasks.Stage, Ended, Tasks.Tasks);
    while (Started < Tasks.Tasks && Running.size() < Tasks.Jobs) {
      Expected<Child> Worker = start(Started, Tasks, Perform);
      if (!Worker && Running.empty())
        return Worker.takeError();
      if (!Worker) {
        // Out of processes or descriptors: go on with fewer.
        consumeError(Worker.takeError());
        break;
      }
      Running.push_back(std::move(*Worker));
      ++Started;
    }

    std::vector<pollfd> Descriptors;
    for (const Child &Worker : Running)
      Descriptors.push_back({Worker.Pipe, POLLIN, 0});
    Descriptors.push_back({SignalDescriptor, POLLIN, 0});
    ::poll(Descriptors.data(), Descriptors.size(), PollInterval.count());
    if (Descriptors.back().revents || Observer.isCancelled())
      return createStringError("interrupted");

    for (size_t Index = Running.size(); Index-- > 0;) {
      if (!Descriptors[Index].revents || Running[Index].receive())
        continue;
      HandleResult(Running[Index].Task, reap(Running[Index], Tasks.Allowed));
      Running.erase(Running.begin() + Index);
      ++Ended;
    }

    if (std::chrono::steady_clock::now() < NextMemoryCheck)
      continue;
    NextMemoryCheck = std::chrono::steady_clock::now() + PollInterval;
    for (Child &Worker : Running)
      if (residentBytes(Worker.Process) >> 20 >= Tasks.Allowed.MemoryMegabytes) {
        Worker.IsOverMemory = true;
        ::kill(Worker.Process, SIGKILL);
      }
  }
  return Error::success();
}

} // namespace cudalint
