// Each process of the program connects to a socket, and sends a packet for each record.

#include "confirm/run/Run.h"

#include "confirm/inspect/Python.h"
#include "confirm/log/DebugInfo.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

#include <chrono>

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

using namespace llvm;

namespace cudalint::confirm {
namespace {

constexpr uint64_t MaxLogBytes = uint64_t{16} << 20;
constexpr int PollMilliseconds = 20;

/// The socket, and the connections to it.
class Inbox {
public:
  Inbox() = default;
  Inbox(const Inbox &) = delete;
  ~Inbox() {
    for (const pollfd &Open : Sockets)
      close(Open.fd);
  }

  Error listen(const std::string &Path) {
    sockaddr_un Address{.sun_family = AF_UNIX};
    if (Path.size() >= sizeof Address.sun_path)
      return createStringError("the temporary folder's path is too long for a socket; set TMPDIR");
    Path.copy(Address.sun_path, Path.size());
    int Socket = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    Sockets.push_back({Socket, POLLIN});
    if (Socket < 0 || bind(Socket, reinterpret_cast<sockaddr *>(&Address), sizeof Address) != 0 ||
        ::listen(Socket, SOMAXCONN) != 0)
      return createStringError("cannot listen for the probe: " + errnoAsErrorCode().message());
    return Error::success();
  }

  /// Passes on what has come, after waiting so long for it. Returns whether anything had.
  bool receive(int Milliseconds, function_ref<void(StringRef)> Take) {
    if (poll(Sockets.data(), Sockets.size(), Milliseconds) <= 0)
      return false;
    // The old connections come first, so that a parent's calls precede its child's start.
    bool HasMore = false;
    for (pollfd &Connection : drop_begin(Sockets))
      HasMore |= drain(Connection, Take);
    erase_if(Sockets, [](const pollfd &Connection) { return Connection.fd < 0; });
    if (HasMore && ++Deferrals < MaxDeferrals)
      return true;
    Deferrals = 0;
    if (int Connection = accept4(Sockets.front().fd, nullptr, nullptr, SOCK_CLOEXEC);
        Connection >= 0)
      Sockets.push_back({Connection, POLLIN});
    return true;
  }

private:
  /// So that one busy process starves neither the others nor the time limit.
  static constexpr unsigned RecordsPerTurn = 1024, MaxDeferrals = 4;

  /// Returns whether more may be waiting.
  bool drain(pollfd &Connection, function_ref<void(StringRef)> Take) {
    for (unsigned Count = 0; Count < RecordsPerTurn; ++Count) {
      ssize_t Size = recv(Connection.fd, Packet.data(), Packet.size(), MSG_DONTWAIT);
      if (Size <= 0) {
        if (Size == 0 || (errno != EAGAIN && errno != EINTR))
          close(std::exchange(Connection.fd, -1));
        return false;
      }
      Take(StringRef(Packet.data(), Size).rtrim('\n'));
    }
    return true;
  }

  /// The first is the one that listens.
  std::vector<pollfd> Sockets;
  std::array<char, 8192> Packet;
  unsigned Deferrals = 0;
};

/// Places each record's stack, keeps it if that was asked for, and hands it to the judge.
class Pipeline {
public:
  Pipeline(Judge &Bench, raw_ostream *Kept) : Bench(Bench), Kept(Kept) {}

  void take(StringRef Record) {
    if (StackPlacer::isStack(Record))
      return take(Placer.place(Record));
    if (Kept && Kept->tell() < MaxLogBytes) {
      *Kept << Record << '\n';
      if (Kept->tell() >= MaxLogBytes)
        *Kept << "cut 0 0\n";
    }
    // The program is left to finish all the same.
    if (Problem.empty())
      Problem = toString(Bench.read(Record));
  }

