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
  /// Its entry in the ledger; null if the probe did not see it created.
  const Resource *Res = nullptr;
  /// A word among a kernel's arguments need not be a pointer at all.
  bool MayBeNumber = false;
};

Use useOf(const LiveCall &Live, const Lifetime &Life) {
  const api::Resource &Kind = *Life.Resources.front();
  uint64_t Value = Live.argument(Life.Position).value_or(0);
  bool MayBeNull = Life.MayBeNull || Kind.NullIsValid || Kind.IsMemory;
  return {Live.nameOf(Life.Position), Value, Kind.IsMemory, MayBeNull,
          Kind.IsMemory ? Live.Resources.memoryAround(Value) : Live.Resources.handle(Value)};
}

std::vector<Use> usesOf(const CallContext &Ctx) {
  const LiveCall &Live = Ctx.Call;
  std::vector<Use> Uses;
  for (const Lifetime &Life : Live.Entry.Lifetimes) {
    if (Life.Kind == Lifetime::Creates)
      continue;
    if (Life.Position == Ctx.Position)
      return {useOf(Live, Life)};
    Uses.push_back(useOf(Live, Life));
  }
  for (const LiveOperand &Op : Live.operands(Ctx.Position))
    Uses.push_back({Op.Name, Op.Address, /*IsMemory=*/true, /*MayBeNull=*/Op.Span == 0,
                    Live.Resources.memoryAround(Op.Address)});
  for (auto [Index, Parameter] : enumerate(Live.Event.Parameters))
    for (uint64_t Word : Parameter.words())
      if (const Resource *Res = Live.Resources.memoryAround(Word); Res || Live.Event.memoryAt(Word))
        Uses.push_back({formatv("the kernel's parameter {0}", Index + 1), Word, /*IsMemory=*/true,
                        /*MayBeNull=*/true, Res, /*MayBeNumber=*/true});
  return Uses;
}

bool launchesKernel(const LiveCall &Live) {
  return Live.action(api::Verb::Launch) || Live.action(api::Verb::LaunchPacked);
}

std::string originOf(const Resource &Res, Sources &Files) {
  return Res.Kind->Title + " from " + Res.Creator->Name + Files.place(*Res.CreatorFrames);
}

} // namespace

Observation inspectRelease(const CallContext &Ctx) {
  const LiveCall &Live = Ctx.Call;
  auto Life = find_if(Live.Entry.Lifetimes, [](const Lifetime &Candidate) {
    return Candidate.Kind == Lifetime::Releases;
  });
  if (Life == Live.Entry.Lifetimes.end())
    return hidden("the release is in host code, which the probe does not see");
  Use Arg = useOf(Live, *Life);
  if (!Arg.Value)
    return right("{0} is null", Arg.Name);
  const Memory *Region = Live.Event.memoryAt(Arg.Value);
  if (Arg.IsMemory && Region && Region->Space == Memory::Pageable)
    return faulty("{0} is pageable host memory, which CUDA did not allocate", Arg.Name);
  if (!Arg.Res)
    return hidden("the probe did not see where {0} came from", Arg.Name);
  std::string Origin = originOf(*Arg.Res, Ctx.Files);
  if (!is_contained(Life->Resources, Arg.Res->Kind))
    return faulty("{0} is {1}, which {2} releases", Arg.Name, Origin, Arg.Res->Kind->Releaser);
  if (Arg.Value != Arg.Res->Value)
    return faulty("{0} is {1} bytes into {2}", Arg.Name, Arg.Value - Arg.Res->Value, Origin);
  if (Arg.Res->Releaser)
    return hidden("{0} was released before, so the probe does not know what it is now", Arg.Name);
  return right("{0} is {1}", Arg.Name, Origin);
}

Observation inspectUseAfterFree(const CallContext &Ctx) {
  Observation Result;
  for (const Use &Arg : usesOf(Ctx)) {
    const Resource *Res = Arg.Res;
    if (!Arg.Value)
      continue;
    // Pageable memory has no history in the log.
    if (!Res)
      Result |= hidden("the probe did not see where {0} came from", Arg.Name);
    else if (Res->Releaser)
      Result |= faulty("{0} is {1}, which {2}{3} had released", Arg.Name, Res->Kind->Title,
                       Res->Releaser->Name, Ctx.Files.place(*Res->ReleaserFrames))
                    .tainting(Arg.Value);
    else if (Res->IsReused)
      Result |= hidden("{0} is {1}, which was released and given out again, so a stale copy "
                       "looks valid",
                       Arg.Name, hex(Arg.Value));
    else
      Result |= right("{0} is live", Arg.Name);
  }
  for (const LiveOperand &Op : Ctx.Call.operands(Ctx.Position))
    if (Op.Rule.PointerCount)
      Result |= hidden("the pointers in {0} are in device memory", Op.Name);
  if (launchesKernel(Ctx.Call) && !Ctx.Call.Event.showsAllArguments())
    Result |= hidden("the log does not give all of the kernel's arguments");
  if (Result.Text.empty())
    return hidden("the call is given nothing that the probe saw made");
  return Result;
}

Observation inspectUninitialized(const CallContext &Ctx) {
  const LiveCall &Live = Ctx.Call;
  auto IsUnmapped = [&](uint64_t Address) {
    const Memory *Region = Live.Event.memoryAt(Address);
    return !Address || (Region && Region->Space == Memory::Unmapped);
  };
  Observation Result;
  for (const Lifetime &Life : Live.Entry.Lifetimes) {
    if (Life.Kind != Lifetime::Creates || Life.Position >= Live.Event.Arguments.size())
      continue;
    uint64_t Slot = Live.Event.Arguments[Life.Position].Value.value_or(0);
    Result |= IsUnmapped(Slot) ? faulty("{0} is {1}, where nothing can be stored",
                                        Live.nameOf(Life.Position), hex(Slot))
                               : hidden("the probe does not see where the new {0} is kept",
                                        Life.Resources.front()->Title);
  }
  for (const Use &Arg : usesOf(Ctx)) {
    if (Arg.Res)
      Result |= right("{0} is {1}", Arg.Name, originOf(*Arg.Res, Ctx.Files));
    else if (!Arg.Value && !Arg.MayBeNull)
      Result |= faulty("{0} is null", Arg.Name);
    else if (!Arg.Value)
      Result |= hidden("{0} is null, which the call accepts whether or not it was meant", Arg.Name);
    else if (Arg.IsMemory ? !Arg.MayBeNumber && IsUnmapped(Arg.Value) : Live.Event.hasFailed())
      Result |=
          faulty("{0} is {1}, which no call made", Arg.Name, hex(Arg.Value)).tainting(Arg.Value);
    else
      Result |= hidden("the probe did not see where {0} came from", Arg.Name);
  }
  if (launchesKernel(Live))
    Result |= hidden("the probe cannot tell the kernel's unset pointers from its numbers");
  if (Result.Text.empty())
    return hidden("the call has no handle or pointer that the probe can see");
  return Result;
}

Observation inspectCreation(const CallContext &Ctx) {
  for (const Lifetime &Life : Ctx.Call.Entry.Lifetimes)
    if (Life.Kind == Lifetime::Creates)
      return Ctx.Call.Event.hasSucceeded() && !Ctx.Call.argument(Life.Position)
                 ? hidden("the log does not give what the call made")
                 : right("all that it made was released");
  return hidden("the API table does not say what this call makes");
}

} // namespace cudalint::confirm
