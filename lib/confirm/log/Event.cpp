// Questions that one event can answer alone.

#include "confirm/log/Event.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

#include <csignal>
#include <cstring>

using namespace llvm;

namespace cudalint::confirm {
namespace {

std::string signalName(int Signal) {
  static constexpr std::pair<int, StringLiteral> Names[] = {
      {SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"}, {SIGABRT, "SIGABRT"}, {SIGFPE, "SIGFPE"},
      {SIGILL, "SIGILL"},   {SIGINT, "SIGINT"}, {SIGKILL, "SIGKILL"}, {SIGTERM, "SIGTERM"}};
  for (auto [Number, Name] : Names)
    if (Number == Signal)
      return Name.str();
  return "signal " + std::to_string(Signal);
}

/// The runtime and the driver number these alike: an illegal address, a time-out, an assertion, and
/// the hardware's exceptions from a stack error to an unspecified launch failure.
bool isSticky(const Status &Code) {
  return Code.Value == 700 || Code.Value == 702 || Code.Value == 710 ||
         (Code.Value >= 714 && Code.Value <= 719);
}

} // namespace

std::string hex(uint64_t Value) { return "0x" + utohexstr(Value, /*LowerCase=*/true); }

StringRef Memory::title() const {
  static constexpr StringLiteral Titles[] = {"an address in no allocation", "pageable host memory",
                                             "pinned host memory", "device memory",
                                             "managed memory"};
  return Titles[Space];
}

SmallVector<uint64_t> KernelParameter::words() const {
  SmallVector<uint64_t> Words;
  for (size_t Start = 0; Start + 8 <= Bytes.size(); Start += 8)
    Words.push_back(support::endian::read64le(Bytes.data() + Start));
  return Words;
}

std::string Crash::text() const {
  return "crashed with " + signalName(Signal) + (Address ? " at " + hex(Address) : "");
}

bool Call::showsAllArguments() const {
  return HasAllParameters && all_of(Parameters, std::mem_fn(&KernelParameter::isFullyRead));
}

const Status *Call::stickyError() const {
  return isSticky(Result) ? &Result : isSticky(Inner) ? &Inner : nullptr;
}

std::string Call::outcome() const {
  if (CrashInfo)
    return CrashInfo->text();
  if (!HasReturned)
    return "never returned";
  if (!Result)
    return "returned success";
  return "returned " + Result.text() + (stickyError() == &Inner ? " for " + Inner.text() : "");
}

const Memory *Call::memoryAt(uint64_t Address) const {
  auto It =
      find_if(Pointers, [&](const Memory &Candidate) { return Candidate.Address == Address; });
  return It == Pointers.end() ? nullptr : &*It;
}

std::optional<std::string> Call::textAt(uint64_t Address) const {
  for (const Peek &Sample : Inputs)
    if (size_t End = Sample.Bytes.find('\0'); Sample.Address == Address && End != std::string::npos)
      return Sample.Bytes.substr(0, End);
  return std::nullopt;
}

std::optional<uint64_t> load(const std::vector<Peek> &Peeks, uint64_t Address, uint64_t Size) {
  for (const Peek &Sample : Peeks) {
    uint64_t Offset = Address - Sample.Address, Value = 0;
    if (Size > sizeof Value || Offset >= Sample.Bytes.size() || Size > Sample.Bytes.size() - Offset)
      continue;
    std::memcpy(&Value, Sample.Bytes.data() + Offset, Size);
    return Value;
  }
  return std::nullopt;
}

std::string Exit::text() const {
  if (Kind == TimedOut)
    return "was stopped at its limit of " + std::to_string(Number) + " s";
  if (Kind == Signalled)
    return "was ended by " + signalName(Number);
  return "exited with status " + std::to_string(Number);
}

} // namespace cudalint::confirm
