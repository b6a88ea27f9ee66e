// Inspects launches and lookups against what the driver says of the kernel.

#include "confirm/inspect/Inspect.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;
using cudalint::api::Verb;

namespace cudalint::confirm {
namespace {

constexpr int64_t InvalidValue = 1;
constexpr int64_t InvalidConfiguration = 9;
constexpr int64_t NotFound = 500;
constexpr int64_t OutOfResources = 701;
constexpr int64_t MisalignedAddress = 716;

/// The name as the source declares it, less its scope; empty if it is not mangled.
std::string plainName(const std::string &Mangled) {
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Mangled.c_str()))
    return {};
  std::unique_ptr<char, decltype(&std::free)> Name(Demangler.getFunctionBaseName(nullptr, nullptr),
                                                   std::free);
  return Name ? Name.get() : "";
}

std::optional<std::string> soughtName(const LiveCall &Live) {
  const api::Action *Lookup = Live.action(Verb::Lookup);
  Number Address = Lookup ? Live.evaluate(Lookup->Arguments[2]) : std::nullopt;
  return Address ? Live.Made.textAt(*Address) : std::nullopt;
}

/// The bytes from the first of the kernel's parameters to the end of its last.
uint64_t parameterBytes(const Call &Made) {
  return Made.Parameters.empty() ? 0 : Made.Parameters.back().Offset + Made.Parameters.back().Size;
}

std::string offsetsOf(const Call &Made) {
  return join(map_range(Made.Parameters,
                        [](const KernelParameter &Next) { return std::to_string(Next.Offset); }),
              ", ");
}

Observation inspectPackedSize(const Call &Made) {
  if (!Made.PackedBytes || *Made.PackedBytes == parameterBytes(Made))
    return {};
  return faulty("the buffer has {0} bytes, but the kernel reads {1}, at offsets {2}",
                *Made.PackedBytes, parameterBytes(Made), offsetsOf(Made));
}

Observation inspectPlacement(const Call &Made, uint64_t Offset, uint64_t Bytes) {
  for (const KernelParameter &Next : Made.Parameters) {
    if (Offset == Next.Offset && Bytes == Next.Size)
      return right("{0} bytes are set at offset {1}, as the kernel reads them", Bytes, Offset);
    // Part of a struct, or all the parameters at once.
    if (Offset >= Next.Offset && (Offset + Bytes <= Next.Offset + Next.Size ||
                                  (Offset == 0 && Bytes == parameterBytes(Made))))
      return hidden("the probe cannot tell what the {0} bytes at offset {1} hold", Bytes, Offset);
  }
  return faulty("{0} bytes are set at offset {1}, but the kernel's parameters are at {2}", Bytes,
                Offset, offsetsOf(Made));
}

Observation inspectSetParameter(const LiveCall &Live, const api::Action &Set) {
  auto Value = [&](unsigned Index) -> uint64_t {
    return Live.evaluate(Set.Arguments[Index]).value_or(0);
  };
  Observation Result = inspectPlacement(Live.Made, Value(1), Value(3));
  // An argument that is put too far may land just where a later one belongs.
  auto Earlier = Live.Held.SetParameters.find(Value(0));
  for (const KernelParameter &Next : Live.Made.Parameters)
    if (Next.Offset < Value(1) &&
        (Earlier == Live.Held.SetParameters.end() || !Earlier->second.contains(Next.Offset)))
      Result |= hidden("offset {0} is set before offset {1}, so it may be meant for that", Value(1),
                       Next.Offset);
  return std::move(Result).blaming(Value(0));
}

/// A launch whose parameters were set by earlier calls.
Observation inspectPackedLaunch(const LiveCall &Live, const api::Action &Launch) {
  auto Set = Live.Held.SetParameters.find(Live.evaluate(Launch.Arguments[0]).value_or(0));
  if (Set == Live.Held.SetParameters.end())
    return hidden("no parameter was set since the kernel's last launch");
  Observation Result;
  for (auto [Offset, Bytes] : Set->second)
    Result |= inspectPlacement(Live.Made, Offset, Bytes);
  for (const KernelParameter &Next : Live.Made.Parameters)
    if (!Set->second.contains(Next.Offset))
      Result |= hidden("nothing was set at offset {0} since the kernel's last launch", Next.Offset);
  return Result;
}

/// Only the kernel knows its pointers' types, so the GPU's own complaint decides.
Observation inspectKernelPointers(const Call &Made) {
  // No type asks for more than an allocation has.
  constexpr uint64_t AllocationAlignment = 256;
  for (auto [Index, Parameter] : enumerate(Made.Parameters))
    for (uint64_t Word : Parameter.words())
      if (const Memory *Place = Made.memoryAt(Word);
          Place && Place->isFromCuda() && Word % AllocationAlignment) {
        Observation Odd = hidden("the kernel's parameter {0} is {1} bytes into its allocation, so "
                                 "aligned to only {2}",
                                 Index + 1, Word - Place->Base, Word & -Word);
        Odd.TellingError = MisalignedAddress;
        return Odd;
      }
  if (!Made.showsAllArguments())
    return hidden("the log does not give all of the kernel's arguments");
  return plausible("every pointer that the kernel is given is aligned to {0} bytes",
                   AllocationAlignment);
}

} // namespace

