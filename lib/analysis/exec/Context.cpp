#include "analysis/exec/Context.h"

#include "analysis/queries/Extents.h"
#include "analysis/state/Merge.h"
#include "analysis/state/Streams.h"

using namespace llvm;

namespace cudalint::analysis {

static const Atom *firstOpenChoice(Path On, ArrayRef<Term> Values,
                                   function_ref<bool(const Atom &)> Wanted) {
  for (Term Each : Values)
    if (const Atom *Found = openChoice(On, Each, Wanted))
      return Found;
  return nullptr;
}

void Context::observe(const State &In, Site At,
                      function_ref<void(State &, SmallVectorImpl<Term> &)> Inputs,
                      function_ref<void(State &, Operation &)> Describe, unsigned Depth) {
  State Case = In;
  SmallVector<Term, 16> Values;
  Inputs(Case, Values);
  const Atom *Choice = firstOpenChoice(
      In.On, Values, [&](const Atom &Each) { return CaseSplitter::isTrusted(In.On, Each); });
  if (Choice && Depth < CaseSplitter::MaxDepth) {
    for (Path Arm : Splitter.split(In.On, *Choice)) {
      Case.On = Arm;
      observe(Case, At, Inputs, Describe, Depth + 1);
    }
    return;
  }
  Operation Seen{.At = At, .Before = Case, .When = When, .Thread = Thread};
  Seen.IsExactState = Depth == 0 && FaultyFrames == 0 && !Thread && !In.hasFailed();
  Seen.FollowsErrors = FaultyFrames > 0;
  Describe(Case, Seen);
  Observer.onOperation(Seen);
}

void Context::forEachTarget(State &In, ArrayRef<Term> Pointers, function_ref<void(State &)> Act,
                            unsigned Depth) {
  const Atom *Choice = firstOpenChoice(In.On, Pointers, [](const Atom &Each) {
    return Each.Args[1]->HasAddress || Each.Args[2]->HasAddress;
  });
  SmallVector<State, 2> Arms;
  if (Choice && Depth < CaseSplitter::MaxDepth)
    for (Term Condition : {Choice->Args[0], negation(Choice->Args[0])})
      if (std::optional<Path> Arm = In.On.assuming(Condition)) {
        Arms.emplace_back(In).On = *Arm;
        forEachTarget(Arms.back(), Pointers, Act, Depth + 1);
      }
  if (Arms.empty())
    return Act(In);
  // The program took no branch here, so its path is what it was.
  Path Before = In.On;
  In = merge(Mem, Arms);
  In.On = Before;
}

static api::Space spaceOf(const State &In, const Facts &Known, const Use &Made,
                          bool HasPageableAccess) {
  // Code that branches on the mode trusts its caller to have chosen memory to match.
  if (In.AskedMode && (In.On.range(isZero(In.AskedMode - api::HostSide)).single() ||
                       In.On.range(isZero(In.AskedMode - api::DeviceSide)).single()))
    return api::Space::Unknown;
  if (Known.Of->Where != api::Space::Host)
    return Known.Of->Where;
  bool MayBePinned =
      Known.IsRegistered || Known.IsExposed || In.TrustsPageable || HasPageableAccess;
  // Unknown code is far likelier to fill a buffer than to pin it and have it copied to as device
  // memory.
  return (Made.Role == Use::CopyEnd ? Known.IsRegistered : MayBePinned) ? api::Space::Pinned
                                                                        : api::Space::Host;
}

Use &Context::addUse(State &In, Operation &To, Use Made) {
  Made.At = Mem.locate(In, Made.Address.Number);
  if (Made.At.Target && allocationFailed(In, *Made.At.Target))
    Made.At = {nullptr, Made.Address.Number};
  if (const Object *Target = Made.At.Target) {
    const Facts &Known = Mem.facts(In, *Target);
    Made.Where = spaceOf(In, Known, Made, Shared.HasPageableAccess);
    bool WasRefused = Known.ReleaseStatus && !In.On.range(Known.ReleaseStatus).contains(0);
    bool IsTracked =
        FaultyFrames == 0 || Target->mustBeReleased() || Target->Kind == Object::Foreign;
    if (Known.Released && !WasRefused && IsTracked && Splitter.canHappen(In.On, Known.Dead))
      Made.Released = Known.Released;
    if (Made.Role == Use::Release && !Known.WasRead)
      Made.UnreadInfo = Known.InfoFrom;
    // A volatile access is how the host signals to a running kernel, or watches it.
    if (Made.Role == Use::HostAccess && FaultyFrames == 0 && !To.At.At->IsVolatile)
      Made.Races =
          Streams(Mem, In).conflict(Splitter, Made.At, bytesOf(Made.Spans, In.On), Made.Writes);
  }
  return To.Uses.emplace_back(Made);
}

} // namespace cudalint::analysis
