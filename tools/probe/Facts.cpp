#include "Facts.h"

#include <cuda.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <optional>

#include <dlfcn.h>
#include <sys/uio.h>
#include <unistd.h>

namespace cudalint::probe {
namespace {

constexpr size_t MaxPeek = 256;
constexpr size_t MaxKernelParameters = 64;
constexpr unsigned MaxKernelNames = 512;

/// A function of the driver that the program has loaded. Handles and addresses pass as integers,
/// so that the headers need not be new enough to declare it.
class DriverFunction {
public:
  constexpr explicit DriverFunction(const char *Name) : Name(Name) {}

  template <typename... Types> CUresult operator()(Types... Arguments) {
    if (!Address)
      if (void *Driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD))
        Address = dlsym(Driver, Name);
    if (!Address)
      return CUDA_ERROR_NOT_INITIALIZED;
    return reinterpret_cast<CUresult (*)(Types...)>(Address.load())(Arguments...);
  }

private:
  const char *Name;
  std::atomic<void *> Address = nullptr;
};

/// Reads with a system call, so that a bad address gives a short count instead of a crash.
size_t readHost(uint64_t Address, void *Buffer, size_t Size) {
  iovec Local{Buffer, Size}, Remote{reinterpret_cast<void *>(Address), Size};
  return std::max<ssize_t>(process_vm_readv(getpid(), &Local, 1, &Remote, 1, 0), 0);
}

/// A sandbox may forbid process_vm_readv.
bool canReadHost() {
  char Source = 0, Copy;
  return readHost(reinterpret_cast<uint64_t>(&Source), &Copy, 1) == 1;
}

std::optional<uint64_t> readWord(uint64_t Address) {
  uint64_t Word;
  if (readHost(Address, &Word, sizeof Word) != sizeof Word)
    return std::nullopt;
  return Word;
}

struct HostBytes {
  HostBytes(uint64_t Address, size_t MaxSize)
      : Size(readHost(Address, Data.data(), std::min(MaxSize, MaxPeek))) {}
  std::span<const unsigned char> all() const { return {Data.data(), Size}; }

  std::array<unsigned char, MaxPeek> Data;
  size_t Size;
};

struct Allocation {
  enum Spaces : uint8_t { Unknown, NotCuda, Pinned, Device, Managed };

  Spaces Space = Unknown;
  uint64_t Base = 0;
  uint64_t Size = 0;

