// Calls, blocks and branches.
#include "analysis/kernel/KernelExecutor.h"

#include "analysis/Limits.h"
#include "analysis/program/Layout.h"
#include "analysis/state/Value.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

const KernelInput *AccessSummary::inputOf(const Atom &Part) const {
  if (const KernelSymbol *Symbol = symbolOf(Part))
    return Symbol->Kind == KernelSymbol::Input ? &Inputs[Symbol->Index] : nullptr;
  const auto *Target =
      Part.Kind == Atom::Address ? static_cast<const Buffer *>(Part.Subject) : nullptr;
  return Target && Target->Kind == Buffer::Argument ? &Inputs[Target->Input] : nullptr;
}

AccessSummary::AccessSummary(const Routine &Kernel) : Kernel(Kernel) {
  KernelExecutor(*this).run();
  auto MarkUsed = [&](const Atom &Part) {
    if (const KernelInput *Input = inputOf(Part))
      Inputs[Input - Inputs.data()].IsUsed = true;
    return false;
  };
  for (const KernelAccess &Access : Accesses)
    for (Term Part : {Access.Target->Base, Access.Offset})
      Part.findAtom(MarkUsed);
  for (const Guard *Arm : Branches)
    Arm->Selector.findAtom(MarkUsed);
}

/// The way to the scalar at `Offset`, as in `.size.x` or `.strides[1]`.
static std::string fieldPath(const ir::Type &Record, uint64_t Offset) {
  if (const ir::Type *Element = Record.Element; Record.Kind == ir::Type::Array && Element->Size)
    return "[" + std::to_string(Offset / Element->Size) + "]" +
           fieldPath(*Element, Offset % Element->Size);
  for (const ir::Field &Field : Record.Fields)
    if (Field.Offset <= Offset && Offset < Field.Offset + Field.Ty->Size)
      return "." + Field.Name.str() + fieldPath(*Field.Ty, Offset - Field.Offset);
  return "";
}

Term KernelExecutor::input(KernelInput Input, const Buffer *Holder) {
  auto Index = static_cast<unsigned>(Summary.Inputs.size());
  if (Input.Ty->Kind == ir::Type::Float)
    return {};
  if (Input.Ty->Kind == ir::Type::Pointer)
    Input.Self = addBuffer({.Kind = Buffer::Argument,
                            .Input = Index,
                            .Holder = Holder,
                            .HeldAt = static_cast<int64_t>(Input.Offset)})
                     .Base;
  else
    Input.Self =
        Symbols.add({.Kind = KernelSymbol::Input, .From = Sources::Arguments, .Index = Index},
                    boundsOf(*Input.Ty));
  return Summary.Inputs.emplace_back(std::move(Input)).Self;
}

Datum KernelExecutor::parameter(ThreadState &Start, unsigned Index) {
  const ir::Parameter &Param = Summary.Kernel.Code.Params[Index];
  Summary.Params.push_back(nullptr);
  if (Param.Ty->isScalar()) {
    Term Self = input({Index, 0, Param.Ty, Param.Name.str()}, nullptr);
    if (Param.Ty->Kind == ir::Type::Pointer)
      Summary.Params.back() = &Summary.Buffers.back();
    return {Self, Sources::Arguments};
  }
  if (!Param.Ty->isAggregate())
    return {{}, Sources::Arguments};
  const Buffer &Record = addBuffer({.Name = Param.Name});
  Summary.Params.back() = &Record;
  LocalCells Cells;
  forEachScalar(*Param.Ty, [&](uint64_t Offset, const ir::Type &Ty) {
    // Of a union's members, only the first is kept.
    if (!Cells.empty() && Offset < Cells.back().Offset + Cells.back().Ty->Size)
      return;
    Term Self =
        input({Index, Offset, &Ty, Param.Name.str() + fieldPath(*Param.Ty, Offset)}, &Record);
    Cells.push_back({static_cast<int64_t>(Offset), &Ty, {Self, Sources::Arguments}});
  });
  Start.Locals[Record.Id] = std::move(Cells);
  return {Record.Base};
}

