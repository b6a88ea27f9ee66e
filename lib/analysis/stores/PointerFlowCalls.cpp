// What calls add to the graph of pointers.
#include "analysis/Limits.h"
#include "analysis/stores/PointerFlow.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

using api::Expression;
using api::Verb;

PointerFlow::Node PointerFlow::readCall(Frame &In, const ir::Instruction &Step) {
  SmallVector<Node, 8> Arguments;
  for (const ir::Operand &Argument : drop_begin(Step.Operands))
    Arguments.push_back(valueOf(In, Argument));
  const Routine *Callee = In.function().callee(Step);
  if (std::optional<Node> Result = Callee ? readContainerCall(*Callee, Arguments) : std::nullopt)
    return *Result;
  if (Callee && Callee->Definition && Callee->Definition->runsOnHost())
    return readDefinedCall(In, Step, *Callee->Definition, Arguments);
  bool ReturnsAggregate = Callee && !Callee->Code.Params.empty() &&
                          Callee->Code.Params[0].Role == ir::Parameter::Result;
  if (Callee && Callee->Entry && !ReturnsAggregate)
    return readDescribedCall(In, Step, *Callee, Arguments);
  if (!In.function().isLostCode(Step))
    return readUnknownCall(Callee, Arguments);
  readLostCode(In, Step, Arguments);
  return PointerGraph::UnknownPointer;
}

bool PointerFlow::isWorthReadingAnew(const Frame &Caller, const Routine &Body) const {
  size_t Size = 0;
  for (const ir::Block &Block : Body.Code.Blocks)
    Size += Block.Instructions.size();
  if (Graph.size() > limits::PointerNodes)
    return false;
  for (const Activation *Outer = Caller.Self; Outer; Outer = Outer->Caller.Frame)
    if (Outer->Running == &Body)
      return false;
  if (!Body.isUsers())
    return Caller.Depth < 2 * limits::HelperDepth;
  // A wrapper of `cudaFree` takes a pointer, and one of `cudaMalloc` the address of one.
  bool HandsOverPointers = any_of(Body.Code.Params, [&](const ir::Parameter &Param) {
    return Param.Role != ir::Parameter::This && isTracked(Param.Ty) &&
           (Body.Summary.TouchesGpu || isTracked(Param.Ty->pointee()));
  });
  return (HandsOverPointers || isTracked(Body.Code.Returns)) &&
         Caller.Depth < limits::HelperDepth && Size <= limits::HelperInstructions;
}

PointerFlow::Node PointerFlow::readDefinedCall(Frame &In, const ir::Instruction &Step,
                                               const Routine &Body, ArrayRef<Node> Arguments) {
  auto Pass = [&](Frame &Callee) {
    for (auto [Index, Argument] : enumerate(Arguments))
      if (Index >= Body.Code.Params.size())
        escape(Argument);
      else if (Argument != NoPointer)
        assign(Graph.contentOf(localOf(Callee, Index)), Argument);
    return Callee.Returned;
  };
  if (!isWorthReadingAnew(In, Body))
    return Pass(sharedFrame(Body));
  Frame Callee = makeFrame(Body, {&Step, In.Self}, In.Depth + 1);
  for (const ir::Operand &Argument : drop_begin(Step.Operands))
    Callee.Constants.push_back(constantOf(In, Argument));
  Pass(Callee);
  read(Callee);
  return Callee.Returned;
}

/// The model of a vector gives up on its elements wherever it cannot tell their order or count.
/// Which pointers are among them stays the same.
static bool isModelOfVector(const Routine &Function) {
  return !Function.isUsers() && Function.Code.Name.starts_with("std::vector::");
}

static bool isParameter(const Expression &Operand, size_t Count) {
  return Operand.Kind == Expression::Parameter && static_cast<size_t>(Operand.Value) < Count;
}

/// A call may write any pointer to its outputs, unless its entry says what it writes.
void PointerFlow::readWrites(const Frame &In, const api::Entry &Entry, ArrayRef<Node> Arguments) {
  if (isModelOfVector(In.function()))
    return;
  for (const api::Operand &Output : Entry.Operands) {
    if (!Output.Writes || Output.PointerCount || !isParameter(Output.Pointer, Arguments.size()))
      continue;
    auto Fills = [&](const api::Action &Action) {
      return (Action.Kind == Verb::Copy || Action.Kind == Verb::Fill) &&
             isParameter(Action.Arguments[0], Arguments.size()) &&
             Action.Arguments[0].Value == Output.Pointer.Value;
    };
    if (none_of(Entry.Actions, Fills) && none_of(Entry.Lifetimes, [&](const api::Lifetime &Life) {
          return Life.Position == Output.Position;
        }))
      storeTo(Arguments[Output.Pointer.Value], PointerGraph::UnknownPointer);
  }
}

