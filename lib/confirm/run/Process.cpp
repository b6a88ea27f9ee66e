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

constexpr int TerminationSignals[] = {SIGINT, SIGTERM, SIGHUP};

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

std::vector<std::string> environmentOf(const Command &Cmd) {
  std::vector<std::string> Settings;
  for (char **Setting = environ; *Setting; ++Setting)
    if (!Cmd.Variables.contains(StringRef(*Setting).split('=').first.str()))
      Settings.emplace_back(*Setting);
  for (const auto &[Name, Value] : Cmd.Variables)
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

BlockedSignals::BlockedSignals() {
  sigset_t Mask = setOf(TerminationSignals);
  pthread_sigmask(SIG_BLOCK, &Mask, &SavedMask);
}

BlockedSignals::~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &SavedMask, nullptr); }

bool BlockedSignals::isAnyPending() {
  sigset_t Pending;
  sigpending(&Pending);
  // A blocked signal is pending even if it is ignored, as under nohup.
  return any_of(TerminationSignals, [&](int Signal) {
    struct sigaction Action;
    return sigismember(&Pending, Signal) && sigaction(Signal, nullptr, &Action) == 0 &&
           Action.sa_handler != SIG_IGN;
  });
}

bool BlockedSignals::dropInterrupt() {
  sigset_t Interrupt = setOf(SIGINT);
  timespec NoWait{};
  return sigtimedwait(&Interrupt, nullptr, &NoWait) == SIGINT;
}

Expected<Child> Child::start(const Command &Cmd) {
  bool IsDetached = !Cmd.OutputFile.empty();
  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  if (IsDetached) {
    const char *Input = Cmd.InputFile.empty() ? "/dev/null" : Cmd.InputFile.c_str();
    posix_spawn_file_actions_addopen(&Files, STDIN_FILENO, Input, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&Files, STDERR_FILENO, Cmd.OutputFile.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
  }
  if (IsDetached || Cmd.PrintsToStandardError)
    posix_spawn_file_actions_adddup2(&Files, STDERR_FILENO, STDOUT_FILENO);

  // The program must not inherit the signals that cuda-lint ignores or blocks.
  sigset_t Restored = setOf(SIGXFSZ), Mask = setOf({});
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setsigdefault(&Attributes, &Restored);
  posix_spawnattr_setsigmask(&Attributes, &Mask);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK |
                                            (IsDetached ? POSIX_SPAWN_SETPGROUP : 0));

  std::vector<std::string> Words = Cmd.Words, Settings = environmentOf(Cmd);
  pid_t Id = 0;
  // posix_spawn can change the folder only from glibc 2.29 on, and a release runs on 2.28.
  SmallString<128> OwnFolder;
  int Failure = 0;
  if (!Cmd.Folder.empty()) {
    std::error_code Unknown = sys::fs::current_path(OwnFolder);
    Failure = (Unknown ? Unknown : sys::fs::set_current_path(Cmd.Folder)).value();
  }
  if (!Failure)
    Failure = posix_spawnp(&Id, Words.front().c_str(), &Files, &Attributes,
                           pointersTo(Words).data(), pointersTo(Settings).data());
  if (!OwnFolder.empty())
    sys::fs::set_current_path(OwnFolder);
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Files);
  if (Failure)
    return createStringError("cannot run " + Words.front() + ": " +
                             std::generic_category().message(Failure));
  return Child(Id, IsDetached);
}

Expected<std::optional<Exit>> Child::wait(bool Blocks) {
  int Status = 0;
  pid_t Ended = sys::RetryAfterSignal(-1, waitpid, Id, &Status, Blocks ? 0 : WNOHANG);
  if (Ended < 0)
    return createStringError("cannot tell how the program ended: " + errnoAsErrorCode().message());
  if (Ended == 0)
    return std::nullopt;
  return WIFSIGNALED(Status) ? Exit{Exit::Signalled, WTERMSIG(Status)}
                             : Exit{Exit::Returned, WEXITSTATUS(Status)};
}

void Child::stop() {
  kill(LeadsGroup ? -Id : Id, SIGKILL);
  // How a killed process ended is known.
  consumeError(wait(/*Blocks=*/true).takeError());
}

Expected<std::string> runTool(ArrayRef<std::string> Words) {
  Expected<ScratchFolder> Scratch = ScratchFolder::create();
  if (!Scratch)
    return Scratch.takeError();
  std::string File = *Scratch / "output", ErrorMessage;
  int Status = sys::ExecuteAndWait(Words.front(), SmallVector<StringRef>(Words), std::nullopt,
                                   {StringRef(), File, File}, /*SecondsToWait=*/0,
                                   /*MemoryLimit=*/0, &ErrorMessage);
  auto Output = MemoryBuffer::getFile(File);
  std::string Text = Output ? (*Output)->getBuffer().str() : "";
  if (Status != 0)
    return createStringError(Text + ErrorMessage);
  return Text;
}

} // namespace cudalint::confirm