  /// Reading managed memory would move it, and may collide with a kernel.
  bool isOnHost() const { return Space != Device && Space != Managed; }
};

Allocation queryAllocation(uint64_t Address) {
  static constinit DriverFunction GetAttributes("cuPointerGetAttributes");
  CUpointer_attribute Attributes[] = {
      CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
      CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  Allocation Alloc;
  unsigned Type = 0, IsManaged = 0;
  void *Values[] = {&Type, &IsManaged, &Alloc.Base, &Alloc.Size};
  CUresult Status = GetAttributes(4U, +Attributes, +Values, Address);
  if (Status == CUDA_ERROR_NOT_INITIALIZED || (Status == CUDA_SUCCESS && Type == 0))
    return {Allocation::NotCuda};
  if (Status != CUDA_SUCCESS)
    return {};
  Alloc.Space = IsManaged                    ? Allocation::Managed
                : Type == CU_MEMORYTYPE_HOST ? Allocation::Pinned
                                             : Allocation::Device;
  return Alloc;
}

void addPeek(Record &Line, uint64_t Address, const HostBytes &Contents) {
  if (Contents.Size)
    Line.word("peek=").address(Address).comma().bytes(Contents.all());
}

void describeWords(Record &Line, std::span<const unsigned char> Data) {
  for (; Data.size() >= 8; Data = Data.subspan(8)) {
    uint64_t Word;
    memcpy(&Word, Data.data(), sizeof Word);
    bool MayBeAddress = Word >= (1U << 16) && Word < (uint64_t{1} << 47);
    if (MayBeAddress)
      describeMemory(Line, Word, 0);
  }
}

void describeParameter(Record &Line, size_t Offset, size_t Size, std::optional<uint64_t> Value) {
  Line.word("param=").decimal(Offset).comma().decimal(Size);
  if (!Value || !canReadHost())
    return;
  HostBytes Contents(*Value, queryAllocation(*Value).isOnHost() ? Size : 0);
  if (Contents.Size == 0) {
    if (queryAllocation(*Value).Space != Allocation::Managed)
      Line.comma().literal("unreadable").comma().address(*Value);
    return;
  }
  Line.comma().bytes(Contents.all());
  describeWords(Line, Contents.all());
}

/// Adds the size of the buffer that a launch's `extra` list names, and returns its address.
std::optional<uint64_t> describePackedBuffer(Record &Line, uint64_t Extra) {
  std::optional<uint64_t> Buffer;
  for (unsigned Pair = 0; Pair < 2; ++Pair, Extra += 16) {
    std::optional<uint64_t> Key = readWord(Extra), Value = readWord(Extra + 8);
    if (!Key || !Value || *Key == reinterpret_cast<uint64_t>(CU_LAUNCH_PARAM_END))
      break;
    if (*Key == reinterpret_cast<uint64_t>(CU_LAUNCH_PARAM_BUFFER_POINTER))
      Buffer = Value;
    else if (std::optional<uint64_t> Size = readWord(*Value))
      Line.word("packed=").decimal(*Size);
  }
  return Buffer;
}

/// A launch takes either a CUfunction or a CUkernel, and each has its own queries.
struct KernelQueries {
  DriverFunction GetName, GetParameter, Count, Enumerate;
};

KernelQueries &functionQueries() {
  static constinit KernelQueries Queries{
      DriverFunction("cuFuncGetName"), DriverFunction("cuFuncGetParamInfo"),
      DriverFunction("cuModuleGetFunctionCount"), DriverFunction("cuModuleEnumerateFunctions")};
  return Queries;
}

KernelQueries &kernelQueries() {
  static constinit KernelQueries Queries{
      DriverFunction("cuKernelGetName"), DriverFunction("cuKernelGetParamInfo"),
      DriverFunction("cuLibraryGetKernelCount"), DriverFunction("cuLibraryEnumerateKernels")};
  return Queries;
}

bool addKernelName(Record &Line, KernelQueries &Queries, uint64_t Kernel) {
  const char *Name = nullptr;
  if (Queries.GetName(&Name, Kernel) != CUDA_SUCCESS || !Name)
    return false;
  Line.word("kernel=").text({Name, strnlen(Name, MaxPeek)});
  return true;
}

void describeKernels(Record &Line, KernelQueries &Queries, uint64_t Owner) {
  std::array<uint64_t, MaxKernelNames> Kernels;
  unsigned Count = 0;
  if (Queries.Count(&Count, Owner) != CUDA_SUCCESS || Count > MaxKernelNames ||
      (Count && Queries.Enumerate(Kernels.data(), Count, Owner) != CUDA_SUCCESS))
    return;
  Line.word("kernels=").decimal(Count);
  for (uint64_t Kernel : std::span(Kernels.data(), Count))
    addKernelName(Line, Queries, Kernel);
}

} // namespace

void describeMemory(Record &Line, uint64_t Address, size_t PeekSize) {
  if (!Address)
    return;
  Allocation Alloc = queryAllocation(Address);
  if (Alloc.Space > Allocation::NotCuda) {
    constexpr std::string_view Names[] = {"pinned", "device", "managed"};
    Line.word("mem=").address(Address).comma().literal(Names[Alloc.Space - Allocation::Pinned]);
    Line.comma().address(Alloc.Base).comma().decimal(Alloc.Size);
  }
  if (!Alloc.isOnHost())
    return;
  HostBytes Contents(Address, std::max<size_t>(PeekSize, 1));
  if (Alloc.Space == Allocation::NotCuda && (Contents.Size || canReadHost()))
    Line.word("mem=").address(Address).comma().literal(Contents.Size ? "pageable" : "unmapped");
  if (PeekSize)
    addPeek(Line, Address, Contents);
}

void describeFields(Record &Line, uint64_t Address, size_t Size) {
  if (!Address || !queryAllocation(Address).isOnHost())
    return;
  HostBytes Contents(Address, Size);
  addPeek(Line, Address, Contents);
  // A struct that holds a pointer is a whole number of words. A dim3 is not.
  if (Size % 8 == 0)
    describeWords(Line, Contents.all());
}

void describeResult(Record &Line, uint64_t Address) {
  if (Address && queryAllocation(Address).isOnHost())
    addPeek(Line, Address, HostBytes(Address, 8));
}

void describeText(Record &Line, uint64_t Address) {
  HostBytes Contents(Address, queryAllocation(Address).isOnHost() ? MaxPeek : 0);
  Contents.Size = std::min<size_t>(Contents.Size, std::ranges::find(Contents.all(), 0) -
                                                      Contents.all().begin() + 1);
  addPeek(Line, Address, Contents);
}

void describeContext(Record &Line) {
  static constinit DriverFunction GetCurrent("cuCtxGetCurrent");
  CUcontext Context = nullptr;
  CUresult Status = GetCurrent(&Context);
  if (Status == CUDA_ERROR_NOT_INITIALIZED)
    Line.word("context=uninitialised");
  else if (Status == CUDA_SUCCESS)
    Line.word(Context ? "context=current" : "context=none");
}

void describeKernel(Record &Line, uint64_t Function, uint64_t Arguments, uint64_t Extra) {
  if (!Function)
    return;
  KernelQueries *Queries = &functionQueries();
  if (!addKernelName(Line, *Queries, Function))
    if (Queries = &kernelQueries(); !addKernelName(Line, *Queries, Function))
      return;
  std::optional<uint64_t> Packed = Extra ? describePackedBuffer(Line, Extra) : std::nullopt;
  for (size_t Index = 0; Index < MaxKernelParameters; ++Index) {
    size_t Offset = 0, Size = 0;
    CUresult Status = Queries->GetParameter(Function, Index, &Offset, &Size);
    if (Status == CUDA_ERROR_INVALID_VALUE)
      Line.word("params=").decimal(Index);
    if (Status != CUDA_SUCCESS)
      return;
    std::optional<uint64_t> Value;
    if (Arguments)
      Value = readWord(Arguments + 8 * Index);
    else if (Packed)
      Value = *Packed + Offset;
    describeParameter(Line, Offset, Size, Value);
  }
}

void describeModule(Record &Line, uint64_t Module) {
  describeKernels(Line, functionQueries(), Module);
}

void describeLibrary(Record &Line, uint64_t Library) {
  describeKernels(Line, kernelQueries(), Library);
}

} // namespace cudalint::probe
