#include "analysis/dataflow/FixSafety.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace cudalint::analysis {
namespace {

/// The instructions that may run after the one at `Start`, unless an exception is thrown.
SmallVector<const ir::Instruction *> instructionsAfter(const Routine &Function, Point Start) {
  SmallVector<const ir::Instruction *> Later(make_pointer_range(
      ArrayRef(Function.Code.Blocks[Start.Block].Instructions).drop_front(Start.Index + 1)));
  SetVector<uint32_t> Blocks;
  for (size_t Index = 0; Index < Later.size(); ++Index)
    for (uint32_t Successor : Later[Index]->Targets)
      if (Successor != ir::None && Blocks.insert(Successor))
        append_range(Later, make_pointer_range(Function.Code.Blocks[Successor].Instructions));
  return Later;
}

bool isLocal(const ir::Operand &Value, uint32_t Index) {
  return Value.Kind == ir::Operand::Local && Value.Index == Index;
}

bool goesToCuda(const Routine &Function, const ir::Instruction &Inst) {
  return Inst.Code == ir::Opcode::Launch ||
         (Function.callee(Inst) && Function.callee(Inst)->Library);
}

bool isTest(const ir::Instruction &Inst) {
  return Inst.Code == ir::Opcode::Branch ||
         (Inst.Code == ir::Opcode::Compute && Inst.Ty->Kind == ir::Type::Bool);
}

/// Whether the value that an instruction gives, or an offset from it, has such a user.
bool hasUser(const Routine &Function, const ir::Instruction &Source,
             function_ref<bool(const ir::Instruction &)> Matches) {
  return any_of(Function.flow().users(Source.Result), [&](Point Where) {
    const ir::Instruction &User = Function.flow().at(Where);
    return User.Code == ir::Opcode::Compute && !isTest(User) ? hasUser(Function, User, Matches)
                                                             : Matches(User);
  });
}

/// Whether code other than CUDA's gets to see what a call left in a local.
bool isInspected(const Routine &Function, uint32_t Local, ArrayRef<const ir::Instruction *> Later) {
  auto IsNotCuda = [&](const ir::Instruction &Inst) { return !goesToCuda(Function, Inst); };
  return any_of(Later, [&](const ir::Instruction *Inst) {
    if (none_of(Inst->Operands,
                [&](const ir::Operand &Operand) { return isLocal(Operand, Local); }))
      return false;
    if (Inst->Code == ir::Opcode::Load)
      return hasUser(Function, *Inst, IsNotCuda);
    return Inst->Code != ir::Opcode::Declare && IsNotCuda(*Inst);
  });
}

/// The load that a pointer comes from, under casts and offsets; null if there is none.
const ir::Instruction *loadBehind(const Routine &Function, const ir::Operand &Pointer) {
  const ir::Instruction *Inst = Function.flow().definition(Pointer);
  while (Inst && Inst->Code == ir::Opcode::Compute)
    Inst = Function.flow().definition(Inst->Operands[0]);
  return Inst && Inst->Code == ir::Opcode::Load && Inst->Ty->pointee() ? Inst : nullptr;
}

/// As in `cudaMemset(p, ...); if (!p) useTheCpu();`, or where the caller may make that test.
bool isTestedLater(const Routine &Function, const ir::Operand &Pointer,
                   ArrayRef<const ir::Instruction *> Later) {
  const ir::Instruction *Load = loadBehind(Function, Pointer);
  auto TestsOrReturns = [](const ir::Instruction &User) {
    return isTest(User) || User.Code == ir::Opcode::Return;
  };
  return Load && any_of(Later, [&](const ir::Instruction *Inst) {
           return Inst->Code == ir::Opcode::Load && *Inst->Text == *Load->Text &&
                  hasUser(Function, *Inst, TestsOrReturns);
         });
}

/// Whether the call copies, computes, allocates, launches or waits. A program cannot continue
/// correctly after such a failure, though it may after one of `cudaSetDevice` or
/// `cudaHostRegister`.
bool doesWork(const Routine &Callee) {
  const api::Entry *Entry = Callee.Entry;
  if (!Entry || Entry->FailureIsExpected || Entry->MayIgnoreStatus ||
      Callee.action(api::Verb::Capture))
    return false;
  for (const api::Lifetime &Life : Entry->Lifetimes)
    if (Life.Kind != api::Lifetime::Uses)
      return Life.Kind == api::Lifetime::Creates;
  bool OnlyWaits = Entry->Params.size() <= 1 &&
                   (Callee.action(api::Verb::WaitDevice) || Callee.action(api::Verb::WaitStream));
  return !Entry->Operands.empty() || OnlyWaits || Callee.action(api::Verb::Launch);
}

/// Whether the call returns a result through this argument, other than by copying data there.
bool isResultArgument(const api::Entry &Entry, unsigned Position, const ir::Operand &Value) {
  auto CreatesThere = [&](const api::Lifetime &Life) {
    return Life.Kind == api::Lifetime::Creates && Life.Position == Position;
  };
  auto IsData = [&](const api::Operand &Operand) {
    return Operand.Position == Position &&
           (Operand.Role == api::Operand::CopyEnd || !Operand.Writes);
  };
  return any_of(Entry.Lifetimes, CreatesThere) ||
         (Value.Kind == ir::Operand::Local && none_of(Entry.Operands, IsData));
}

} // namespace

