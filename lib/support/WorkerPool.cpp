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
constexpr std::chrono::milliseconds WatchInterval(50);
/// A task that waits for ever uses no processor time, so it gets this many times its limit.
constexpr unsigned WaitingFactor = 20;
/// The exit status of a worker that could not answer.
constexpr int Unheard = 4;

/// Precedes an answer, so that it can be used while the system still takes the worker apart.
struct Envelope {
  uint64_t Size = 0;
  uint64_t PeakBytes = 0;
  /// If not 0, the bytes are a message.
  uint64_t IsRefusal = 0;
};

uint64_t peakBytes(const rusage &Usage) { return static_cast<uint64_t>(Usage.ru_maxrss) << 10; }

uint64_t residentBytes(pid_t Process) {
  auto Status = MemoryBuffer::getFileAsStream("/proc/" + Twine(Process) + "/statm");
  uint64_t Pages = 0;
  if (!Status || (*Status)->getBuffer().split(' ').second.split(' ').first.getAsInteger(10, Pages))
    return 0;
  return Pages * ::sysconf(_SC_PAGESIZE);
}

void imposeLimits(const Limits &Allowed) {
  rlimit NoCore{0, 0};
  ::setrlimit(RLIMIT_CORE, &NoCore);
  rlimit Time{Allowed.Seconds, Allowed.Seconds + rlim_t{5}};
  ::setrlimit(RLIMIT_CPU, &Time);
  ::alarm(std::min<uint64_t>(uint64_t{Allowed.Seconds} * WaitingFactor, INT_MAX));
}

[[noreturn]] void answer(int Pipe, Expected<std::string> Result) {
  bool IsRefusal = !Result;
  std::string Bytes = Result ? std::move(*Result) : toString(Result.takeError());
  rusage Usage{};
  ::getrusage(RUSAGE_SELF, &Usage);
  Envelope Front{Bytes.size(), peakBytes(Usage), IsRefusal};
  raw_fd_ostream Out(Pipe, /*shouldClose=*/false, /*unbuffered=*/true);
  Out.write(reinterpret_cast<const char *>(&Front), sizeof Front) << Bytes;
  ::_exit(Out.has_error() ? Unheard : 0);
}

Error systemFailure(StringRef Action) {
  return createStringError("cannot " + Action + ": " + sys::StrError());
}

} // namespace

struct WorkerPool::Child {
  size_t Task = 0;
  pid_t Process = -1;
  int Pipe = -1;
  std::optional<Envelope> Front;
  std::string Bytes;
  bool IsOverMemory = false;

  bool hasAnswered() const { return Front && Bytes.size() == Front->Size; }

  /// Reads what has come. Returns false at the end.
  bool receive() {
    char Buffer[1 << 16];
    // A write as small as an envelope arrives whole.
    ssize_t Size = sys::RetryAfterSignal(-1, ::read, Pipe, &Buffer[0],
                                         Front ? sizeof Buffer : sizeof(Envelope));
    if (Size <= 0)
      return false;
    if (Front) {
      Bytes.append(Buffer, Size);
    } else {
      std::memcpy(&Front.emplace(), Buffer, sizeof(Envelope));
      Bytes.reserve(Front->Size);
    }
    return !hasAnswered();
  }

