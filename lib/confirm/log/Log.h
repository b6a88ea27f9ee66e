// Turns the records of a log into events.
// docs/contributing/confirm-internals.md describes the format.
#pragma once

#include "confirm/log/Event.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <map>
#include <unordered_map>

namespace cudalint::confirm {

class LogListener {
public:
  virtual ~LogListener() = default;

  /// `Parent` is the process that this one is a fork of, or 0.
  virtual void onStart(uint32_t Process, uint32_t Parent) = 0;
  /// When the call returns or crashes, or else when its process is gone.
  virtual void onCall(const Call &Event) = 0;
  /// A crash outside any CUDA call.
  virtual void onCrash(const Crash &CrashInfo) = 0;
  /// A marked line ran.
  virtual void onMark(const Stack &Frames) = 0;
  /// The process ran its exit handlers.
  virtual void onEnd(uint32_t Process) = 0;
  /// Calls of the runtime will be missing from the log, for this reason.
  virtual void onRuntimeHidden(llvm::StringRef Reason) = 0;
  /// The log reached its size limit.
  virtual void onCut() = 0;
  virtual void onExit(Exit ExitStatus) = 0;
};

/// Holds only the stacks, which live as long as it does, and the calls that have not returned.
class LogReader {
public:
  explicit LogReader(LogListener &Listener) : Listener(Listener) {}

  /// Reads one record. A `stack` record must first go through `StackSymbolizer`.
  llvm::Error read(llvm::StringRef Record);

private:
  class Tokenizer;
  struct Process {
    std::unordered_map<uint64_t, const Stack *> Stacks;
    /// By thread.
    std::map<uint32_t, Call> OpenCalls;
  };

  void readRecord(Tokenizer &In);
  void readPlace(Tokenizer &In, Process &Writer);
  const Stack *stackOf(const Process &Writer, uint64_t Number) const;
  void close(Process &Writer, uint32_t Thread);
  void closeAll(Process &Writer);

  LogListener &Listener;
  std::map<uint32_t, Process> Processes;
  /// By their text, which all processes share.
  llvm::StringMap<Stack> Stacks;
  const Stack NoFrames;
  uint64_t RecordCount = 0;
};

/// Percent-encodes, and decodes, the characters that would end a word or a field.
std::string escape(llvm::StringRef Text);
std::string unescape(llvm::StringRef Field);

/// The last record of a log.
std::string exitRecord(Exit ExitStatus);

} // namespace cudalint::confirm
