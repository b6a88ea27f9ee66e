// Follows one status through the registers and locals of a function.
#include "analysis/dataflow/Statuses.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

constexpr unsigned MaxCalleeDepth = 3;

namespace {

/// What a value that comes from the status says.
enum class Sense : uint8_t { Status, TrueOnFailure, TrueOnSuccess };

class Follower {
public:
  Follower(const LinkedProgram &Program, const Routine &In, const api::Library *Own, unsigned Depth)
      : Program(Program), In(In), Own(Own), Depth(Depth) {}

  void followRegister(uint32_t Register, Sense Says) {
    if (Register != ir::None && Followed.insert(Register).second)
      for (Point Where : Shape.users(Register))
        use(Where, Register, Says);
  }

  /// Follows the value that a local has from `Start` on.
  void followLocal(uint32_t Local, Point Start, Sense Says) {
    const Flow::LocalUse &Uses = Shape.local(Local);
    if (Uses.IsAddressed) {
      Found.IsRead = Found.IsUsedOtherwise = true;
      return;
    }
    // Read only after the loop, it is lost on every pass but the last.
    uint32_t Header = Shape.loopAround(Start.Block);
    if (Header != ir::None && !Uses.Loads.empty() &&
        none_of(Uses.Loads, [&](Point Load) { return Shape.isInLoop(Load.Block, Header); }) &&
        runsOnEveryPass(Start.Block, Header)) {
      Found.Overwriter = &Shape.at({Start.Block, Start.Index - 1});
      return;
    }
    if (Uses.Stores.size() + (Local < In.Code.Params.size()) <= 1) {
      for (Point Load : Uses.Loads)
        read(Load, Says);
      return;
    }
    SmallVector<Point> Pending{Start};
    DenseSet<uint32_t> Entered;
    while (!Pending.empty()) {
      Point At = Pending.pop_back_val();
      if (scanBlock(At, Local, Says))
        for (uint32_t Next : Shape.successors(At.Block))
          if (Entered.insert(Next).second)
            Pending.push_back({Next, 0});
    }
  }

  StatusFlow Found;
  bool IsInMacro = false;

private:
  bool runsOnEveryPass(uint32_t Block, uint32_t Header) const {
    return Block == Header || Shape.predecessors(Block) == ArrayRef(Header);
  }

  void read(Point Load, Sense Says) {
    Found.IsRead = true;
    followRegister(Shape.at(Load).Result, Says);
  }

  /// Returns whether the local still has the value at the end of the block.
  bool scanBlock(Point At, uint32_t Local, Sense Says) {
    for (; At.Index < In.Code.Blocks[At.Block].Instructions.size(); ++At.Index) {
      const ir::Instruction &Step = Shape.at(At);
      if (Step.Operands.empty() || Step.Operands[0].Kind != ir::Operand::Local ||
          Step.Operands[0].Index != Local)
        continue;
      if (Step.Code != ir::Opcode::Load) {
        if (!Found.Overwriter && Step.Code == ir::Opcode::Store)
          Found.Overwriter = &Step;
        return false;
      }
      read(At, Says);
    }
    return true;
  }

  void misread(StatusFlow::Misreading::Ways Way, const api::Library *As,
               const ir::Instruction &At) {
    bool IsOther = As && Own && !As->StatusTypes.empty() &&
                   As->StatusTypes.front() != Own->StatusTypes.front();
    if (IsOther && (!Found.Misread || Found.Misread->Way < Way))
      Found.Misread = {Way, As, &At};
  }

  void compute(const ir::Instruction &Step, uint32_t Register, Sense Says) {
    if (Step.Op == ir::Operator::Convert)
      return followRegister(Step.Result, Says == Sense::Status && Step.Ty->Kind == ir::Type::Bool
                                             ? Sense::TrueOnFailure
                                             : Says);
    Found.IsRead = true;
    bool IsFirst =
        Step.Operands[0].Kind == ir::Operand::Register && Step.Operands[0].Index == Register;
    const ir::Operand &Other = Shape.source(Step.Operands[Step.Operands.size() > 1 && IsFirst]);
    bool IsEquality = (Step.Op == ir::Operator::Equal || Step.Op == ir::Operator::NotEqual) &&
                      Other.Kind == ir::Operand::Integer;
    if (IsEquality && Other.Value == 0)
      return followRegister(Step.Result,
                            (Says == Sense::TrueOnSuccess) == (Step.Op == ir::Operator::Equal)
                                ? Sense::TrueOnFailure
                                : Sense::TrueOnSuccess);
    Found.IsUsedOtherwise = true;
    if (IsEquality && Says == Sense::Status)
      misread(StatusFlow::Misreading::Compared, Program.libraryOfStatus(Other.Ty), Step);
  }

