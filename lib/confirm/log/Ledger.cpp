// Keeps what is alive, and a bounded memory of what was released.

#include "confirm/log/Ledger.h"

#include "llvm/ADT/STLExtras.h"

namespace cudalint::confirm {
namespace {

constexpr size_t MaxReleased = 1 << 16;

uint64_t endOf(const Resource &Held) { return Held.Value + std::max<uint64_t>(Held.Bytes, 1); }

} // namespace

const Resource *Ledger::handle(uint64_t Value) const {
  auto Found = Handles.find(Value);
  return Found == Handles.end() ? nullptr : &Found->second;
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
  std::vector<const Resource *> Left;
  for (const Shelf *Kept : {&Allocations, &Handles})
    for (const Resource &Held : llvm::make_second_range(*Kept))
      if (!Held.Releaser || Held.IsLostToReset)
        Left.push_back(&Held);
  return Left;
}

void Ledger::add(Resource Made) {
  Shelf &Kept = shelf(Made.Kind->IsMemory);
  auto First = Kept.lower_bound(Made.Value), Last = Kept.lower_bound(endOf(Made));
  if (First != Kept.begin() && endOf(std::prev(First)->second) > Made.Value)
    --First;
  Made.IsReused = First != Last || HasForgotten;
  // What the new one leaves of a released block stays released.
  llvm::SmallVector<Resource, 2> Remnants;
  for (const Resource &Old : llvm::make_second_range(llvm::make_range(First, Last))) {
    if (!Old.Releaser || Old.IsLostToReset)
      DisplacedMakers.insert(Old.MakerFrames);
    for (auto [Begin, End] : {std::pair(Old.Value, Made.Value), {endOf(Made), endOf(Old)}})
      if (Old.Releaser && Begin < End) {
        Resource &Remnant = Remnants.emplace_back(Old);
        Remnant.Value = Begin;
        Remnant.Bytes = End - Begin;
        Remnant.IsLostToReset = false;
      }
  }
  Kept.erase(First, Last);
  Kept.emplace(Made.Value, std::move(Made));
  for (const Resource &Remnant : Remnants) {
    Kept.emplace(Remnant.Value, Remnant);
    remember(Remnant.Value, Remnant.Kind->IsMemory);
  }
}

void Ledger::release(uint64_t Value, bool IsMemory, const api::Entry &Releaser, const Call &By) {
  auto Found = shelf(IsMemory).find(Value);
  // Another thread may have been given the same value before this call's end was logged.
  if (Found == shelf(IsMemory).end() || Found->second.Releaser || Found->second.MadeAt > By.Began)
    return;
  Found->second.Releaser = &Releaser;
  Found->second.ReleaserFrames = By.Frames;
  remember(Value, IsMemory);
}

void Ledger::remember(uint64_t Value, bool IsMemory) {
  Released.emplace_back(Value, IsMemory);
  if (Released.size() <= MaxReleased)
    return;
  Shelf &Kept = shelf(Released.front().second);
  if (auto Oldest = Kept.find(Released.front().first);
      Oldest != Kept.end() && Oldest->first != Value && Oldest->second.Releaser) {
    Kept.erase(Oldest);
    HasForgotten = true;
  }
  Released.pop_front();
}

void Ledger::reset(const api::Entry &Releaser, const Call &By) {
  for (Shelf *Kept : {&Allocations, &Handles})
    for (Resource &Held : llvm::make_second_range(*Kept))
      if (Held.Kind->DiesAtReset && !Held.Releaser) {
        Held.Releaser = &Releaser;
        Held.ReleaserFrames = By.Frames;
        Held.IsLostToReset = true;
      }
}

} // namespace cudalint::confirm
