// Follows the life of the process: its forks, its crash or its end, and the marked lines it
// reaches.
#include "Record.h"
#include "Stack.h"

#include <cerrno>
#include <csignal>
#include <cstdlib>

#include <link.h>
#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

namespace cudalint::probe {
namespace {

using Handler = void(int, siginfo_t *, void *);

greg_t &instructionOf(void *Context) {
  return static_cast<ucontext_t *>(Context)->uc_mcontext.gregs[REG_RIP];
}

/// Logs the crash, then raises the signal again with its default action.
void onCrash(int Signal, siginfo_t *Info, void *Context) {
  if (Info && Context) {
    uint64_t Stack = logStack(reinterpret_cast<void *>(instructionOf(Context)));
    uint64_t Address = Info->si_code > 0 ? reinterpret_cast<uint64_t>(Info->si_addr) : 0;
    Record("crash").word().address(Stack).word().decimal(Signal).word().address(Address).send();
  }
  signal(Signal, SIG_DFL);
  raise(Signal);
}

/// Does nothing, and returns false, if the program already handles or ignores the signal.
bool installHandler(int Signal, Handler *Callback) {
  struct sigaction Action{};
  if (sigaction(Signal, nullptr, &Action) != 0 || Action.sa_handler != SIG_DFL)
    return false;
  Action.sa_sigaction = Callback;
  Action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  return sigaction(Signal, &Action, nullptr) == 0;
}

/// A breakpoint that fires once. The harness marks a fixture's faulty line with it, to learn
/// whether a line with no CUDA call ran.
struct Mark {
  unsigned char *Instruction = nullptr;
  unsigned char FirstByte = 0;
};

std::span<Mark> marks() {
  static constinit std::array<Mark, 64> Marks{};
  return Marks;
}

void onBreakpoint(int Signal, siginfo_t *Info, void *Context) {
  auto *NextInstruction = reinterpret_cast<unsigned char *>(instructionOf(Context));
  for (const Mark &M : marks())
    if (M.Instruction == NextInstruction - 1) {
      int SavedError = errno;
      *M.Instruction = M.FirstByte;
      --instructionOf(Context);
      uint64_t Stack = logStack(M.Instruction);
      Record("mark").word().address(Stack).send();
      errno = SavedError;
      return;
    }
  onCrash(Signal, Info, Context);
}

uintptr_t programBias() {
  uintptr_t Bias = 0;
  dl_iterate_phdr(
      [](dl_phdr_info *Program, size_t, void *Data) {
        *static_cast<uintptr_t *>(Data) = Program->dlpi_addr;
        return 1;
      },
      &Bias);
  return Bias;
}

/// `List` holds distinct addresses in the executable, in hexadecimal, with spaces between.
void placeMarks(const char *List) {
  constexpr unsigned char Breakpoint = 0xcc;
  const uintptr_t PageSize = sysconf(_SC_PAGESIZE);
  for (Mark &M : marks()) {
    char *End;
    uintptr_t Address = programBias() + strtoull(List, &End, 16);
    if (End == List || mprotect(reinterpret_cast<void *>(Address - Address % PageSize), PageSize,
                                PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
      return;
    List = End;
    M.Instruction = reinterpret_cast<unsigned char *>(Address);
    M.FirstByte = *M.Instruction;
    *M.Instruction = Breakpoint;
  }
}

[[gnu::constructor]] void onLoad() {
  if (!isLogging())
    return;
  int SavedError = errno;
  startLog();
  prepareUnwinder();
  pthread_atfork(nullptr, nullptr, [] {
    restartLogInChild();
    forgetStacks();
  });
  for (int Signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL})
    installHandler(Signal, onCrash);
  if (const char *List = getenv("CUDA_LINT_PROBE_MARKS");
      List && installHandler(SIGTRAP, onBreakpoint)) {
    placeMarks(List);
    // They mean nothing in a program that this one starts.
    unsetenv("CUDA_LINT_PROBE_MARKS");
  }
  errno = SavedError;
}

[[gnu::destructor]] void onExit() { Record("end").send(); }

} // namespace
} // namespace cudalint::probe
