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

/// The memory of CUDA's that a call puts where its operand points, or null.
static const api::Resource *allocatedAt(const Routine *Callee, size_t Operand) {
  if (Callee && Callee->Entry && Callee->Library)
    for (const api::Lifetime &Each : Callee->Entry->Lifetimes)
      if (Each.Kind == api::Lifetime::Creates && Each.Position + size_t{1} == Operand &&
          Each.Resources.front()->IsMemory && Each.Resources.front()->MustRelease)
        return Each.Resources.front();
  return nullptr;
}

/// Adds what an instruction does with a global's address. Returns false if it may store anything
/// but null or the same kind of memory as before.
static bool addUse(Allocation &Sole, const Routine &In, const ir::Instruction &Step,
                   size_t Operand) {
  if (Step.Code == ir::Opcode::Load)
    return true;
  if (Step.Code == ir::Opcode::Store)
    return Operand == 0 && Step.Operands[1].Kind == ir::Operand::Integer &&
           Step.Operands[1].Value == 0;
  if (Step.Code == ir::Opcode::Compute && Step.Op == ir::Operator::Add)
    return all_of(In.flow().users(Step.Result), [&](Point Where) {
      const ir::Instruction &User = In.flow().at(Where);
      return all_of(seq(User.Operands.size()), [&](size_t Index) {
        return In.flow().definition(User.Operands[Index]) != &Step || addUse(Sole, In, User, Index);
      });
    });
  if (Step.Code != ir::Opcode::Call)
    return false;
  if (In.isLostCode(Step))
    return true;
  const api::Resource *Kind = allocatedAt(In.callee(Step), Operand);
  if (!Sole.Kind)
    Sole = {Kind, &In, &Step};
  return Kind && Kind == Sole.Kind;
}

void LinkedProgram::findSoleAllocations() {
  DenseSet<const ir::Global *> Mixed;
  for (const Unit &Home : Units) {
    std::vector<const ir::Global *> Defined;
    for (const ir::Global &Each : Home.Code.Globals) {
      std::optional<Variable> Found =
          holdsOnlyPointers(Each) ? definition({&Each, &Home}, Home) : std::nullopt;
      Defined.push_back(Found ? Found->Code : nullptr);
      if (Each.IsDefined && (!Each.HasData || !Each.Data.empty()))
        Mixed.insert(&Each);
    }
    if (none_of(Defined, std::identity()))
      continue;
    auto Named = [&](const ir::Operand &Value) {
      return Value.Kind == ir::Operand::Global ? Defined[Value.Index] : nullptr;
    };
    for (const ir::Global &Each : Home.Code.Globals)
      for (const ir::Global::Datum &Datum : Each.Data)
        Mixed.insert(Named(Datum.Value));
    for (const Routine &In : Home.Routines)
      for (const ir::Block &Body : In.Code.Blocks)
        for (const ir::Instruction &Step : Body.Instructions)
          for (auto [Index, Value] : enumerate(Step.Operands))
            if (const ir::Global *Used = Named(Value);
                Used && !addUse(SoleAllocations[Used], In, Step, Index))
              Mixed.insert(Used);
  }
  for (const ir::Global *Each : Mixed)
    SoleAllocations.erase(Each);
}

} // namespace cudalint::analysis
