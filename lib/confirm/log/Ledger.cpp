// Keeps what is alive, and a bounded memory of what was released.

#include "confirm/log/Ledger.h"

#include "llvm/ADT/STLExtras.h"

namespace cudalint::confirm {
namespace {

constexpr size_t MaxReleased = 1 << 16;

uint64_t endOf(const Resource &Res) { return Res.Value + std::max<uint64_t>(Res.Bytes, 1); }

} // namespace

const Resource *Ledger::handle(uint64_t Value) const {
  auto It = Handles.find(Value);
  return It == Handles.end() ? nullptr : &It->second;
}

Resource *Ledger::handle(uint64_t Value) {
  return const_cast<Resource *>(std::as_const(*this).handle(Value));
}

const Resource *Ledger::memoryAround(uint64_t Address) const {
  auto After = Allocations.upper_bound(Address);
  if (After == Allocations.begin())
    return nullptr;
  const Resource &Before = std::prev(After)->second;
  return Address < endOf(Before) ? &Before : nullptr;
}

std::vector<const Resource *> Ledger::unreleased() const {
  std::vector<const Resource *> Result;
  for (const ResourceMap *Map : {&Allocations, &Handles})
    for (const Resource &Res : llvm::make_second_range(*Map))
      if (!Res.Releaser || Res.IsLostToReset)
        Result.push_back(&Res);
  return Result;
}

void Ledger::add(Resource New) {
  ResourceMap &Map = mapFor(New.Kind->IsMemory);
  auto First = Map.lower_bound(New.Value), Last = Map.lower_bound(endOf(New));
  if (First != Map.begin() && endOf(std::prev(First)->second) > New.Value)
    --First;
  New.IsReused = First != Last || HasEvicted;
  // The parts of a released block that the new one does not cover stay marked as released.
  llvm::SmallVector<Resource, 2> Remnants;
  for (const Resource &Old : llvm::make_second_range(llvm::make_range(First, Last))) {
    if (!Old.Releaser || Old.IsLostToReset)
      DisplacedCreators.insert(Old.CreatorFrames);
    for (auto [Begin, End] : {std::pair(Old.Value, New.Value), {endOf(New), endOf(Old)}})
      if (Old.Releaser && Begin < End) {
        Resource &Remnant = Remnants.emplace_back(Old);
        Remnant.Value = Begin;
        Remnant.Bytes = End - Begin;
        Remnant.IsLostToReset = false;
      }
  }
  Map.erase(First, Last);
  Map.emplace(New.Value, std::move(New));
  for (const Resource &Remnant : Remnants) {
    Map.emplace(Remnant.Value, Remnant);
    rememberRelease(Remnant.Value, Remnant.Kind->IsMemory);
  }
}

void Ledger::release(uint64_t Value, bool IsMemory, const api::Entry &Releaser, const Call &Event) {
  auto It = mapFor(IsMemory).find(Value);
  // Another thread may have been given the same value before this call's end was logged.
  if (It == mapFor(IsMemory).end() || It->second.Releaser ||
      It->second.CreatedAt > Event.FirstRecord)
    return;
  It->second.Releaser = &Releaser;
  It->second.ReleaserFrames = Event.Frames;
  rememberRelease(Value, IsMemory);
}

void Ledger::rememberRelease(uint64_t Value, bool IsMemory) {
  Released.emplace_back(Value, IsMemory);
  if (Released.size() <= MaxReleased)
    return;
  ResourceMap &Map = mapFor(Released.front().second);
  if (auto Oldest = Map.find(Released.front().first);
      Oldest != Map.end() && Oldest->first != Value && Oldest->second.Releaser) {
    Map.erase(Oldest);
    HasEvicted = true;
  }
  Released.pop_front();
}

void Ledger::reset(const api::Entry &Releaser, const Call &Event) {
  for (ResourceMap *Map : {&Allocations, &Handles})
    for (Resource &Res : llvm::make_second_range(*Map))
      if (Res.Kind->DiesAtReset && !Res.Releaser) {
        Res.Releaser = &Releaser;
        Res.ReleaserFrames = Event.Frames;
        Res.IsLostToReset = true;
      }
}

} // namespace cudalint::confirm
