// The handles and the memory of one process, as its calls have left them.
#pragma once

#include "api/Entry.h"
#include "confirm/log/Event.h"

#include <deque>
#include <map>
#include <set>

namespace cudalint::confirm {

struct Resource {
  const api::Resource *Kind = nullptr;
  /// Its address, or the handle's value.
  uint64_t Value = 0;
  /// Of memory; 0 if it is not known.
  uint64_t Bytes = 0;
  /// The last record of the call that made it.
  uint64_t MadeAt = 0;
  const api::Entry *Maker = nullptr;
  const Stack *MakerFrames = nullptr;
  /// Null while it lives.
  const api::Entry *Releaser = nullptr;
  const Stack *ReleaserFrames = nullptr;
  /// Whether something released had this value before, so that a stale copy would look valid.
  bool IsReused = false;
  /// Whether the program never released it, and a reset of the device did.
  bool IsLostToReset = false;
  bool IsNonBlocking = false;
  std::map<unsigned, int64_t> Fields;
};

class Ledger {
public:
  const Resource *handle(uint64_t Value) const;
  Resource *handle(uint64_t Value);
  /// The allocation, live or released, that holds an address.
  const Resource *memoryAround(uint64_t Address) const;
  /// Everything that the program has not released itself.
  std::vector<const Resource *> unreleased() const;

  /// The stacks that made something whose value was given out again with no release by the program.
  const std::set<const Stack *> &displacedMakers() const { return DisplacedMakers; }

  void add(Resource Made);
  void release(uint64_t Value, bool IsMemory, const api::Entry &Releaser, const Call &By);
  void reset(const api::Entry &Releaser, const Call &By);

  /// The bytes at each offset that were set, one call at a time, for a function's next launch.
  std::map<uint64_t, std::map<uint64_t, uint64_t>> SetParameters;

private:
  using Shelf = std::map<uint64_t, Resource>;

  Shelf &shelf(bool IsMemory) { return IsMemory ? Allocations : Handles; }

  void remember(uint64_t Value, bool IsMemory);

  Shelf Allocations, Handles;
  std::set<const Stack *> DisplacedMakers;
  /// Once a release is forgotten, any new value may be an old one.
  bool HasForgotten = false;
  /// The released ones that are still remembered, oldest first.
  std::deque<std::pair<uint64_t, bool>> Released;
};

} // namespace cudalint::confirm
