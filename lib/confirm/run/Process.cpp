// LLVM's own launcher cannot choose a child's folder or process group.

#include "confirm/run/Process.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace cudalint::confirm {
namespace {

constexpr int EndingSignals[] = {SIGINT, SIGTERM, SIGHUP};

sigset_t setOf(ArrayRef<int> Signals) {
  sigset_t Set;
  sigemptyset(&Set);
  for (int Signal : Signals)
    sigaddset(&Set, Signal);
  return Set;
}

std::vector<char *> pointersTo(std::vector<std::string> &Words) {
  std::vector<char *> Pointers;
  for (std::string &Word : Words)
    Pointers.push_back(Word.data());
  Pointers.push_back(nullptr);
  return Pointers;
}

std::vector<std::string> environmentOf(const Command &Given) {
  std::vector<std::string> Settings;
  for (char **Setting = environ; *Setting; ++Setting)
    if (!Given.Variables.contains(StringRef(*Setting).split('=').first.str()))
      Settings.emplace_back(*Setting);
  for (const auto &[Name, Value] : Given.Variables)
    Settings.push_back(Name + "=" + Value);
  return Settings;
}

} // namespace

Expected<ScratchFolder> ScratchFolder::create() {
  SmallString<128> Path;
  if (std::error_code Failure = sys::fs::createUniqueDirectory("cuda-lint", Path))
    return createStringError("cannot make a temporary folder: " + Failure.message());
  sys::fs::setPermissions(Path, sys::fs::owner_all);
  sys::fs::make_absolute(Path);
  return ScratchFolder(Path.str().str());
}

ScratchFolder::~ScratchFolder() {
  if (!Path.empty())
    sys::fs::remove_directories(Path);
}

HeldSignals::HeldSignals() {
  sigset_t Held = setOf(EndingSignals);
  pthread_sigmask(SIG_BLOCK, &Held, &FormerMask);
}

HeldSignals::~HeldSignals() { pthread_sigmask(SIG_SETMASK, &FormerMask, nullptr); }

bool HeldSignals::isAnyWaiting() {
  sigset_t Waiting;
  sigpending(&Waiting);
  // One that is ignored, as under nohup, waits too while it is held.
  return any_of(EndingSignals, [&](int Signal) {
    struct sigaction Action;
    return sigismember(&Waiting, Signal) && sigaction(Signal, nullptr, &Action) == 0 &&
           Action.sa_handler != SIG_IGN;
  });
}

void HeldSignals::dropInterrupt() {
  sigset_t Interrupt = setOf(SIGINT);
  timespec NoWait{};
  sigtimedwait(&Interrupt, nullptr, &NoWait);
}

Expected<Child> Child::start(const Command &Given) {
  bool IsDetached = !Given.OutputFile.empty();
  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  if (IsDetached) {
    posix_spawn_file_actions_addopen(&Files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&Files, STDERR_FILENO, Given.OutputFile.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
  }
  if (IsDetached || Given.PrintsToStandardError)
    posix_spawn_file_actions_adddup2(&Files, STDERR_FILENO, STDOUT_FILENO);
  if (!Given.Folder.empty())
    posix_spawn_file_actions_addchdir_np(&Files, Given.Folder.c_str());

  // The program must not inherit the signals that cuda-lint ignores or holds.
  sigset_t Restored = setOf(SIGXFSZ), Held = setOf({});
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setsigdefault(&Attributes, &Restored);
  posix_spawnattr_setsigmask(&Attributes, &Held);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK |
                                            (IsDetached ? POSIX_SPAWN_SETPGROUP : 0));

  std::vector<std::string> Words = Given.Words, Settings = environmentOf(Given);
  pid_t Id = 0;
  int Failure = posix_spawnp(&Id, Words.front().c_str(), &Files, &Attributes,
                             pointersTo(Words).data(), pointersTo(Settings).data());
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Files);
  if (Failure)
    return createStringError("cannot run " + Words.front() + ": " +
                             std::generic_category().message(Failure));
  return Child(Id, IsDetached);
}

std::optional<Exit> Child::wait(bool Blocks) {
  int Status = 0;
  if (sys::RetryAfterSignal(-1, waitpid, Id, &Status, Blocks ? 0 : WNOHANG) == 0)
    return std::nullopt;
  return WIFSIGNALED(Status) ? Exit{Exit::Signalled, WTERMSIG(Status)}
                             : Exit{Exit::Returned, WEXITSTATUS(Status)};
}

void Child::stop() {
  kill(LeadsGroup ? -Id : Id, SIGKILL);
  wait(/*Blocks=*/true);
}

Expected<std::string> runTool(ArrayRef<std::string> Words) {
  Expected<ScratchFolder> Scratch = ScratchFolder::create();
  if (!Scratch)
    return Scratch.takeError();
  std::string File = *Scratch / "output", Obstacle;
  int Status = sys::ExecuteAndWait(Words.front(), SmallVector<StringRef>(Words), std::nullopt,
                                   {StringRef(), File, File}, /*SecondsToWait=*/0,
                                   /*MemoryLimit=*/0, &Obstacle);
  auto Output = MemoryBuffer::getFile(File);
  std::string Text = Output ? (*Output)->getBuffer().str() : "";
  if (Status != 0)
    return createStringError(Text + Obstacle);
  return Text;
}

} // namespace cudalint::confirm
