// One line of the log. docs/contributing/confirm-internals.md describes the format.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace cudalint::probe {

/// Whether a log was asked for, and still takes records.
bool isLogging();
/// Opens this process's log, unless it is open.
void startLog();
/// Makes a forked child begin a log of its own.
void restartLogInChild();

/// It neither allocates nor buffers, so it works in a signal handler and a crash loses nothing.
class Record {
public:
  explicit Record(std::string_view Tag);

  /// Begins a word. A word that does not fit is left out whole, with all that follow it.
  Record &word(std::string_view Prefix = {});
  Record &literal(std::string_view Text);
  Record &decimal(int64_t Value);
  Record &address(uint64_t Value);
  Record &bytes(std::span<const unsigned char> Bytes);
  /// Escapes what would end a word or a field.
  Record &text(std::string_view Text);
  Record &comma() { return literal(","); }

  /// The line, with its end.
  std::string_view finish();
  void send();

private:
  std::array<char, 8192> Line;
  size_t Length = 0;
  size_t WordStart = 0;
  bool IsFull = false;
};

} // namespace cudalint::probe
