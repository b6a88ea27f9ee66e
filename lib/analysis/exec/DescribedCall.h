// A call that the API table describes, or one of a CUDA library that it lacks.
#pragma once

#include "analysis/exec/Evaluator.h"
#include "analysis/exec/Launches.h"

namespace cudalint::analysis {

class DescribedCall {
public:
  DescribedCall(Context &Run, const Routine &Callee, Site Where, llvm::ArrayRef<Value> Given);

  /// Tells the checks, changes the state, and leaves the call's result in it.
  void run(State &In);

  /// What the call starts a thread with; empty if it starts none.
  Value ThreadFunction, ThreadArgument;

private:
  Evaluator evaluator(State &In, std::deque<Argument> &Over) {
    return {Mem, Run.Shared.Program.api(), In, Over};
  }

  // DescribedCall.cpp
  bool isNotable(const State &In);
  void describe(State &In, Operation &Seen);
  void describeLifetime(State &In, Operation &Seen, const api::Lifetime &Life);
  void describeOperand(State &In, Operation &Seen, const api::Operand &Described);
  void describeAction(State &In, Operation &Seen, const api::Action &Action);
  const ir::Type *allocatedAs(const State &In, const api::Lifetime &Life);
  LaunchRequest launchRequest(Evaluator &Evaluate, const api::Action &Action);

  // CallEffects.cpp
  void apply(State &In);
  void applyUndescribed(State &In);
  void applyOperand(State &In, Evaluator &Evaluate, const api::Operand &Described);
  void writeScalar(State &In, Evaluator &Evaluate, const api::Operand &Described, Pointer To);
  void writeUnknown(State &In, Pointer To, Term Bytes, const ir::Type *Declared);
  Value create(State &In, Evaluator &Evaluate, const api::Lifetime &Life);
  void release(State &In, Term Address);

  // Actions.cpp
  void act(State &In, Evaluator &Evaluate, const api::Action &Action);
  void actOnMemory(State &In, Evaluator &Evaluate, const api::Action &Action,
                   llvm::ArrayRef<Value> Values);
  void actOnStreams(State &In, Evaluator &Evaluate, const api::Action &Action,
                    llvm::ArrayRef<Value> Values);
  void actOnProcess(State &In, Evaluator &Evaluate, const api::Action &Action,
                    llvm::ArrayRef<Value> Values);
  void actOnCode(State &In, Evaluator &Evaluate, const api::Action &Action,
                 llvm::ArrayRef<Value> Values);
  void abandonContext(State &In, bool IsReset);
  Pointer locate(const State &In, const Value &Address) {
    return Address.Number ? Mem.locate(In, Address.Number) : Pointer();
  }

  Context &Run;
  Memory &Mem = Run.Mem;
  const Routine &Callee;
  const api::Entry *Entry = Callee.Entry;
  Site Where;
  /// One for each of the entry's parameters, then the variadic ones.
  std::deque<Argument> Arguments;
  /// Where an aggregate result goes.
  Term ResultAddress;
  Term Status;
};

} // namespace cudalint::analysis