void KernelExecutor::run() {
  ThreadState Start;
  SmallVector<Datum> Arguments;
  for (unsigned Index = 0; Index < Summary.Kernel.Code.Params.size(); ++Index)
    Arguments.push_back(parameter(Start, Index));
  Datum Ignored;
  if (Summary.Kernel.Code.isDefined())
    call(Summary.Kernel, nullptr, Arguments, Start, Ignored);
  else
    Summary.IsWhole = false;
}

bool KernelExecutor::spend(size_t Work) {
  Steps += Work;
  Summary.IsWhole &= Steps <= limits::KernelSteps;
  return Steps <= limits::KernelSteps;
}

void KernelExecutor::addBarrier(Barrier Call) {
  if (!isRecording())
    return;
  Summary.Events.push_back({KernelEvent::OfBarrier, Summary.Barriers.size()});
  Summary.Barriers.push_back(Call);
}

bool KernelExecutor::call(const Routine &Callee, const DeviceSite *Caller,
                          ArrayRef<Datum> Arguments, ThreadState &Current, Datum &Result) {
  const ir::Function &Code = Callee.Code;
  Summary.IsWhole &= !Code.HasErrors;
  Frame Function{Callee, Caller, std::vector<Datum>(Code.RegisterCount)};
  for (uint32_t Index = 0; Index < std::min(Arguments.size(), Code.Params.size()); ++Index)
    Current.Locals[local(Callee, Index).Id] = {{0, Code.Locals[Index].Ty, Arguments[Index]}};

  Edges Pending;
  Pending[0].push_back(std::move(Current));
  Running.push_back(&Callee);
  runBlocks(Function, Callee.flow().outermost(), Pending);
  Running.pop_back();
  // What is left has jumped into the middle of a loop.
  Summary.IsWhole &= Pending.empty();
  if (Function.Returns.empty() || !Caller)
    return false;

  // The result takes the place of the function's locals, so that it is merged as they would be.
  const Buffer &Returned = local(Callee, ir::None);
  SmallVector<ThreadState, 2> States;
  for (auto &[State, Value] : Function.Returns) {
    for (const ir::Local &Variable : Code.Locals)
      if (const Buffer *Dead = Named.lookup(&Variable))
        State.Locals.erase(Dead->Id);
    State.Locals[Returned.Id] = {{0, Code.Returns, Value}};
    States.push_back(std::move(State));
  }
  Current = merge(States);
  const LocalCells &Cells = *Current.Locals.find(Returned.Id);
  Result = Cells.empty() ? Datum() : Cells.front().Stored;
  Current.Locals.erase(Returned.Id);
  return true;
}

bool KernelExecutor::callFrom(const Frame &Caller, const ir::Instruction &Step,
                              ThreadState &Current, Datum &Result) {
  const Routine *Callee = Step.Code == ir::Opcode::Call ? Caller.Running.callee(Step) : nullptr;
  const Routine *Body = Callee ? Callee->Definition : nullptr;
  if (Callee && !Body && !Callee->isUsers())
    return callIntrinsic(Caller, Step, Current, Result);

  SmallVector<Datum> Arguments;
  for (const ir::Operand &Read : drop_begin(Step.Operands))
    Arguments.push_back(operand(Caller, Read));
  if (Body && Running.size() <= limits::KernelCallDepth && !is_contained(Running, Body)) {
    const DeviceSite &Where =
        Summary.Calls.emplace_back(DeviceSite{&Step, &Caller.Running, Caller.Caller});
    return call(*Body, &Where, Arguments, Current, Result);
  }
  Summary.HasUnknownCall = Summary.MayOrderBlocks = true;
  addBarrier({Barrier::Unknown, Current.When, {&Step, &Caller.Running, Caller.Caller}});
  Result = blur(Arguments, Sources::Thread | Sources::Block | Sources::Other | Sources::Hidden);
  Result.Number = {};
  for (const Datum &Actual : Arguments)
    lose(Current, Actual.Number);
  return true;
}

void KernelExecutor::runBlocks(Frame &Function, ArrayRef<uint32_t> Blocks, Edges &Pending) {
  for (uint32_t Block : Blocks) {
    auto Waiting = Pending.extract(Block);
    if (!Waiting)
      continue;
    ThreadState Current = merge(Waiting.mapped());
    if (Function.Running.flow().loopAt(Block))
      runLoop(Function, Block, std::move(Current), Pending);
    else
      runBlock(Function, Block, std::move(Current), Pending);
  }
}

