#include "ir/Verify.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace cudalint::ir {
namespace {

/// The rule that is broken, or null.
using Problem = const char *;

bool hasRightOperandCount(const Instruction &Inst) {
  size_t Count = Inst.Operands.size();
  switch (Inst.Code) {
  case Opcode::Compute:
    if (Inst.Op == Operator::Catch || Inst.Op == Operator::VariadicArguments)
      return Count == 0;
    return Count == (Inst.Op == Operator::Convert || Inst.Op == Operator::ExceptionIs ? 1 : 2);
  case Opcode::Load:
  case Opcode::Zero:
  case Opcode::Declare:
  case Opcode::Branch:
    return Count == 1;
  case Opcode::Store:
  case Opcode::Copy:
    return Count == 2;
  case Opcode::Call:
    return Count >= 1;
  case Opcode::Launch:
    return Count >= LaunchFirstArgument;
  case Opcode::Jump:
  case Opcode::Stop:
    return Count == 0;
  case Opcode::Return:
    return Count <= 1;
  case Opcode::Throw:
    return true;
  }
  return false;
}

Problem checkOperand(const Module &Owner, const Function *User, const Operand &Value) {
  if (!Value.Ty)
    return "an operand has no type";
  size_t Limit = None;
  if (Value.Kind == Operand::Register)
    Limit = User ? User->RegisterCount : 0;
  else if (Value.Kind == Operand::Local)
    Limit = User ? User->Locals.size() : 0;
  else if (Value.Kind == Operand::Global)
    Limit = Owner.Globals.size();
  else if (Value.Kind == Operand::Function)
    Limit = Owner.Functions.size();
  else if (Value.Kind == Operand::String)
    Limit = Owner.Strings.size();
  return Value.Index < Limit ? nullptr : "an operand's index is out of range";
}

class FunctionVerifier {
public:
  FunctionVerifier(const Module &Owner, const Function &Fn) : Owner(Owner), Fn(Fn) {}

  Error run() {
    if (Fn.isDefined() && Fn.Locals.size() < Fn.Params.size())
      return fail(0, "a parameter has no local");
    BitVector Assigned(Fn.RegisterCount);
    for (auto [Number, Body] : enumerate(Fn.Blocks))
      if (Problem Violation = checkBlock(Body, Assigned))
        return fail(Number, Violation);
    return Fn.isDefined() ? checkDominance() : Error::success();
  }

private:
  Error fail(size_t BlockNumber, Problem Violation) const {
    return createStringError("invalid IR in " + Fn.Name + ", b" + Twine(BlockNumber) + ": " +
                             Violation);
  }

  Problem checkBlock(const Block &Body, BitVector &Assigned) const {
    if (Body.Instructions.empty())
      return "a block is empty";
    for (const Instruction &Inst : Body.Instructions) {
      bool IsTerminator = Inst.Code >= Opcode::Jump;
      if (IsTerminator != (&Inst == &Body.Instructions.back()))
        return "a block does not end in exactly one terminator";
      if (Problem Violation = checkInstruction(Inst))
        return Violation;
      if (Inst.Result == None)
        continue;
      if (Inst.Result >= Assigned.size() || Assigned.test(Inst.Result))
        return "a register is out of range, or assigned twice";
      Assigned.set(Inst.Result);
    }
    return nullptr;
  }

  Problem checkInstruction(const Instruction &Inst) const {
    if (!hasRightOperandCount(Inst))
      return "an instruction has the wrong number of operands";
    for (const Operand &Value : Inst.Operands)
      if (Problem Violation = checkOperand(Owner, &Fn, Value))
        return Violation;
    bool AccessesMemory = Inst.Code >= Opcode::Load && Inst.Code <= Opcode::Zero;
    if (!Inst.Ty && (Inst.Result != None || AccessesMemory))
      return "an instruction has no type";
    if ((Inst.Code == Opcode::Load || Inst.Code == Opcode::Store) && !Inst.Ty->isScalar())
      return "a load or store is not of a scalar";
    bool NeedsSecondTarget = Inst.Code == Opcode::Branch;
    bool NeedsFirstTarget = Inst.Code == Opcode::Jump || NeedsSecondTarget;
    if ((Inst.Targets[0] != None) != NeedsFirstTarget ||
        (Inst.Targets[1] != None) != NeedsSecondTarget)
      return "an instruction has the wrong number of targets";
    for (uint32_t Target : {Inst.Targets[0], Inst.Targets[1], Inst.Unwind})
      if (Target != None && (Target == 0 || Target >= Fn.Blocks.size()))
        return "a target is the entry, or out of range";
    return Inst.Code == Opcode::Call || Inst.Code == Opcode::Launch ? checkCall(Inst) : nullptr;
  }

  Problem checkCall(const Instruction &Inst) const {
    if (!Inst.Site || Inst.Site->Arguments.size() != Inst.Operands.size())
      return "a call's site does not describe each operand";
    size_t First = Inst.Code == Opcode::Launch ? LaunchFirstArgument : 1;
    const Operand &Callee = Inst.Operands.front();
    if (Callee.Kind == Operand::Function &&
        Inst.Operands.size() - First < Owner.Functions[Callee.Index].Params.size())
      return "a call has too few arguments";
    return nullptr;
  }

  /// An assignment dominates a use if the register is assigned on every path to it.
  Error checkDominance() const {
    std::vector<BitVector> AssignedAtEntry(Fn.Blocks.size(), BitVector(Fn.RegisterCount, true));
    AssignedAtEntry.front().reset();
    for (bool HasChanged = true; HasChanged;) {
      HasChanged = false;
      for (auto [Number, Body] : enumerate(Fn.Blocks)) {
        BitVector Assigned = AssignedAtEntry[Number];
        for (const Instruction &Inst : Body.Instructions) {
          for (const Operand &Value : Inst.Operands)
            if (Value.Kind == Operand::Register && !Assigned.test(Value.Index))
              return fail(Number, "a register is used where it may not be assigned");
          for (uint32_t Target : {Inst.Targets[0], Inst.Targets[1], Inst.Unwind})
            if (Target != None && AssignedAtEntry[Target].test(Assigned)) {
              AssignedAtEntry[Target] &= Assigned;
              HasChanged = true;
            }
          if (Inst.Result != None)
            Assigned.set(Inst.Result);
        }
      }
    }
    return Error::success();
  }

  const Module &Owner;
  const Function &Fn;
};

Problem checkGlobal(const Module &Owner, const Global &Variable) {
  if (!Variable.Ty)
    return "it has no type";
  for (uint32_t FunctionIndex : {Variable.Constructor, Variable.Destructor})
    if (FunctionIndex != None && FunctionIndex >= Owner.Functions.size())
      return "its constructor or destructor is out of range";
  for (const Global::Datum &Datum : Variable.Data)
    if (Problem Violation = checkOperand(Owner, nullptr, Datum.Value))
      return Violation;
  return nullptr;
}

} // namespace

Error verify(const Module &M) {
  for (const Global &Variable : M.Globals)
    if (Problem Violation = checkGlobal(M, Variable))
      return createStringError("invalid IR in global " + Variable.Name + ": " + Violation);
  for (const Function &Fn : M.Functions)
    if (Error Violation = FunctionVerifier(M, Fn).run())
      return Violation;
  return Error::success();
}

} // namespace cudalint::ir
