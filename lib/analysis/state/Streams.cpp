#include "analysis/state/Streams.h"

#include "analysis/program/Layout.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

constexpr size_t MaxPending = 16;

Streams::Kind Streams::kindOf(Term Stream) const {
  // The legacy and the per-thread default streams are small constants.
  if (Stream.constant())
    return Kind::Default;
  const Object *Made = Mem.locate(In, Stream).Target;
  if (!Made || !Made->isHandle())
    return Kind::Unknown;
  return Mem.facts(In, *Made).IsNonBlocking ? Kind::NonBlocking : Kind::Blocking;
}

bool Streams::covers(Term Stream, const Work &Queued) const {
  Kind Waiting = kindOf(Stream);
  return any_of(Queued.Streams, [&](Term Each) {
    auto [Least, Most] = std::minmax({Waiting, kindOf(Each)});
    return Each == Stream || Least == Kind::Unknown ||
           (Least == Kind::Default && Most != Kind::NonBlocking);
  });
}

bool Streams::isCoveredByEvent(const Work &Queued, Term Event) const {
  return kindOf(Event) == Kind::Unknown || any_of(Queued.Events, [&](Term Each) {
           return Each == Event || kindOf(Each) == Kind::Unknown;
         });
}

static void addOnce(SmallVectorImpl<Term> &List, Term Added) {
  if (!is_contained(List, Added))
    List.push_back(Added);
}

void Streams::advance(Term Stream) {
  Stream = resolved(Stream);
  for (Work &Each : In.Queue)
    if (covers(Stream, Each))
      addOnce(Each.Streams, Stream);
}

void Streams::add(Term Stream, Work Added) {
  const Object *Target = Added.Target;
  bool IsShared = !Target || Target->isHandle() || Target->Where == api::Space::Pinned ||
                  Target->Where == api::Space::Managed || Mem.facts(In, *Target).IsRegistered;
  if (!IsShared || In.IsCapturing)
    return;
  Added.Id = Mem.freshId();
  Added.When = Mem.constant(1);
  Added.Streams = {resolved(Stream)};
  erase_if(In.Queue, [&](const Work &Each) {
    return Each.Target == Target && Each.Offset == Added.Offset && Each.Bytes == Added.Bytes &&
           Each.Writes == Added.Writes && Each.Streams[0] == Added.Streams[0];
  });
  if (In.Queue.size() >= MaxPending)
    In.Queue.erase(In.Queue.begin());
  In.Queue.push_back(std::move(Added));
}

void Streams::record(Term Event, Term Stream, Site Where) {
  Event = resolved(Event);
  Stream = resolved(Stream);
  advance(Stream);
  if (const Object *Marked = Mem.locate(In, Event).Target; Marked && Marked->isHandle()) {
    erase_if(In.Queue, [&](const Work &Each) { return Each.Target == Marked; });
    add(Stream, {.Queued = Where, .Target = Marked});
  }
  for (Work &Each : In.Queue)
    if (covers(Stream, Each))
      addOnce(Each.Events, Event);
}

void Streams::order(Term Stream, Term Event) {
  for (Work &Each : In.Queue)
    if (isCoveredByEvent(Each, resolved(Event)))
      addOnce(Each.Streams, resolved(Stream));
}

void Streams::finish(function_ref<bool(const Work &)> IsDone) {
  // Kernels that share an array each work on a part, and we cannot tell which part is now ready.
  SmallVector<const Object *> PartlyReady;
  erase_if(In.Queue, [&](const Work &Each) {
    if (IsDone(Each) && !Each.Bytes)
      PartlyReady.push_back(Each.Target);
    return IsDone(Each);
  });
  erase_if(In.Queue,
           [&](const Work &Each) { return !Each.Bytes && is_contained(PartlyReady, Each.Target); });
}

void Streams::waitForStream(Term Stream) {
  Stream = resolved(Stream);
  finish([&](const Work &Each) { return covers(Stream, Each); });
}

void Streams::waitForEvent(Term Event) {
  Event = resolved(Event);
  finish([&](const Work &Each) { return isCoveredByEvent(Each, Event); });
}

bool Streams::overlaps(const Work &Queued, Pointer At, Term Bytes, bool Writes) const {
  Term Gap = In.On.resolve(At.Offset - Queued.Offset);
  if (Gap.is(0))
    return true;
  if (!Queued.Bytes)
    return !Writes && Queued.Offset.is(0) && Gap->Known != Certainty::Forgotten &&
           !arrayAround(At.Target->Ty, 0);
  auto StartsWithin = [&](Term Start, Term Length) {
    std::optional<Path> Used = In.On.assuming(isAtMost(Mem.constant(0), Start));
    return Used && Start->Known != Certainty::Forgotten && In.On.range(Start).High >= 0 &&
           Used->range(Length - Start).Low > 0;
  };
  return StartsWithin(Gap, Queued.Bytes) ||
         (Bytes && StartsWithin(-Gap, Bytes) && In.On.range(Gap).High <= 0);
}

const Work *Streams::conflict(const CaseSplitter &Splitter, Pointer At, Term Bytes,
                              bool Writes) const {
  for (const Work &Each : reverse(In.Queue))
    if (Each.Target == At.Target && Each.Offset && (Writes || Each.Writes) &&
        overlaps(Each, At, Bytes, Writes) && Splitter.canHappen(In.On, Each.When))
      return &Each;
  return nullptr;
}

const Work *Streams::pending(const CaseSplitter &Splitter, const Object *Event) const {
  for (const Work &Each : reverse(In.Queue))
    if (Each.Target == Event && Splitter.canHappen(In.On, Each.When))
      return &Each;
  return nullptr;
}

} // namespace cudalint::analysis
