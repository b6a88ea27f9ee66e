// Inspects the handles and the memory that a call is given against their histories.

#include "confirm/inspect/Inspect.h"

using namespace llvm;
using cudalint::api::Lifetime;

namespace cudalint::confirm {
namespace {

/// A handle or an address that a call is given.
struct Use {
  std::string Name;
  uint64_t Value = 0;
  bool IsMemory = false;
  bool MayBeNull = false;
  /// Null if the probe did not see it made.
  const Resource *Known = nullptr;
  /// A word among a kernel's arguments need not be a pointer at all.
  bool MayBeNumber = false;
};

Use useOf(const LiveCall &Live, const Lifetime &Life) {
  const api::Resource &Kind = *Life.Resources.front();
  uint64_t Value = Live.argument(Life.Position).value_or(0);
  bool MayBeNull = Life.MayBeNull || Kind.NullIsValid || Kind.IsMemory;
  return {Live.nameOf(Life.Position), Value, Kind.IsMemory, MayBeNull,
          Kind.IsMemory ? Live.Held.memoryAround(Value) : Live.Held.handle(Value)};
}

std::vector<Use> usesOf(const Visit &Seen) {
  const LiveCall &Live = Seen.Call;
  std::vector<Use> Uses;
  for (const Lifetime &Life : Live.Rules.Lifetimes) {
    if (Life.Kind == Lifetime::Creates)
      continue;
    if (Life.Position == Seen.Position)
      return {useOf(Live, Life)};
    Uses.push_back(useOf(Live, Life));
  }
  for (const LiveOperand &Given : Live.operands(Seen.Position))
    Uses.push_back({Given.Name, Given.Address, /*IsMemory=*/true, /*MayBeNull=*/Given.Span == 0,
                    Live.Held.memoryAround(Given.Address)});
  for (auto [Index, Parameter] : enumerate(Live.Made.Parameters))
    for (uint64_t Word : Parameter.words())
      if (const Resource *Known = Live.Held.memoryAround(Word); Known || Live.Made.memoryAt(Word))
        Uses.push_back({formatv("the kernel's parameter {0}", Index + 1), Word, /*IsMemory=*/true,
                        /*MayBeNull=*/true, Known, /*MayBeNumber=*/true});
  return Uses;
}

bool launchesKernel(const LiveCall &Live) {
  return Live.action(api::Verb::Launch) || Live.action(api::Verb::LaunchPacked);
}

std::string originOf(const Resource &Known, Sources &Files) {
  return Known.Kind->Title + " from " + Known.Maker->Name + Files.place(*Known.MakerFrames);
}

} // namespace

Observation inspectRelease(const Visit &Seen) {
  const LiveCall &Live = Seen.Call;
  auto Life = find_if(Live.Rules.Lifetimes,
                      [](const Lifetime &Next) { return Next.Kind == Lifetime::Releases; });
  if (Life == Live.Rules.Lifetimes.end())
    return hidden("the release is in host code, which the probe does not see");
  Use Given = useOf(Live, *Life);
  if (!Given.Value)
    return right("{0} is null", Given.Name);
  const Memory *Place = Live.Made.memoryAt(Given.Value);
  if (Given.IsMemory && Place && Place->Space == Memory::Pageable)
    return faulty("{0} is pageable host memory, which CUDA did not allocate", Given.Name);
  if (!Given.Known)
    return hidden("the probe did not see where {0} came from", Given.Name);
  std::string Origin = originOf(*Given.Known, Seen.Files);
  if (!is_contained(Life->Resources, Given.Known->Kind))
    return faulty("{0} is {1}, which {2} releases", Given.Name, Origin,
                  Given.Known->Kind->Releaser);
  if (Given.Value != Given.Known->Value)
    return faulty("{0} is {1} bytes into {2}", Given.Name, Given.Value - Given.Known->Value,
                  Origin);
  if (Given.Known->Releaser)
    return hidden("{0} was released before, so the probe does not know what it is now", Given.Name);
  return right("{0} is {1}", Given.Name, Origin);
}

Observation inspectUseAfterFree(const Visit &Seen) {
  Observation Result;
  for (const Use &Given : usesOf(Seen)) {
    const Resource *Known = Given.Known;
    if (!Given.Value)
      continue;
    // Pageable memory has no history in the log.
    if (!Known)
      Result |= hidden("the probe did not see where {0} came from", Given.Name);
    else if (Known->Releaser)
      Result |= faulty("{0} is {1}, which {2}{3} had released", Given.Name, Known->Kind->Title,
                       Known->Releaser->Name, Seen.Files.place(*Known->ReleaserFrames))
                    .blaming(Given.Value);
    else if (Known->IsReused)
      Result |= hidden("{0} is {1}, which was released and given out again, so a stale copy "
                       "looks valid",
                       Given.Name, hex(Given.Value));
    else
      Result |= right("{0} is live", Given.Name);
  }
  for (const LiveOperand &Given : Seen.Call.operands(Seen.Position))
    if (Given.Rule.PointerCount)
      Result |= hidden("the pointers in {0} are in device memory", Given.Name);
  if (launchesKernel(Seen.Call) && !Seen.Call.Made.showsAllArguments())
    Result |= hidden("the log does not give all of the kernel's arguments");
  if (Result.Text.empty())
    return hidden("the call is given nothing that the probe saw made");
  return Result;
}

Observation inspectUninitialized(const Visit &Seen) {
  const LiveCall &Live = Seen.Call;
  auto IsNowhere = [&](uint64_t Address) {
    const Memory *Place = Live.Made.memoryAt(Address);
    return !Address || (Place && Place->Space == Memory::Unmapped);
  };
  Observation Result;
  for (const Lifetime &Life : Live.Rules.Lifetimes) {
    if (Life.Kind != Lifetime::Creates || Life.Position >= Live.Made.Arguments.size())
      continue;
    uint64_t Slot = Live.Made.Arguments[Life.Position].Value.value_or(0);
    Result |= IsNowhere(Slot) ? faulty("{0} is {1}, where nothing can be stored",
                                       Live.nameOf(Life.Position), hex(Slot))
                              : hidden("the probe does not see where the new {0} is kept",
                                       Life.Resources.front()->Title);
  }
  for (const Use &Given : usesOf(Seen)) {
    if (Given.Known)
      Result |= right("{0} is {1}", Given.Name, originOf(*Given.Known, Seen.Files));
    else if (!Given.Value && !Given.MayBeNull)
      Result |= faulty("{0} is null", Given.Name);
    else if (!Given.Value)
      Result |=
          hidden("{0} is null, which the call accepts whether or not it was meant", Given.Name);
    else if (Given.IsMemory ? !Given.MayBeNumber && IsNowhere(Given.Value) : Live.Made.hasFailed())
      Result |= faulty("{0} is {1}, which no call made", Given.Name, hex(Given.Value))
                    .blaming(Given.Value);
    else
      Result |= hidden("the probe did not see where {0} came from", Given.Name);
  }
  if (launchesKernel(Live))
    Result |= hidden("the probe cannot tell the kernel's unset pointers from its numbers");
  if (Result.Text.empty())
    return hidden("the call has no handle or pointer that the probe can see");
  return Result;
}

Observation inspectCreation(const Visit &Seen) {
  for (const Lifetime &Life : Seen.Call.Rules.Lifetimes)
    if (Life.Kind == Lifetime::Creates)
      return Seen.Call.Made.hasSucceeded() && !Seen.Call.argument(Life.Position)
                 ? hidden("the log does not give what the call made")
                 : right("all that it made was released");
  return hidden("the API table does not say what this call makes");
}

} // namespace cudalint::confirm