PointerFlow::Node PointerFlow::readDescribedCall(Frame &In, const ir::Instruction &Step,
                                                 const Routine &Callee, ArrayRef<Node> Given) {
  const api::Entry &Entry = *Callee.Entry;
  Site Where{&Step, In.Self};
  // To the actions, a parameter that receives a new resource stands for that resource.
  SmallVector<Node, 8> Arguments(Given);
  Node Result = NoPointer;
  readWrites(In, Entry, Arguments);
  // The address of a variable is in that variable's space, which may be managed.
  bool TakesSymbol = is_contained(map_range(Entry.Operands, std::mem_fn(&api::Operand::Role)),
                                  api::Operand::Symbol);
  for (const api::Lifetime &Life : Entry.Lifetimes) {
    Node Argument = Life.Position < Given.size() ? Given[Life.Position] : NoPointer;
    if (Life.Kind == api::Lifetime::Releases && Argument != NoPointer)
      Releases.emplace_back(Argument, Where);
    if (Life.Kind != api::Lifetime::Creates)
      continue;
    Place Made = TakesSymbol ? PointerGraph::Anywhere : Graph.addPlace();
    if (!TakesSymbol)
      Creations[Made] = {Where, &Life};
    // Kernels may store any pointer in device memory.
    if (Life.Resources.front()->MemorySpace == api::Space::Device)
      assign(Graph.contentOf(Made), PointerGraph::UnknownPointer);
    if (Life.Position < Given.size())
      storeTo(Argument, Arguments[Life.Position] = Graph.addressOf(Made));
    else
      Result = Graph.addressOf(Made);
  }
  for (const api::Action &Action : Entry.Actions)
    readAction(In, Where, Action, Arguments, Result);
  return Result;
}

void PointerFlow::readAction(Frame &In, Site Where, const api::Action &Action,
                             ArrayRef<Node> Arguments, Node &Result) {
  auto NodeOf = [&](const Expression &Operand) {
    return isParameter(Operand, Arguments.size()) ? Arguments[Operand.Value]
           : Operand.Kind == Expression::Result   ? Result
                                                  : NoPointer;
  };
  ArrayRef<Expression> Operands = Action.Arguments;
  ResetsDevice |= api::mayDestroyContext(Action.Kind);
  switch (Action.Kind) {
  case Verb::Return:
    Result = Operands[0].Kind == Expression::Unknown ? PointerGraph::UnknownPointer
                                                     : NodeOf(Operands[0]);
    return;
  case Verb::AskTensor:
  case Verb::TensorData:
    Result = PointerGraph::UnknownPointer;
    return;
  case Verb::Copy:
    if (NodeOf(Operands[0]) != NoPointer)
      storeTo(NodeOf(Operands[0]), loadFrom(NodeOf(Operands[1])));
    return;
  case Verb::Escape:
    if (!isModelOfVector(In.function()))
      escape(NodeOf(Operands[0]));
    return;
  case Verb::Keep:
    // CUDA itself takes it over.
    if (Operands[0].Kind == Expression::Unknown)
      escape(NodeOf(Operands[1]));
    return;
  case Verb::Thread:
    return escape(NodeOf(Operands[1]));
  case Verb::Register:
    Registered.push_back(NodeOf(Operands[0]) == NoPointer ? PointerGraph::UnknownPointer
                                                          : NodeOf(Operands[0]));
    return;
  case Verb::TrustPageable:
    MayPinAnything = true;
    return;
  case Verb::Set:
    if (Node Handle = NodeOf(Operands[0].Operands[0]);
        Handle != NoPointer && Program.api().field("mode") == Operands[0].Value) {
      ModeChange &Change = ModeChanges.emplace_back(ModeChange{Handle, Where});
      if (Operands[1].Kind == Expression::Constant)
        Change.Mode = Operands[1].Value;
      else if (isParameter(Operands[1], Arguments.size()))
        Change.Mode = constantOf(In, Where.Step->Operands[Operands[1].Value + 1]);
    }
    return;
  default:
    return;
  }
}

PointerFlow::Node PointerFlow::readUnknownCall(const Routine *Callee, ArrayRef<Node> Arguments) {
  ArrayRef<ir::Parameter> Params =
      Callee ? ArrayRef(Callee->Code.Params) : ArrayRef<ir::Parameter>();
  bool IsStandardMethod = Callee && !Callee->isUsers() && Callee->Code.Name.starts_with("std::") &&
                          !Params.empty() && Params[0].Role == ir::Parameter::This;
  // `clear()`, `size()` and the destructor bring no pointer in and let none out.
  if (IsStandardMethod && Params.size() == 1 && !Callee->Code.Returns->pointee())
    return NoPointer;
  for (auto [Index, Argument] : enumerate(Arguments)) {
    const ir::Type *Pointee = Index < Params.size() ? Params[Index].Ty->pointee() : nullptr;
    if (Argument != NoPointer)
      escape(Pointee && Pointee->IsConst ? loadFrom(Argument) : Argument);
  }
  return PointerGraph::UnknownPointer;
}

/// A statement with errors is given the address of each variable that it names. As in a run, a
/// pointer there stays of its kind: the front end lets one that is assigned escape.
void PointerFlow::readLostCode(Frame &In, const ir::Instruction &Step, ArrayRef<Node> Arguments) {
  for (auto [Operand, Argument] : zip(drop_begin(Step.Operands), Arguments)) {
    std::optional<Place> Named = placeAt(In, Operand);
    if (Named)
      NamedByLostCode.push_back(*Named);
    escape(Named ? Graph.contentOf(*Named) : Argument);
  }
}

} // namespace cudalint::analysis