  /// Gives it a moment to remove a file that it is writing.
  void stop() const {
    ::kill(Process, SIGTERM);
    pollfd Hangup{Pipe, 0, 0};
    ::poll(&Hangup, 1, WatchInterval.count());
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
  sigset_t Held;
  sigemptyset(&Held);
  for (int Signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction Action;
    if (IsIsolated && ::sigaction(Signal, nullptr, &Action) == 0 && Action.sa_handler != SIG_IGN)
      sigaddset(&Held, Signal);
  }
  ::pthread_sigmask(SIG_BLOCK, &Held, &FormerMask);
  Interrupts = ::signalfd(-1, &Held, SFD_CLOEXEC);
}

WorkerPool::~WorkerPool() {
  awaitLeaver();
  ::close(Interrupts);
  ::pthread_sigmask(SIG_SETMASK, &FormerMask, nullptr);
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
    ::_exit(Unheard);
  ::close(Pipe[0]);
  ::pthread_sigmask(SIG_SETMASK, &FormerMask, nullptr);
  imposeLimits(Tasks.Allowed);
  runOnDeepStack([&] { answer(Pipe[1], Perform(Task)); });
  ::_exit(Unheard);
}

void WorkerPool::awaitLeaver() {
  if (Leaver > 0)
    sys::RetryAfterSignal(-1, ::waitpid, std::exchange(Leaver, -1), nullptr, 0);
}

Expected<std::string> WorkerPool::reap(Child &Ended, const Limits &Allowed) {
  ::close(Ended.Pipe);
  int Status = 0;
  rusage Usage{};
  if (Ended.hasAnswered()) {
    awaitLeaver();
    Leaver = Ended.Process;
  } else if (sys::RetryAfterSignal(-1, ::wait4, Ended.Process, &Status, 0, &Usage) < 0) {
    return systemFailure("wait for a worker");
  }
  uint64_t Memory = Ended.hasAnswered() ? Ended.Front->PeakBytes : peakBytes(Usage);
  PeakMemory = std::max(PeakMemory, Memory);

  if (Ended.IsOverMemory || Memory >> 20 >= Allowed.MemoryMegabytes)
    return createStringError("needed more than " + Twine(Allowed.MemoryMegabytes) +
                             " MB of memory; --max-memory raises the limit");
  if (Ended.hasAnswered()) {
    if (Ended.Front->IsRefusal)
      return createStringError("failed: " + Ended.Bytes);
    return std::move(Ended.Bytes);
  }
  if (WIFEXITED(Status))
    return createStringError("ended with status " + Twine(WEXITSTATUS(Status)));
  int Signal = WTERMSIG(Status);
  if (Signal == SIGXCPU || Signal == SIGALRM)
    return createStringError("took more than " + Twine(Allowed.Seconds) +
                             " s; --max-time raises the limit");
  return createStringError(
      Twine("crashed (") + ::strsignal(Signal) + ")" +
      (Signal == SIGSEGV ? ", perhaps on code that is nested too deeply" : ""));
}

Error WorkerPool::run(const Batch &Tasks, Work Perform, Done Finish) {
  if (!IsIsolated) {
    for (size_t Task = 0; Task < Tasks.Tasks; ++Task)
      runOnDeepStack([&] { Finish(Task, Perform(Task)); });
    return Error::success();
  }

  std::vector<Child> Running;
  scope_exit StopAll([&] {
    for_each(Running, std::mem_fn(&Child::stop));
    Observer.progress(Tasks.Stage, Tasks.Tasks, Tasks.Tasks);
  });
  auto NextWatch = std::chrono::steady_clock::now() + WatchInterval;
  for (size_t Started = 0, Ended = 0; Ended < Tasks.Tasks;) {
    Observer.progress(Tasks.Stage, Ended, Tasks.Tasks);
    while (Started < Tasks.Tasks && Running.size() < Tasks.Jobs) {
      Expected<Child> Next = start(Started, Tasks, Perform);
      if (!Next && Running.empty())
        return Next.takeError();
      if (!Next) {
        // Out of processes or descriptors: go on with fewer.
        consumeError(Next.takeError());
        break;
      }
      Running.push_back(std::move(*Next));
      ++Started;
    }

    std::vector<pollfd> Watched;
    for (const Child &Next : Running)
      Watched.push_back({Next.Pipe, POLLIN, 0});
    Watched.push_back({Interrupts, POLLIN, 0});
    ::poll(Watched.data(), Watched.size(), WatchInterval.count());
    if (Watched.back().revents || Observer.isCancelled())
      return createStringError("interrupted");

    for (size_t Index = Running.size(); Index-- > 0;) {
      if (!Watched[Index].revents || Running[Index].receive())
        continue;
      Finish(Running[Index].Task, reap(Running[Index], Tasks.Allowed));
      Running.erase(Running.begin() + Index);
      ++Ended;
    }

    if (std::chrono::steady_clock::now() < NextWatch)
      continue;
    NextWatch = std::chrono::steady_clock::now() + WatchInterval;
    for (Child &Next : Running)
      if (residentBytes(Next.Process) >> 20 >= Tasks.Allowed.MemoryMegabytes) {
        Next.IsOverMemory = true;
        ::kill(Next.Process, SIGKILL);
      }
  }
  return Error::success();
}

} // namespace cudalint
