#include "analysis/queries/SplitWork.h"

#include "llvm/ADT/SetVector.h"

namespace cudalint::analysis {

bool mayLaunchTheRest(const Operation &Call) {
  const Flow &Graph = Call.Where.Frame->Running->flow();
  bool HasOne = false;
  Graph.forEach([&](Point Where, const ir::Instruction &Step) {
    bool RunsOnlyOnce = &Step == Call.Where.Step && Graph.loopAround(Where.Block) == ir::None;
    if (Step.Code != ir::Opcode::Launch || RunsOnlyOnce)
      return;
    for (const ir::Operand &Value : Step.Operands) {
      const ir::Instruction *Made = Graph.definition(Graph.source(Value));
      if (!Made || Made->Code != ir::Opcode::Compute)
        continue;
      bool MovesPointer = Made->Op == ir::Operator::Add && Made->Ty->Kind == ir::Type::Pointer &&
                          Made->Operands[1].Kind == ir::Operand::Register;
      HasOne |= MovesPointer || (Made->Op == ir::Operator::Rem && &Step != Call.Where.Step);
    }
  });
  return HasOne;
}

bool mayCallersTestDivisibility(const Operation &Call) {
  const Activation *Root = Call.Where.Frame;
  while (Root->Caller)
    Root = Root->Caller.Frame;
  llvm::SetVector<const Routine *> Callers;
  auto AddCallersOf = [&](const Routine &Function) {
    for (const Reference &Use : Function.References)
      if (Use.IsCall && Use.From)
        Callers.insert(Use.From);
  };
  AddCallersOf(*Root->Running->Original);
  bool HasTest = false;
  for (size_t Next = 0; Next < Callers.size() && !HasTest; ++Next) {
    Callers[Next]->flow().forEach([&](Point, const ir::Instruction &Step) {
      HasTest |= Step.Code == ir::Opcode::Compute && Step.Op == ir::Operator::Rem;
    });
    AddCallersOf(*Callers[Next]);
  }
  return HasTest;
}

} // namespace cudalint::analysis
