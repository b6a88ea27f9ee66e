// Finds one state that stands for the start of every later pass of a loop.
#pragma once

#include "analysis/state/Memory.h"

namespace cudalint::analysis {

class Widening {
public:
  /// `After` is the state after one pass. `From` and `To` are the starts of two consecutive passes:
  /// a value that changes by a fixed step between them is guessed to be an induction variable.
  Widening(Memory &Mem, const State &After, const State &From, const State &To);

  /// The state at the start of a pass, after a symbolic number of further passes, `passes()`.
  const State &general() const { return General; }
  Term passes() const { return Passes; }
  /// Given the state at the end of a pass from `general()`, forgets whatever contradicts the guess.
  /// Returns whether `general()` changed.
  bool cover(const State &BackEdge);
  /// `general()` with a value for `passes()`, or nothing if that cannot be.
  std::optional<State> at(Term Count) const;

private:
  /// A scalar that is Start + Step * passes; with no Step, a pointer somewhere into one object.
  struct Counter {
    const Object *Obj;
    Cell Start;
    Term Step;
  };

  bool compare(const State &From, const State &To, bool MayGuessSteps);
  bool coverCells(const Object &Obj, int64_t Begin, int64_t End, const Cell &Before,
                  const Cell &After, const State &To, bool MayGuessSteps);
  bool forget(const Object &Obj, int64_t Begin, int64_t End);
  bool escapeTargets(Term Content);
  void set(State &Current, const Counter &Induction, Term Count) const;

  Memory &Mem;
  State General;
  Term Passes;
  llvm::SmallVector<Counter> Counters;
  llvm::DenseMap<const Object *, llvm::SmallVector<std::pair<int64_t, int64_t>, 1>> Forgotten;
  bool HasForgottenGlobals = false;
};

} // namespace cudalint::analysis
