// The work that is queued on streams, and what waits for it.
#pragma once

#include "analysis/state/CaseSplitter.h"
#include "analysis/state/Memory.h"

namespace cudalint::analysis {

/// A stream or an event that is empty or unknown may be any, so work is only ever forgotten early.
class Streams {
public:
  Streams(Memory &Mem, State &In) : Mem(Mem), In(In) {}

  /// Something joins the stream, and so comes after what the stream has to wait for.
  void advance(Term Stream);
  /// Adds work if it uses memory that the host can reach, or is no use of memory.
  void add(Term Stream, Work Added);
  void record(Term Event, Term Stream, Site Where);
  void order(Term Stream, Term Event);
  void waitForStream(Term Stream);
  void waitForEvent(Term Event);
  void waitForDevice() { In.Queue.clear(); }

  /// The work that an access by the host races with, or null.
  const Work *conflict(const CaseSplitter &Splitter, Pointer At, Term Bytes, bool Writes) const;
  /// The work that marks this event, or a launch if the object is null; null if none is pending.
  const Work *pending(const CaseSplitter &Splitter, const Object *Event) const;

private:
  enum class Kind : uint8_t { Unknown, Default, Blocking, NonBlocking };
  Kind kindOf(Term Stream) const;
  bool covers(Term Stream, const Work &Queued) const;
  bool isCoveredByEvent(const Work &Queued, Term Event) const;
  bool overlaps(const Work &Queued, Pointer At, Term Bytes, bool Writes) const;
  void finish(llvm::function_ref<bool(const Work &)> IsDone);
  Term resolved(Term Handle) const {
    return Handle ? In.On.resolve(Handle) : Mem.terms().forgotten();
  }

  Memory &Mem;
  State &In;
};

} // namespace cudalint::analysis
