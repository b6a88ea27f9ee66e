#include "Stack.h"

#include "Python.h"
#include "Record.h"

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstdlib>

#include <execinfo.h>
#include <link.h>

namespace cudalint::probe {
namespace {

constexpr int MaxFrames = 48, MaxPythonFrames = 24;

/// The hashes of the stacks already logged. After a collision, a stack is simply logged again.
using StackCache = std::array<std::atomic<uint64_t>, 4096>;

StackCache &writtenStacks() {
  static constinit StackCache Cache{};
  return Cache;
}

struct Frame {
  uintptr_t Address;
  const char *Module = nullptr;
  uintptr_t Bias = 0;
};

int findModule(dl_phdr_info *Module, size_t, void *Data) {
  auto &Target = *static_cast<Frame *>(Data);
  for (const auto &Segment : std::span(Module->dlpi_phdr, Module->dlpi_phnum))
    if (Segment.p_type == PT_LOAD &&
        Target.Address - Module->dlpi_addr - Segment.p_vaddr < Segment.p_memsz) {
      Target.Module = *Module->dlpi_name ? Module->dlpi_name : "/proc/self/exe";
      Target.Bias = Module->dlpi_addr;
      return 1;
    }
  return 0;
}

uint64_t mix(uint64_t Hash, uint64_t Value) {
  Hash = (Hash ^ Value) * 0x9e3779b97f4a7c15;
  return Hash ^ Hash >> 29;
}

/// A native frame is given by an address inside its call instruction.
void writeStack(uint64_t Number, std::span<PythonFrame> Python, std::span<void *> ReturnAddresses) {
  Record Line("stack");
  Line.word().address(Number);
  for (const PythonFrame &PyFrame : Python)
    Line.word().text(PyFrame.File).comma().decimal(PyFrame.Line).comma();
  for (void *Address : ReturnAddresses) {
    Frame Native{reinterpret_cast<uintptr_t>(Address) - 1};
    char Path[PATH_MAX];
    if (dl_iterate_phdr(findModule, &Native) && realpath(Native.Module, Path))
      Line.word().text(Path).comma().address(Native.Address - Native.Bias);
    else
      Line.word("unknown,0x0");
  }
  Line.send();
}

} // namespace

uint64_t logStack(const void *Interrupted) {
  std::array<void *, MaxFrames> Buffer;
  std::span<void *> Frames(Buffer.data(), backtrace(Buffer.data(), MaxFrames));
  if (auto Top = std::ranges::find(Frames, Interrupted); Interrupted && Top != Frames.end()) {
    Frames = {Top, Frames.end()};
    Frames[0] = static_cast<char *>(Frames[0]) + 1;
  }
  uint64_t Number = 1;
  for (void *Address : Frames)
    Number = mix(Number, reinterpret_cast<uintptr_t>(Address));
  // The interpreter cannot be asked from a signal handler.
  std::array<PythonFrame, MaxPythonFrames> PythonBuffer;
  std::span<PythonFrame> Python =
      Interrupted ? std::span<PythonFrame>() : pythonFrames(PythonBuffer);
  for (const PythonFrame &PyFrame : Python)
    Number = mix(mix(Number, std::hash<std::string_view>()(PyFrame.File)), PyFrame.Line);
  std::atomic<uint64_t> &Slot = writtenStacks()[Number % writtenStacks().size()];
  if (Slot != Number) {
    // In this order, so that no other thread names the stack before it is in the log.
    writeStack(Number, Python, Frames);
    Slot = Number;
  }
  return Number;
}

void forgetStacks() {
  for (std::atomic<uint64_t> &Slot : writtenStacks())
    Slot = 0;
}

void prepareUnwinder() {
  void *Top;
  backtrace(&Top, 1);
}

} // namespace cudalint::probe