void KernelExecutor::runBlock(Frame &Function, uint32_t Block, ThreadState Current,
                              Edges &Pending) {
  ArrayRef<ir::Instruction> Instructions = Function.Running.Code.Blocks[Block].Instructions;
  if (!spend(Instructions.size()))
    return;
  for (const ir::Instruction &Step : Instructions.drop_back()) {
    Datum Result;
    if (Step.Code == ir::Opcode::Compute) {
      Result = compute(Function, Step, Current.When);
    } else if (Step.Code == ir::Opcode::Call || Step.Code == ir::Opcode::Launch) {
      if (!callFrom(Function, Step, Current, Result))
        return;
    } else {
      if (Step.Code == ir::Opcode::Load && Function.Running.flow().loopAt(Block) && isRecording())
        for (const Destination &Place :
             destinations(operand(Function, Step.Operands[0]).Number, nullptr))
          Place.Target->IsPolled |= Place.Offset.constant().has_value();
      Result = accessMemory(Function, Step, Current);
    }
    if (Step.Result != ir::None)
      Function.Registers[Step.Result] = Result;
  }

  const ir::Instruction &Last = Instructions.back();
  if (Last.Code == ir::Opcode::Jump)
    Pending[Last.Targets[0]].push_back(std::move(Current));
  else if (Last.Code == ir::Opcode::Branch)
    branch(Function, Block, std::move(Current), Pending);
  else if (Last.Code == ir::Opcode::Return)
    Function.Returns.emplace_back(
        std::move(Current), Last.Operands.empty() ? Datum() : operand(Function, Last.Operands[0]));
}

void KernelExecutor::branch(const Frame &Function, uint32_t Block, ThreadState Current,
                            Edges &Pending) {
  const ir::Instruction &Step = Function.Running.Code.Blocks[Block].Instructions.back();
  Datum Tested = operand(Function, Step.Operands[0]);
  Term Condition = Tested.Number ? isNonZero(Tested.Number)
                                 : Symbols.opaque(Tested.From, Interval::boolean(), Tested.Origin);
  if (Condition.constant())
    return Pending[Step.Targets[Condition.is(0)]].push_back(std::move(Current));

  auto [IfTrue, IfFalse] =
      Summary.Conditions.fork({.Before = Current.When,
                               .Condition = Condition,
                               .Test = Comparisons.lookup(Condition->Id),
                               .Branch = &Step,
                               .IsLoopTest = Function.Running.flow().loopAt(Block) != nullptr});
  AccessesBefore[&Step] = AccessCount;
  if (isRecording())
    forEachClause(IfTrue, Current.When, [&](const Guard &Clause) {
      if (Clause.Selector)
        Summary.Branches.push_back(&Clause);
    });
  Pending[Step.Targets[1]].push_back({IfFalse, Current.Locals});
  Pending[Step.Targets[0]].push_back({IfTrue, std::move(Current.Locals)});
}

Term KernelExecutor::coordinate(ir::Coordinate Variable, unsigned Axis) {
  Term Self = Symbols.coordinate(Variable, Axis);
  if (!is_contained(Summary.Coordinates, Self))
    Summary.Coordinates.push_back(Self);
  return Self;
}

Datum KernelExecutor::operand(const Frame &Function, const ir::Operand &Read) {
  const Routine &Code = Function.Running;
  switch (Read.Kind) {
  case ir::Operand::Register:
    return Function.Registers[Read.Index];
  case ir::Operand::Integer:
    return {Symbols.constant(Read.Ty->IsSigned ? Int(Read.Value)
                                               : Int(static_cast<uint64_t>(Read.Value)))};
  case ir::Operand::Float:
    return {.Origin = Symbols.constant(Read.Value)};
  case ir::Operand::Local:
    return {local(Code, Read.Index).Base + Read.Value};
  case ir::Operand::Global:
    return {variable({&Code.Home.Code.Globals[Read.Index], &Code.Home}).Base + Read.Value};
  default:
    if (ir::coordinateOf(Read) == ir::Coordinate::None)
      return {{}, Sources::Other};
    return {coordinate(ir::coordinateOf(Read), Read.Index)};
  }
}

} // namespace cudalint::analysis
