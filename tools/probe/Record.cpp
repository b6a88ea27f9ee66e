#include "Record.h"

#include <atomic>
#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <cstring>

#include <fcntl.h>
#include <pthread.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

namespace cudalint::probe {
namespace {

/// A socket's reader keeps up with any number of calls. A file stops growing here.
constexpr size_t FileLimit = size_t{16} << 20;
/// Above the descriptors that a program counts on getting.
constexpr int FirstDescriptor = 700;

struct Sink {
  pthread_once_t Once = PTHREAD_ONCE_INIT;
  int Descriptor = -1;
  bool IsSocket = false;
  /// The process that this one is a fork of, or 0.
  pid_t Parent = 0;
  std::atomic<bool> IsClosed = false;
  std::atomic<size_t> Written = 0;
};

Sink &sink() {
  static constinit Sink Instance;
  return Instance;
}

/// Copied when the probe is loaded, because the program may change its environment.
const char *logPath() {
  static const char *const Path = [] {
    const char *Value = getenv("CUDA_LINT_PROBE_LOG");
    return Value ? strdup(Value) : nullptr;
  }();
  return Path;
}

/// Each record is one packet, so that those of several threads never mix.
int connectTo(const char *Path) {
  sockaddr_un Address{.sun_family = AF_UNIX};
  strncpy(Address.sun_path, Path, sizeof Address.sun_path - 1);
  int Socket = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
  if (Socket < 0 || connect(Socket, reinterpret_cast<sockaddr *>(&Address), sizeof Address) == 0)
    return Socket;
  close(Socket);
  return -1;
}

int moveToHighDescriptor(int Descriptor) {
  int Moved = fcntl(Descriptor, F_DUPFD_CLOEXEC, FirstDescriptor);
  if (Moved < 0)
    return Descriptor;
  close(Descriptor);
  return Moved;
}

void writeAll(std::string_view Text) {
  Sink &Log = sink();
  while (!Text.empty()) {
    ssize_t Count = Log.IsSocket ? send(Log.Descriptor, Text.data(), Text.size(), MSG_NOSIGNAL)
                                 : write(Log.Descriptor, Text.data(), Text.size());
    if (Count < 0 && errno == EINTR)
      continue;
    if (Count <= 0) {
      Log.IsClosed = true;
      return;
    }
    Text.remove_prefix(Count);
  }
}

void openLog() {
  Sink &Log = sink();
  struct stat Status;
  Log.IsSocket = stat(logPath(), &Status) == 0 && S_ISSOCK(Status.st_mode);
  Log.Descriptor = moveToHighDescriptor(
      Log.IsSocket ? connectTo(logPath())
                   : open(logPath(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600));
  writeAll(Record("start").word().decimal(Log.Parent).finish());
}

} // namespace

bool isLogging() { return logPath() && !sink().IsClosed; }

void startLog() { pthread_once(&sink().Once, openLog); }

void restartLogInChild() {
  Sink &Log = sink();
  if (Log.Descriptor >= 0)
    close(Log.Descriptor);
  Log.Descriptor = -1;
  Log.Once = PTHREAD_ONCE_INIT;
  Log.Parent = getppid();
}

Record::Record(std::string_view Tag) {
  // glibc has gettid only from 2.30 on.
  literal(Tag).word().decimal(getpid()).word().decimal(syscall(SYS_gettid));
}

Record &Record::word(std::string_view Prefix) {
  WordStart = Length;
  return literal(" ").literal(Prefix);
}

Record &Record::literal(std::string_view Text) {
  if (IsFull)
    return *this;
  IsFull = Length + Text.size() >= Line.size();
  if (IsFull)
    Length = WordStart;
  else
    for (char Character : Text)
      Line[Length++] = Character;
  return *this;
}

Record &Record::decimal(int64_t Value) {
  char Digits[24];
  return literal({Digits, std::to_chars(Digits, std::end(Digits), Value).ptr});
}

Record &Record::address(uint64_t Value) {
  char Digits[24];
  return literal("0x").literal({Digits, std::to_chars(Digits, std::end(Digits), Value, 16).ptr});
}

Record &Record::bytes(std::span<const unsigned char> Bytes) {
  constexpr std::string_view Hex = "0123456789abcdef";
  for (unsigned char Byte : Bytes) {
    const char Pair[] = {Hex[Byte >> 4], Hex[Byte & 15]};
    literal({Pair, 2});
  }
  return *this;
}

Record &Record::text(std::string_view Text) {
  for (const char &Character : Text) {
    auto Byte = static_cast<unsigned char>(Character);
    if (Byte <= ' ' || Byte > '~' || Byte == '%' || Byte == ',')
      literal("%").bytes({&Byte, 1});
    else
      literal({&Character, 1});
  }
  return *this;
}

std::string_view Record::finish() {
  Line[Length] = '\n';
  return {Line.data(), Length + 1};
}

void Record::send() {
  if (!isLogging())
    return;
  startLog();
  Sink &Log = sink();
  if (Log.IsSocket || Log.Written.fetch_add(Length + 1) + Length < FileLimit)
    writeAll(finish());
  else if (!Log.IsClosed.exchange(true))
    writeAll(Record("cut").finish());
}

} // namespace cudalint::probe
