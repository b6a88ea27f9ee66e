#include "analysis/data/DataLog.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

/// Unlike the site itself, this is the same on each pass of a loop around a call.
static size_t keyOf(Site Where) {
  hash_code Hash(0);
  for (; Where; Where = Where.Frame->Caller)
    Hash = hash_combine(Hash, Where.Step);
  return Hash;
}

AwaitedUse *DataLog::await(Site Where, bool NeedsEveryPath) {
  AwaitedAt = Where;
  AwaitedUse &Use = Uses[keyOf(Where)];
  Use.NeedsEveryPath |= NeedsEveryPath;
  return &Use;
}

AwaitedUse *DataLog::takeAwaited(Site Where) {
  return std::exchange(AwaitedAt, {}) == Where ? &Uses[keyOf(Where)] : nullptr;
}

bool DataLog::mayReachOutput(const Object &Buffer) const {
  Objects Reached;
  Reached.insert(&Buffer);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    if (Outputs.contains(Reached[Next]) || !Dropped.contains(Reached[Next]))
      return true;
    Reached.insert_range(Flows.lookup(Reached[Next]));
  }
  return false;
}

bool DataLog::hasHappened(const AwaitedUse &Use) const {
  for (const auto &[Buffer, Output] : AwaitedOutputs)
    if (&Output == &Use)
      return !HasTimer || mayReachOutput(*Buffer);
  return static_cast<bool>(Use.Where);
}

DeviceResult &DataLog::resultOf(Site Where, const Object &Buffer) {
  size_t Call = keyOf(Where);
  SmallVector<DeviceResult *, 1> &Earlier = ByBuffer[&Buffer];
  if (auto *Same = std::ranges::find(Earlier, Call, &DeviceResult::Call); Same != Earlier.end())
    return **Same;
  if (Buffer.Bytes.Number)
    BySize[Buffer.Bytes.Number->Id].insert(&Buffer);
  Results.push_back({.Computed = Where,
                     .Buffer = &Buffer,
                     .FollowsUsedResult = any_of(Earlier, std::mem_fn(&DeviceResult::IsUsed)),
                     .Call = Call});
  return *Earlier.emplace_back(&Results.back());
}

void DataLog::markUsed(const Object &Buffer) {
  for (DeviceResult *Result : ByBuffer.lookup(&Buffer))
    Result->IsUsed = true;
}

void DataLog::markDropped(const Object &Buffer) {
  Dropped.insert(&Buffer);
  for (DeviceResult *Result : ByBuffer.lookup(&Buffer))
    Result->IsDropped = true;
}

void DataLog::markReused(const Object &OnHost) {
  for (DeviceResult *Result : ByStaleMemory.lookup(&OnHost))
    Result->Stale = nullptr;
}

void DataLog::noteStaleRead(DeviceResult &Result, const Object &OnHost, Site Where,
                            Path Constraints) {
  Result.StaleRead = Where;
  Result.Stale = &OnHost;
  Result.Constraints = Constraints;
  ByStaleMemory[&OnHost].push_back(&Result);
}

std::vector<const DeviceResult *> DataLog::unfetchedResults() const {
  // A call may work in its input, and leave its answer elsewhere.
  auto MayBeScratch = [&](const DeviceResult &Result) {
    return Result.HasUntrackedSibling || any_of(Results, [&](const DeviceResult &Sibling) {
             return Sibling.Call == Result.Call && Sibling.IsUsed;
           });
  };
  std::vector<const DeviceResult *> Unfetched;
  for (const DeviceResult &Result : Results) {
    bool IsTimingRun = HasTimer && Result.FollowsUsedResult;
    if (Result.Stale && Result.IsDropped && !Result.IsUsed && !IsTimingRun &&
        !(Result.IsStaleCopy && MayBeScratch(Result)))
      Unfetched.push_back(&Result);
  }
  return Unfetched;
}

ArrayRef<const Object *> DataLog::copiesOf(const Object &OnHost) const {
  auto Found = Copies.find(&OnHost);
  return Found == Copies.end() ? ArrayRef<const Object *>() : Found->second.getArrayRef();
}

ArrayRef<const Object *> DataLog::resultsOfSize(Term Bytes) const {
  auto Found = Bytes ? BySize.find(Bytes->Id) : BySize.end();
  return Found == BySize.end() ? ArrayRef<const Object *>() : Found->second.getArrayRef();
}

} // namespace cudalint::analysis