  void pass(const ir::Instruction &Step, uint32_t Register, Sense Says) {
    Found.IsRead = Found.IsPassed = true;
    const Routine *Callee = In.callee(Step);
    if (!Callee || Says != Sense::Status)
      return;
    if (Callee->action(api::Verb::Decode))
      return misread(StatusFlow::Misreading::Decoded,
                     Program.libraryOfStatus(Callee->Code.Params.front().Ty), Step);
    for (auto [Index, Given] :
         enumerate(ArrayRef(Step.Operands).drop_front().take_front(Callee->Code.Params.size()))) {
      const api::Library *As = Program.libraryOfStatus(Callee->Code.Params[Index].Ty);
      if (Given.Kind != ir::Operand::Register || Given.Index != Register || As == Own ||
          !Callee->Definition || Depth == MaxCalleeDepth)
        continue;
      // A checker that takes a plain integer may be told by other means whose status it is.
      auto Branches = [](const ir::Block &Each) {
        return Each.Instructions.back().Code == ir::Opcode::Branch;
      };
      if (!As && count_if(Callee->Definition->Code.Blocks, Branches) > 1)
        continue;
      Follower Inner(Program, *Callee->Definition, Own, Depth + 1);
      Inner.followLocal(Index, {}, Says);
      if (Inner.Found.Misread && Inner.Found.Misread->Way >= StatusFlow::Misreading::Compared)
        misread(Inner.Found.Misread->Way, Inner.Found.Misread->As, *Inner.Found.Misread->At);
    }
  }

  void use(Point Where, uint32_t Register, Sense Says) {
    const ir::Instruction &Step = Shape.at(Where);
    if (Step.Code == ir::Opcode::Compute)
      return compute(Step, Register, Says);
    if (Step.Code == ir::Opcode::Call)
      return pass(Step, Register, Says);
    if (Step.Code == ir::Opcode::Store && Step.Operands[0].Kind == ir::Operand::Local) {
      Found.IsStored = true;
      if (Says == Sense::Status && !IsInMacro)
        misread(StatusFlow::Misreading::Stored, Program.libraryOfStatus(Step.Ty), Step);
      return followLocal(Step.Operands[0].Index, {Where.Block, Where.Index + 1}, Says);
    }
    Found.IsRead = true;
    if (Step.Code == ir::Opcode::Branch) {
      bool FailsIfFalse = Says == Sense::TrueOnSuccess;
      Found.Tests.push_back({Where, Step.Targets[FailsIfFalse], Step.Targets[!FailsIfFalse]});
    } else if (Step.Code == ir::Opcode::Return) {
      Found.IsReturned = true;
      if (Says == Sense::Status)
        misread(StatusFlow::Misreading::Returned, Program.libraryOfStatus(In.Code.Returns), Step);
    } else {
      Found.IsUsedOtherwise = true;
    }
  }

  const LinkedProgram &Program;
  const Routine &In;
  const Flow &Shape = In.flow();
  const api::Library *Own;
  unsigned Depth;
  SmallDenseSet<uint32_t, 8> Followed;
};

} // namespace

StatusFlow followStatus(const LinkedProgram &Program, const Routine &In,
                        const ir::Instruction &Call) {
  Follower Walk(Program, In, Program.libraryOfStatus(Call.Ty), 0);
  Walk.IsInMacro = !Call.Site->Macros.empty();
  Walk.followRegister(Call.Result, Sense::Status);
  return Walk.Found;
}

StatusFlow followParameter(const LinkedProgram &Program, const Routine &In, uint32_t Parameter,
                           const api::Library *Own) {
  Follower Walk(Program, In, Own, 0);
  Walk.followLocal(Parameter, {}, Sense::Status);
  return Walk.Found;
}

} // namespace cudalint::analysis
