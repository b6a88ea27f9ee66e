// Starts other programs, and keeps their files out of the user's folders.
#pragma once

#include "confirm/log/Event.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <csignal>
#include <map>

#include <sys/types.h>

namespace cudalint::confirm {

/// A private temporary folder, which the destructor removes with its contents.
class ScratchFolder {
public:
  static llvm::Expected<ScratchFolder> create();
  ScratchFolder(ScratchFolder &&Other) : Path(std::exchange(Other.Path, "")) {}
  ~ScratchFolder();

  std::string operator/(const llvm::Twine &Name) const { return (Path + "/" + Name).str(); }

private:
  explicit ScratchFolder(std::string Path) : Path(std::move(Path)) {}

  std::string Path;
};

/// Blocks SIGINT, SIGTERM and SIGHUP for its lifetime, so that objects declared after it are
/// cleaned up before a signal ends the process. Threads started meanwhile never receive them.
class BlockedSignals {
public:
  BlockedSignals();
  BlockedSignals(const BlockedSignals &) = delete;
  ~BlockedSignals();

  static bool isAnyPending();
  /// Forgets a Ctrl-C that was meant for a child. Returns whether there was one.
  static bool dropInterrupt();

private:
  sigset_t SavedMask;
};

struct Command {
  std::vector<std::string> Words;
  /// Set over this process's environment.
  std::map<std::string, std::string> Variables;
  /// Empty for the working folder. With another, no other thread may be at work during the start.
  std::string Folder;
  /// If given, the file that takes all its output. It is then cut off from the terminal, so that
  /// all that it starts can be stopped with it.
  std::string OutputFile;
  /// The input of a command with an `OutputFile`; empty for none.
  std::string InputFile;
  /// Leaves standard output to a report that a script will read.
  bool PrintsToStandardError = false;
};

class Child {
public:
  static llvm::Expected<Child> start(const Command &Cmd);

  /// How it ended, once it has. It fails if the system has kept no status for the process.
  llvm::Expected<std::optional<Exit>> poll() { return wait(/*Blocks=*/false); }
  void stop();

private:
  Child(pid_t Id, bool LeadsGroup) : Id(Id), LeadsGroup(LeadsGroup) {}
  llvm::Expected<std::optional<Exit>> wait(bool Blocks);

  pid_t Id;
  bool LeadsGroup;
};

/// Runs a tool to its end and gives its output. If it fails, the error holds that output.
llvm::Expected<std::string> runTool(llvm::ArrayRef<std::string> Words);

} // namespace cudalint::confirm
