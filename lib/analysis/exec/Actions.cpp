// Applies the actions of an API table entry (copy, queue, wait and so on) to the state.
#include "analysis/exec/DescribedCall.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

using api::Verb;

/// Whether an action is applied when its `when` condition is unknown, because applying it is safer
/// than skipping it.
static bool appliesInDoubt(Verb Kind) {
  return api::mayChangeContext(Kind) ||
         is_contained({Verb::Set, Verb::Keep, Verb::Escape, Verb::Register, Verb::WaitStream,
                       Verb::WaitDevice, Verb::WaitEvent, Verb::Order, Verb::Init,
                       Verb::TrustPageable, Verb::AllowShared},
                      Kind);
}

void DescribedCall::act(State &Current, Evaluator &Evaluate, const api::Action &Action) {
  std::optional<bool> Condition = Evaluate.holds(Action.When);
  if (!Condition.value_or(appliesInDoubt(Action.Kind)))
    return;
  SmallVector<Value, 4> Values;
  if (Action.Kind == Verb::Set)
    Values = {Evaluate(Action.Arguments[0].Operands[0]),
              Condition ? Evaluate(Action.Arguments[1]) : Value()};
  else
    for (const api::Expression &Operand : Action.Arguments)
      Values.push_back(Evaluate(Operand));
  actOnMemory(Current, Evaluate, Action, Values);
  actOnStreams(Current, Evaluate, Action, Values);
  actOnProcess(Current, Evaluate, Action, Values);
  actOnTensors(Current, Evaluate, Action, Values);
  actOnCode(Current, Evaluate, Action, Values);
}

} // namespace cudalint::analysis
