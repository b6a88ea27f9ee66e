// Finds the globals that get their memory from one kind of allocator, and from nowhere else.
#include "analysis/program/Program.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace cudalint::analysis {

static bool holdsOnlyPointers(const ir::Global &Code) {
  const ir::Type *Ty = Code.Ty;
  while (Ty->Kind == ir::Type::Array)
    Ty = Ty->Element;
  return Ty->Kind == ir::Type::Pointer && !Ty->IsReference && Code.Space == ir::Global::Host;
}

/// The kind of CUDA memory that a call allocates through this out-parameter, or null.
static const api::Resource *allocatedAt(const Routine *Callee, size_t Operand) {
  if (Callee && Callee->Entry && Callee->Library)
    for (const api::Lifetime &Life : Callee->Entry->Lifetimes)
      if (Life.Kind == api::Lifetime::Creates && Life.Position + size_t{1} == Operand &&
          Life.Resources.front()->IsMemory && Life.Resources.front()->MustRelease)
        return Life.Resources.front();
  return nullptr;
}

/// Records an instruction's use of a global's address. Returns false if it may store anything
/// but null or the same kind of memory as before.
static bool addUse(Allocation &Sole, const Routine &Function, const ir::Instruction &Step,
                   size_t Operand) {
  if (Step.Code == ir::Opcode::Load)
    return true;
  if (Step.Code == ir::Opcode::Store)
    return Operand == 0 && Step.Operands[1].Kind == ir::Operand::Integer &&
           Step.Operands[1].Value == 0;
  if (Step.Code == ir::Opcode::Compute && Step.Op == ir::Operator::Add)
    return all_of(Function.flow().users(Step.Result), [&](Point Where) {
      const ir::Instruction &User = Function.flow().at(Where);
      return all_of(seq(User.Operands.size()), [&](size_t Index) {
        return Function.flow().definition(User.Operands[Index]) != &Step ||
               addUse(Sole, Function, User, Index);
      });
    });
  if (Step.Code != ir::Opcode::Call)
    return false;
  if (Function.isLostCode(Step))
    return true;
  const api::Resource *Kind = allocatedAt(Function.callee(Step), Operand);
  if (!Sole.Kind)
    Sole = {Kind, &Function, &Step};
  return Kind && Kind == Sole.Kind;
}

void LinkedProgram::findSoleAllocations() {
  DenseSet<const ir::Global *> Mixed;
  for (const Unit &Home : Units) {
    std::vector<const ir::Global *> Definitions;
    for (const ir::Global &Global : Home.Code.Globals) {
      std::optional<Variable> Definition =
          holdsOnlyPointers(Global) ? definition({&Global, &Home}, Home) : std::nullopt;
      Definitions.push_back(Definition ? Definition->Code : nullptr);
      if (Global.IsDefined && (!Global.HasData || !Global.Data.empty()))
        Mixed.insert(&Global);
    }
    if (none_of(Definitions, std::identity()))
      continue;
    auto DefinitionOf = [&](const ir::Operand &Value) {
      return Value.Kind == ir::Operand::Global ? Definitions[Value.Index] : nullptr;
    };
    for (const ir::Global &Global : Home.Code.Globals)
      for (const ir::Global::Datum &Datum : Global.Data)
        Mixed.insert(DefinitionOf(Datum.Value));
    for (const Routine &Function : Home.Routines)
      for (const ir::Block &Body : Function.Code.Blocks)
        for (const ir::Instruction &Step : Body.Instructions)
          for (auto [Index, Value] : enumerate(Step.Operands))
            if (const ir::Global *Referenced = DefinitionOf(Value);
                Referenced && !addUse(SoleAllocations[Referenced], Function, Step, Index))
              Mixed.insert(Referenced);
  }
  for (const ir::Global *Global : Mixed)
    SoleAllocations.erase(Global);
}

} // namespace cudalint::analysis