Observation inspectLaunchConfig(const Visit &Seen) {
  const LiveCall &Live = Seen.Call;
  const api::Action *Launch = Live.action(Verb::Launch);
  if (!Launch)
    return inspectArgumentValue(Seen);
  // The grid, the block and the shared bytes follow the kernel.
  std::array<uint32_t, 7> Given;
  for (auto [Index, Value] : enumerate(Given)) {
    Number Known = Live.evaluate(Launch->Arguments[Index + 1]);
    if (!Known)
      return hidden("the log does not give the launch's configuration");
    Value = *Known;
  }
  std::string Text = formatv("the grid is ({0}, {1}, {2}) and the block ({3}, {4}, {5})", Given[0],
                             Given[1], Given[2], Given[3], Given[4], Given[5]);
  constexpr uint32_t Limits[] = {INT32_MAX, 65535, 65535, 1024, 1024, 64};
  constexpr uint32_t MaxThreads = 1024, DefaultShared = 48 << 10;
  for (auto [Index, Limit] : enumerate(Limits))
    if (Given[Index] == 0 || Given[Index] > Limit)
      return faulty("{0}, but the {1}'s {2} must be from 1 to {3}", Text,
                    Index < 3 ? "grid" : "block", "xyz"[Index % 3], Limit);
  if (Given[3] * Given[4] * Given[5] > MaxThreads)
    return faulty("{0}, but a block has at most {1} threads", Text, MaxThreads);
  Text += formatv(", with {0} bytes of dynamic shared memory", Given[6]);
  int64_t Status = Live.Made.Result.Value;
  if (Status == InvalidConfiguration || Status == OutOfResources ||
      (Status == InvalidValue && Given[6] > DefaultShared))
    return faulty("{0}, which is too much for this kernel", Text);
  // Only the driver knows the kernel's own limits, and its acceptance is all that shows them met.
  return Live.Made.hasSucceeded() ? plausible("{0}", Text) : hidden("{0}", Text);
}

Observation inspectLookup(const Visit &Seen) {
  const Call &Made = Seen.Call.Made;
  std::optional<std::string> Name = soughtName(Seen.Call);
  if (Name && Made.hasSucceeded())
    return right("'{0}' was found", *Name);
  if (!Name || Made.Result.Value != NotFound)
    return hidden("the log shows no name that the module was searched for");
  if (!Made.HasAllKernels || Made.Kernels.empty())
    return faulty("the module has no kernel '{0}'", *Name);
  constexpr size_t MaxListed = 4;
  return faulty("the module has no kernel '{0}' among its {1} ({2}{3})", *Name, Made.Kernels.size(),
                join(ArrayRef(Made.Kernels).take_front(MaxListed), ", "),
                Made.Kernels.size() > MaxListed ? ", ..." : "");
}

Observation inspectLinkage(const Visit &Seen) {
  Observation Lookup = inspectLookup(Seen);
  if (Lookup.State != Observation::Faulty)
    return Lookup;
  std::string Name = *soughtName(Seen.Call);
  for (const std::string &Kernel : Seen.Call.Made.Kernels)
    if (plainName(Kernel) == Name)
      return faulty("the module has '{0}', not '{1}'", Kernel, Name);
  if (Seen.Call.Made.HasAllKernels)
    return hidden(
        "the lookup failed, but the probe knows no kernel of the module for a mangled '{0}'", Name);
  return hidden("the driver did not list the module's kernels");
}

Observation inspectKernelArguments(const Visit &Seen) {
  const Call &Made = Seen.Call.Made;
  if (!Made.HasAllParameters)
    return hidden("the driver did not describe the kernel's parameters");
  if (const api::Action *Set = Seen.Call.action(Verb::SetParameter))
    return inspectSetParameter(Seen.Call, *Set);
  Observation Result = inspectPackedSize(Made);
  if (const api::Action *Launch = Seen.Call.action(Verb::LaunchPacked))
    Result |= inspectPackedLaunch(Seen.Call, *Launch);
  for (auto [Index, Parameter] : enumerate(Made.Parameters))
    if (Parameter.BadAddress)
      Result |= faulty("argument {0} of the kernel's {1} is to be read from {2}, which the host "
                       "cannot read",
                       Index + 1, Made.Parameters.size(), hex(*Parameter.BadAddress));
  return Result |= hidden("the probe sees the {0} bytes that the kernel reads, but not what they "
                          "were meant to be",
                          parameterBytes(Made));
}

Observation inspectAlignment(const Visit &Seen) {
  const LiveCall &Live = Seen.Call;
  const Call &Made = Live.Made;
  Observation Result;
  for (const LiveOperand &Given : Live.operands(Seen.Position))
    if (Number Alignment = Live.evaluate(Given.Rule.Alignment); Given.Rule.Alignment && !Alignment)
      Result |= hidden("the log does not tell what alignment {0} needs", Given.Name);
    else if (Alignment > 0)
      Result |= Given.Address % *Alignment
                    ? faulty("{0} is {1}, not a multiple of {2}", Given.Name, hex(Given.Address),
                             *Alignment)
                    : right("{0} is aligned to {1} bytes", Given.Name, *Alignment);
  if (!Result.Text.empty())
    return Result;
  if (!Made.HasAllParameters)
    return hidden("the log does not give the kernel's parameters");
  if (const api::Action *Launch = Live.action(Verb::LaunchPacked))
    return inspectPackedLaunch(Live, *Launch);
  if (const api::Action *Set = Live.action(Verb::SetParameter))
    return inspectSetParameter(Live, *Set);
  Result = inspectPackedSize(Made);
  Result |= inspectKernelPointers(Made);
  if (Made.PackedBytes)
    Result |= hidden("the buffer has the kernel's {0} bytes, but the probe cannot tell what is "
                     "where in it",
                     *Made.PackedBytes);
  return Result;
}

} // namespace cudalint::confirm
