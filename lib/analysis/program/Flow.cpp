#include "analysis/program/Flow.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

Flow::Flow(const ir::Function &Code)
    : Code(Code), Blocks(Code.Blocks.size()), Registers(Code.RegisterCount),
      Outliving(Code.RegisterCount), Locals(Code.Locals.size()) {
  if (!Code.isDefined())
    return;
  orderBlocks();
  for (uint32_t Block : reverse(Order))
    findLoop(Block);
  for (uint32_t Block : Order) {
    uint32_t Enclosing = loopAt(Block) ? loopAt(Block)->Outer : Blocks[Block].Innermost;
    (Enclosing == ir::None ? Outermost : Blocks[Enclosing].Headed->Body).push_back(Block);
  }
  forEach([&](Point Where, const ir::Instruction &Step) { recordUses(Where, Step); });
}

static SmallVector<uint32_t, 2> successorsOf(const ir::Block &Block) {
  const ir::Instruction &Last = Block.Instructions.back();
  SmallVector<uint32_t, 2> Successors;
  if (Last.Code == ir::Opcode::Branch && Last.Operands[0].Kind == ir::Operand::Integer)
    Successors.push_back(Last.Targets[Last.Operands[0].Value == 0]);
  else
    Successors.append(std::begin(Last.Targets), std::end(Last.Targets));
  for (const ir::Instruction &Step : Block.Instructions)
    if (Step.Unwind != Successors.back())
      Successors.push_back(Step.Unwind);
  erase(Successors, ir::None);
  return Successors;
}

/// Puts the reachable blocks in reverse post-order, and records their edges.
void Flow::orderBlocks() {
  SmallVector<std::pair<uint32_t, size_t>> Stack;
  auto Enter = [&](uint32_t Block) {
    Blocks[Block].Rank = 0;
    Blocks[Block].Successors = successorsOf(Code.Blocks[Block]);
    Stack.emplace_back(Block, Blocks[Block].Successors.size());
  };
  for (Enter(0); !Stack.empty();) {
    auto &[Block, Remaining] = Stack.back();
    if (Remaining == 0) {
      Order.push_back(Stack.pop_back_val().first);
      continue;
    }
    uint32_t Successor = Blocks[Block].Successors[--Remaining];
    Blocks[Successor].Predecessors.push_back(Block);
    if (Blocks[Successor].Rank == ir::None)
      Enter(Successor);
  }
  std::ranges::reverse(Order);
  for (auto [Rank, Block] : enumerate(Order))
    Blocks[Block].Rank = Rank;
}

/// Inner loops must have been found already.
void Flow::findLoop(uint32_t Header) {
  SmallVector<uint32_t> Pending;
  auto AddPredecessors = [&](uint32_t Block) {
    copy_if(predecessors(Block), std::back_inserter(Pending),
            [&](uint32_t Predecessor) { return rank(Predecessor) >= rank(Header); });
  };
  AddPredecessors(Header);
  if (Pending.empty())
    return;
  Blocks[Header].Innermost = Header;
  Blocks[Header].Headed = std::make_unique<Loop>();
  while (!Pending.empty()) {
    uint32_t Block = Pending.pop_back_val();
    uint32_t *Owner = &Blocks[Block].Innermost;
    while (*Owner != ir::None && *Owner != Header) {
      Block = *Owner;
      Owner = &Blocks[Block].Headed->Outer;
    }
    if (std::exchange(*Owner, Header) == ir::None)
      AddPredecessors(Block);
  }
}

bool Flow::isInLoop(uint32_t Block, uint32_t Header) const {
  uint32_t Enclosing = Blocks[Block].Innermost;
  while (Enclosing != ir::None && Enclosing != Header)
    Enclosing = Blocks[Enclosing].Headed->Outer;
  return Enclosing == Header;
}

void Flow::recordUses(Point Where, const ir::Instruction &Step) {
  for (auto [Position, Value] : enumerate(Step.Operands)) {
    if (Value.Kind == ir::Operand::Register) {
      RegisterFacts &Uses = Registers[Value.Index];
      Uses.Users.push_back(Where);
      bool IsFromThisBlock = std::less_equal()(&at({Where.Block, 0}), Uses.Definition) &&
                             std::less()(Uses.Definition, &Step);
      if (!IsFromThisBlock && !Outliving[Value.Index]) {
        Outliving.set(Value.Index);
        LongLived.push_back(Value.Index);
      }
    } else if (Value.Kind == ir::Operand::Local) {
      LocalUse &Uses = Locals[Value.Index];
      // A local first mentioned in a loop belongs to it, unless the mention indexes it: then the
      // loop is constructing the elements of an array that outlives it.
      if (!std::exchange(Uses.IsMentioned, true) && Value.Index >= Code.Params.size() &&
          Step.Code != ir::Opcode::Compute)
        for (uint32_t Header = Blocks[Where.Block].Innermost; Header != ir::None;
             Header = Blocks[Header].Headed->Outer)
          Blocks[Header].Headed->Locals.push_back(Value.Index);
      bool IsWholeScalar =
          Position == 0 && Value.Value == 0 && Code.Locals[Value.Index].Ty->isScalar();
      if (IsWholeScalar && Step.Code == ir::Opcode::Load)
        Uses.Loads.push_back(Where);
      else if (IsWholeScalar && Step.Code == ir::Opcode::Store)
        Uses.Stores.push_back(Where);
      else if (Step.Code != ir::Opcode::Declare)
        Uses.IsAddressed = true;
    }
  }
  if (Step.Result != ir::None)
    Registers[Step.Result].Definition = &Step;
}

const ir::Instruction *Flow::definition(const ir::Operand &Value) const {
  return Value.Kind == ir::Operand::Register ? Registers[Value.Index].Definition : nullptr;
}

const ir::Operand &Flow::source(const ir::Operand &Value) const {
  // The bound stops at `int x = x`.
  constexpr unsigned MaxHops = 16;
  const ir::Operand *Current = &Value;
  for (unsigned Hop = 0; Hop < MaxHops && definition(*Current); ++Hop) {
    const ir::Instruction &Step = *definition(*Current);
    if (Step.Code == ir::Opcode::Compute && Step.Op == ir::Operator::Convert) {
      Current = Step.Operands.data();
      continue;
    }
    if (Step.Code != ir::Opcode::Load || Step.Operands[0].Kind != ir::Operand::Local)
      break;
    uint32_t Index = Step.Operands[0].Index;
    if (Index < Code.Params.size() || local(Index).IsAddressed || local(Index).Stores.size() != 1)
      break;
    Current = &at(local(Index).Stores[0]).Operands[1];
  }
  return *Current;
}

bool Flow::isLiteral(const ir::Operand &Value) const {
  const ir::Instruction *Step = definition(Value);
  return !Step || (Step->Code == ir::Opcode::Compute && Step->Op == ir::Operator::Convert &&
                   isLiteral(Step->Operands[0]));
}

uint32_t Flow::parameterOf(const ir::Operand &Value) const {
  const ir::Instruction *Step = definition(source(Value));
  if (!Step || Step->Code != ir::Opcode::Load || Step->Operands[0].Kind != ir::Operand::Local)
    return ir::None;
  uint32_t Index = Step->Operands[0].Index;
  return Index < Code.Params.size() && !local(Index).IsAddressed && local(Index).Stores.empty()
             ? Index
             : ir::None;
}

} // namespace cudalint::analysis