  std::string Problem;

private:
  Judge &Bench;
  raw_ostream *Kept;
  StackPlacer Placer;
};

/// Puts a value before those that the user has set.
void prepend(Command &Program, const std::string &Name, const std::string &Value) {
  std::string Former = sys::Process::GetEnv(Name).value_or("");
  Program.Variables[Name] = Value + (Former.empty() ? "" : ":" + Former);
}

void addProbe(Command &Program, const Machine &Host, const ScratchFolder &Scratch) {
  // LD_PRELOAD cannot hold a path with a space or a colon.
  std::string Probe = Scratch / "libcuda-lint-probe.so";
  if (Host.Probe.find_first_of(" :") == std::string::npos ||
      sys::fs::create_link(Host.Probe, Probe))
    Probe = Host.Probe;
  prepend(Program, "LD_PRELOAD", Probe);
  // AddressSanitizer would refuse to come second.
  prepend(Program, "ASAN_OPTIONS", "verify_asan_link_order=0");
  Program.Variables["CUDA_INJECTION64_PATH"] = Probe;
  Program.Variables["CUDA_LINT_PROBE_LOG"] = Scratch / "log";
  if (!Host.Cupti.empty() && !sys::Process::GetEnv("CUDA_LINT_PROBE_CUPTI"))
    Program.Variables["CUDA_LINT_PROBE_CUPTI"] = Host.Cupti;
}

Expected<Exit> follow(const Command &Program, Inbox &Records, function_ref<void(StringRef)> Take,
                      unsigned Seconds) {
  using Clock = std::chrono::steady_clock;
  Expected<Child> Running = Child::start(Program);
  if (!Running)
    return Running.takeError();
  Clock::time_point Deadline = Clock::now() + std::chrono::seconds(Seconds);
  std::optional<Exit> Ending;
  while (!Ending) {
    Records.receive(PollMilliseconds, Take);
    Ending = Running->poll();
    if (Program.OutputFile.empty())
      HeldSignals::dropInterrupt();
    bool IsInterrupted = HeldSignals::isAnyWaiting();
    if (!Ending && (IsInterrupted || (Seconds && Clock::now() > Deadline))) {
      Running->stop();
      Ending = {Exit::TimedOut, static_cast<int>(Seconds)};
    }
    if (IsInterrupted)
      return createStringError("interrupted");
  }
  // What it left running may never fall silent.
  Deadline = Clock::now() + std::chrono::seconds(10);
  while (Records.receive(0, Take) && Clock::now() < Deadline) {
  }
  return *Ending;
}

} // namespace

Expected<Outcome> runUnderProbe(Command Program, const report::Report &Linted,
                                const api::Table &Table, const Machine &Host,
                                const RunOptions &Options) {
  HeldSignals Held;
  Expected<ScratchFolder> Scratch = ScratchFolder::create();
  if (!Scratch)
    return Scratch.takeError();
  Inbox Records;
  if (Error Failure = Records.listen(*Scratch / "log"))
    return Failure;
  std::error_code LogFailure;
  std::optional<raw_fd_ostream> Kept;
  if (!Options.LogFile.empty())
    Kept.emplace(Options.LogFile, LogFailure);
  if (LogFailure)
    return createFileError(Options.LogFile, LogFailure);

  addProbe(Program, Host, *Scratch);
  if (any_of(Linted.Files, [](const report::FileReport &Read) {
        return isPython(Read.File) && Read.Status != report::FileStatus::Skipped;
      }))
    Program.Variables["CUDA_LINT_PROBE_PYTHON"] = "1";
  Judge Bench(Linted, Table);
  Pipeline Stages(Bench, Kept ? &*Kept : nullptr);
  Expected<Exit> Ending =
      follow(Program, Records, [&](StringRef Record) { Stages.take(Record); }, Options.Seconds);
  if (!Ending)
    return Ending.takeError();
  Stages.take(exitRecord(*Ending));

  if (Kept) {
    Kept->flush();
    LogFailure = Kept->error();
    Kept->clear_error();
  }
  if (LogFailure)
    return createFileError(Options.LogFile, LogFailure);
  if (!Stages.Problem.empty())
    return createStringError(Stages.Problem);
  return Bench.finish();
}

} // namespace cudalint::confirm