ir::Range extentOf(const ir::Function &Code) {
  ir::Range Extent{Code.Begin ? Code.Begin : Code.Where};
  Extent.EndLine = Extent.Begin.Line;
  for (const ir::Block &Block : Code.Blocks)
    for (const ir::Instruction &Inst : Block.Instructions)
      if (Inst.Where.File == Extent.Begin.File)
        Extent.EndLine = std::max(Extent.EndLine, Inst.Where.Line);
  return Extent;
}

bool mayTolerateFailure(const Routine &Function, const StatusCall &Dropped) {
  if (!doesWork(*Dropped.Callee) && !Dropped.Callee->action(api::Verb::Set))
    return true;
  SmallVector<const ir::Instruction *> Later = instructionsAfter(Function, Dropped.Where);
  for (auto [Position, Value] : enumerate(drop_begin(Dropped.Call->Operands))) {
    // A result that goes to a member or a global can be tested anywhere.
    bool MayBeTested =
        isResultArgument(*Dropped.Callee->Entry, Position, Value)
            ? Value.Kind != ir::Operand::Local || isInspected(Function, Value.Index, Later)
            : isTestedLater(Function, Value, Later);
    if (MayBeTested)
      return true;
  }
  return any_of(Later, [&](const ir::Instruction *Inst) {
    const Routine *Callee = Function.callee(*Inst);
    return Callee && Callee->action(api::Verb::LastError) &&
           (Inst->Result == ir::None || Function.flow().users(Inst->Result).empty());
  });
}

bool hasCleanUpAfter(const Routine &Function, Point Call, StringRef Checker) {
  auto IsInChecker = [&](const ir::MacroUse &Macro) {
    return Macro.Name == Checker && Macro.Argument < 0;
  };
  return any_of(instructionsAfter(Function, Call), [&](const ir::Instruction *Inst) {
    if (Inst->Code == ir::Opcode::Store || Inst->Code == ir::Opcode::Copy)
      return Inst->Operands[0].Kind != ir::Operand::Local;
    if (Inst->Code != ir::Opcode::Call || any_of(Inst->Site->Macros, IsInChecker))
      return false;
    const Routine *Callee = Function.callee(*Inst);
    // An early return runs the destructors too. Setting a handle's state may be restoring it.
    return !Callee || !(Callee->Code.IsDestructor || (Callee->Library && doesWork(*Callee)));
  });
}

bool runsInDestructor(const Routine &Function) {
  SetVector<const Routine *> Callers;
  Callers.insert(Function.Original);
  for (size_t Index = 0; Index < Callers.size(); ++Index) {
    if (Callers[Index]->Code.IsDestructor)
      return true;
    for (const Reference &Ref : Callers[Index]->References)
      Callers.insert(Ref.From->Original);
  }
  return false;
}

bool hasSingleSource(const Routine &Function, const ir::Operand &Pointer) {
  const ir::Instruction *Load = loadBehind(Function, Pointer);
  if (!Load || Load->Operands[0].Kind != ir::Operand::Local ||
      Load->Operands[0].Index < Function.Code.Params.size())
    return false;
  size_t Sources = 0;
  Function.flow().forEach([&](Point, const ir::Instruction &Inst) {
    auto IsThePointer = [&](const ir::Operand &Operand) {
      return isLocal(Operand, Load->Operands[0].Index);
    };
    if (Inst.Code == ir::Opcode::Load || Inst.Code == ir::Opcode::Declare ||
        none_of(Inst.Operands, IsThePointer))
      return;
    if (Inst.Code != ir::Opcode::Store) {
      ++Sources;
      return;
    }
    // A copy of another variable has as many sources as that one.
    const ir::Operand &Stored = Function.flow().source(Inst.Operands[1]);
    const ir::Instruction *Definition = Function.flow().definition(Stored);
    if (Stored.Kind != ir::Operand::Integer)
      Sources += Definition && Definition->Code == ir::Opcode::Call ? 1 : 2;
  });
  return Sources <= 1;
}

} // namespace cudalint::analysis
