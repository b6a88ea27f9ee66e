// A call that the API table describes, or one of a CUDA library that it lacks.
#pragma once

#include "analysis/exec/Evaluator.h"
#include "analysis/exec/Launches.h"

namespace cudalint::analysis {

class DescribedCall {
public:
  DescribedCall(Context &Run, const Routine &Callee, Site Where, llvm::ArrayRef<Value> Values);

  /// Reports the call to the checks, applies its effects, and leaves its result in the state.
  void run(State &Current);

  /// The load of `p` in `cudaMalloc((void **)p, bytes)`, if `p` is null; else null.
  const ir::Instruction *loadOfNullDestination() const;

  /// The entry point and argument of the thread that the call starts; empty if it starts none.
  Value ThreadFunction, ThreadArgument;

private:
  Evaluator evaluator(State &Current, std::deque<Argument> &Args) {
    return {Mem, Run.Shared.Program.api(), Current, Args};
  }

  // DescribedCall.cpp
  bool isNotable(const State &Current);
  void describe(State &Current, Operation &Op);
  void describeLifetime(State &Current, Operation &Op, const api::Lifetime &Life);
  void describeOperand(State &Current, Operation &Op, const api::Operand &Described);
  void describeAction(State &Current, Operation &Op, const api::Action &Action);
  const ir::Type *allocatedAs(const State &Current, const api::Lifetime &Life);
  LaunchRequest launchRequest(Evaluator &Evaluate, const api::Action &Action);
  /// Describes the call in `Op` to the rules of streams and devices, or with none applies them.
  void submit(State &Current, Evaluator &Evaluate, Operation *Op);

  // CallEffects.cpp
  void apply(State &Current);
  void applyUndescribed(State &Current);
  void applyOperand(State &Current, Evaluator &Evaluate, const api::Operand &Described);
  void writeScalar(State &Current, Evaluator &Evaluate, const api::Operand &Described,
                   Pointer Destination);
  void writeUnknown(State &Current, Pointer Destination, Term Bytes, const ir::Type *Declared);
  Value create(State &Current, Evaluator &Evaluate, const api::Lifetime &Life);
  bool countsReferences(const api::Action &Action) const;
  const api::Action *countOf(const api::Lifetime &Life) const;
  void applyReleases(State &Current, Evaluator &Evaluate);
  void release(State &Current, Term Address);
  void markReleased(State &Current, const Object &Resource);

  // Actions.cpp
  void act(State &Current, Evaluator &Evaluate, const api::Action &Action);

  // MemoryActions.cpp
  void actOnMemory(State &Current, Evaluator &Evaluate, const api::Action &Action,
                   llvm::ArrayRef<Value> Values);
  bool setMember(State &Current, const api::Action &Assignment, Pointer Structure,
                 const Value &Stored);
  void markDownloadedInteger(State &Current, Evaluator &Evaluate);

  // StreamActions.cpp
  void actOnStreams(State &Current, Evaluator &Evaluate, const api::Action &Action,
                    llvm::ArrayRef<Value> Values);
  bool isBlockingCopy(State &Current, Evaluator &Evaluate);
  bool releasesPoolMemory(const State &Current);

  // ProcessActions.cpp
  void actOnProcess(State &Current, Evaluator &Evaluate, const api::Action &Action,
                    llvm::ArrayRef<Value> Values);
  void setContext(State &Current, const api::Action &Action, Term Argument);
  void resetContext(State &Current, const api::Action &Action, Term Argument);
  void destroyResources(State &Current, uint32_t Id);

  // TensorActions.cpp
  void actOnTensors(State &Current, Evaluator &Evaluate, const api::Action &Action,
                    llvm::ArrayRef<Value> Values);
  const TensorTypeClash *findTensorTypeClash(State &Current);

  // CodeActions.cpp
  void actOnCode(State &Current, Evaluator &Evaluate, const api::Action &Action,
                 llvm::ArrayRef<Value> Values);

  Pointer locate(const State &Current, const Value &Address) {
    return Address.Number ? Mem.locate(Current, Address.Number) : Pointer();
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
