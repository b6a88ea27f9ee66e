// The actions on PyTorch's tensors.
#include "analysis/exec/DescribedCall.h"
#include "analysis/state/Streams.h"
#include "analysis/tensors/Tensors.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

using api::Verb;

static Tensors tensorsOf(Context &Run, State &Current, Site Where) {
  if (!Run.Tensors)
    Run.Tensors = std::make_shared<TensorStore>();
  return {*Run.Tensors, Run.Mem, Run.Shared.Program.api(), Current, Where};
}

/// Nothing unless it is a constant from 0 to `Last`.
template <typename Enum> static std::optional<Enum> enumeratorOf(Term Number, Enum Last) {
  bool IsValid = Number.constant() && Interval{0, Int(Last)}.contains(Number->Constant);
  return IsValid ? std::optional(static_cast<Enum>(Number->Constant)) : std::nullopt;
}

const TensorTypeClash *DescribedCall::findTensorTypeClash(State &Current) {
  const api::Action *Data = Callee.action(Verb::TensorData);
  if (!Data || !Data->Arguments[1])
    return nullptr;
  Evaluator Evaluate = evaluator(Current, Arguments);
  Term Holder = Evaluate.term(Data->Arguments[0]);
  std::optional<TensorTypeClash> Clash =
      Holder
          ? tensorsOf(Run, Current, Where).findTypeClash(Holder, Evaluate.term(Data->Arguments[1]))
          : std::nullopt;
  return Clash ? Mem.keep(*Clash) : nullptr;
}

void DescribedCall::actOnTensors(State &Current, Evaluator &Evaluate, const api::Action &Action,
                                 ArrayRef<Value> Values) {
  if (Action.Kind < Verb::NewTensor || Action.Kind > Verb::SameSizes)
    return;
  auto Arg = [&](size_t Index) {
    return Values[Index].Number ? Values[Index].Number : Mem.terms().forgotten();
  };
  Tensors Model = tensorsOf(Run, Current, Where);
  switch (Action.Kind) {
  case Verb::NewTensor: {
    const Object &Storage =
        Model.create(Arg(0), Arg(1), Arg(2), {Arg(3), Arg(4), Arg(5), Arg(6)}, Arg(7));
    Run.data(Current).start(Storage);
    // Python may read what is written there, so no such result is taken for lost.
    Run.Data.markUsed(Storage);
    Run.Data.noteOutput(Storage);
    return;
  }
  case Verb::ConvertTensor:
    if (Model.convert(Arg(0), Arg(1), {Arg(2), Arg(3), Arg(4), Arg(5)}))
      Streams(Mem, Current).waitForDevice();
    return;
  case Verb::ViewTensor:
    return Model.view(Arg(0), Arg(1),
                      enumeratorOf(Arg(2), ViewKind::Alias).value_or(ViewKind::Alias),
                      Values[3].Number, Values[4].Number, Values[5].Number);
  case Verb::ChangeTensor:
    return Model.change(Arg(0),
                        enumeratorOf(Arg(1), TensorChange::Resize).value_or(TensorChange::Resize));
  case Verb::AskTensor:
    if (std::optional<TensorProperty> Property = enumeratorOf(Arg(1), TensorProperty::Strides))
      Evaluate.Result =
          Model.ask(Arg(0), *Property, Action.Arguments[2] ? Arg(2) : Mem.constant(0));
    return;
  case Verb::TensorData:
    Evaluate.Result = Model.data(Arg(0), Values[1].Number);
    return;
  default:
    Evaluate.Result = {Model.shapes().areSame(Arg(0), Arg(1), Arg(2), Arg(3))};
    return;
  }
}

} // namespace cudalint::analysis
