#include "analysis/dataflow/FixSafety.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace cudalint::analysis {
namespace {

/// The instructions that may run after the one at `Start`, unless an exception is thrown.
SmallVector<const ir::Instruction *> instructionsAfter(const Routine &In, Point Start) {
  SmallVector<const ir::Instruction *> Later(make_pointer_range(
      ArrayRef(In.Code.Blocks[Start.Block].Instructions).drop_front(Start.Index + 1)));
  SetVector<uint32_t> Blocks;
  for (size_t Done = 0; Done < Later.size(); ++Done)
    for (uint32_t Next : Later[Done]->Targets)
      if (Next != ir::None && Blocks.insert(Next))
        append_range(Later, make_pointer_range(In.Code.Blocks[Next].Instructions));
  return Later;
}

bool isLocal(const ir::Operand &Value, uint32_t Index) {
  return Value.Kind == ir::Operand::Local && Value.Index == Index;
}

bool goesToCuda(const Routine &In, const ir::Instruction &Step) {
  return Step.Code == ir::Opcode::Launch || (In.callee(Step) && In.callee(Step)->Library);
}

bool isTest(const ir::Instruction &Step) {
  return Step.Code == ir::Opcode::Branch ||
         (Step.Code == ir::Opcode::Compute && Step.Ty->Kind == ir::Type::Bool);
}

/// Whether the value that an instruction gives, or an offset from it, has such a user.
bool hasUser(const Routine &In, const ir::Instruction &Source,
             function_ref<bool(const ir::Instruction &)> IsWanted) {
  return any_of(In.flow().users(Source.Result), [&](Point Where) {
    const ir::Instruction &User = In.flow().at(Where);
    return User.Code == ir::Opcode::Compute && !isTest(User) ? hasUser(In, User, IsWanted)
                                                             : IsWanted(User);
  });
}

/// Whether code other than CUDA's gets to see what a call left in a local.
bool isInspected(const Routine &In, uint32_t Local, ArrayRef<const ir::Instruction *> Later) {
  auto IsProgramsOwn = [&](const ir::Instruction &Step) { return !goesToCuda(In, Step); };
  return any_of(Later, [&](const ir::Instruction *Step) {
    if (none_of(Step->Operands, [&](const ir::Operand &Each) { return isLocal(Each, Local); }))
      return false;
    if (Step->Code == ir::Opcode::Load)
      return hasUser(In, *Step, IsProgramsOwn);
    return Step->Code != ir::Opcode::Declare && IsProgramsOwn(*Step);
  });
}

/// The load that a pointer comes from, under casts and offsets; null if there is none.
const ir::Instruction *loadBehind(const Routine &In, const ir::Operand &Pointer) {
  const ir::Instruction *Step = In.flow().definition(Pointer);
  while (Step && Step->Code == ir::Opcode::Compute)
    Step = In.flow().definition(Step->Operands[0]);
  return Step && Step->Code == ir::Opcode::Load && Step->Ty->pointee() ? Step : nullptr;
}

/// As in `cudaMemset(p, ...); if (!p) useTheCpu();`, or where the caller may make that test.
bool isTestedLater(const Routine &In, const ir::Operand &Pointer,
                   ArrayRef<const ir::Instruction *> Later) {
  const ir::Instruction *Load = loadBehind(In, Pointer);
  auto TestsOrReturns = [](const ir::Instruction &User) {
    return isTest(User) || User.Code == ir::Opcode::Return;
  };
  return Load && any_of(Later, [&](const ir::Instruction *Step) {
           return Step->Code == ir::Opcode::Load && *Step->Text == *Load->Text &&
                  hasUser(In, *Step, TestsOrReturns);
         });
}

/// Whether the call copies, computes, allocates, launches or waits. No program goes on rightly when
/// that fails, as one may when `cudaSetDevice` or `cudaHostRegister` does.
bool doesWork(const Routine &Callee) {
  const api::Entry *Entry = Callee.Entry;
  if (!Entry || Entry->IsProbe || Entry->IsMinor || Callee.action(api::Verb::Capture))
    return false;
  for (const api::Lifetime &Each : Entry->Lifetimes)
    if (Each.Kind != api::Lifetime::Uses)
      return Each.Kind == api::Lifetime::Creates;
  bool OnlyWaits = Entry->Params.size() <= 1 &&
                   (Callee.action(api::Verb::WaitDevice) || Callee.action(api::Verb::WaitStream));
  return !Entry->Operands.empty() || OnlyWaits || Callee.action(api::Verb::Launch);
}

/// Whether the call answers through this argument, other than by copying data there.
bool isResultArgument(const api::Entry &Entry, unsigned Position, const ir::Operand &Value) {
  auto CreatesThere = [&](const api::Lifetime &Each) {
    return Each.Kind == api::Lifetime::Creates && Each.Position == Position;
  };
  auto IsData = [&](const api::Operand &Each) {
    return Each.Position == Position && (Each.Role == api::Operand::CopyEnd || !Each.Writes);
  };
  return any_of(Entry.Lifetimes, CreatesThere) ||
         (Value.Kind == ir::Operand::Local && none_of(Entry.Operands, IsData));
}

} // namespace

ir::Range extentOf(const ir::Function &Code) {
  ir::Range Extent{Code.Begin ? Code.Begin : Code.Where};
  Extent.EndLine = Extent.Begin.Line;
  for (const ir::Block &Each : Code.Blocks)
    for (const ir::Instruction &Step : Each.Instructions)
      if (Step.Where.File == Extent.Begin.File)
        Extent.EndLine = std::max(Extent.EndLine, Step.Where.Line);
  return Extent;
}

bool mayTolerateFailure(const Routine &In, const StatusCall &Dropped) {
  if (!doesWork(*Dropped.Callee) && !Dropped.Callee->action(api::Verb::Set))
    return true;
  SmallVector<const ir::Instruction *> Later = instructionsAfter(In, Dropped.Where);
  for (auto [Position, Value] : enumerate(drop_begin(Dropped.Call->Operands))) {
    // A result that goes to a member or a global can be tested anywhere.
    bool MayBeTested = isResultArgument(*Dropped.Callee->Entry, Position, Value)
                           ? Value.Kind != ir::Operand::Local || isInspected(In, Value.Index, Later)
                           : isTestedLater(In, Value, Later);
    if (MayBeTested)
      return true;
  }
  return any_of(Later, [&](const ir::Instruction *Step) {
    const Routine *Callee = In.callee(*Step);
    return Callee && Callee->action(api::Verb::LastError) &&
           (Step->Result == ir::None || In.flow().users(Step->Result).empty());
  });
}

bool hasCleanUpAfter(const Routine &In, Point Call, StringRef Checker) {
  auto IsCheckersOwn = [&](const ir::MacroUse &Macro) {
    return Macro.Name == Checker && Macro.Argument < 0;
  };
  return any_of(instructionsAfter(In, Call), [&](const ir::Instruction *Step) {
    if (Step->Code == ir::Opcode::Store || Step->Code == ir::Opcode::Copy)
      return Step->Operands[0].Kind != ir::Operand::Local;
    if (Step->Code != ir::Opcode::Call || any_of(Step->Site->Macros, IsCheckersOwn))
      return false;
    const Routine *Callee = In.callee(*Step);
    // An early return runs the destructors too. Setting a handle's state may be restoring it.
    return !Callee || !(Callee->Code.IsDestructor || (Callee->Library && doesWork(*Callee)));
  });
}

bool runsInDestructor(const Routine &In) {
  SetVector<const Routine *> Callers;
  Callers.insert(In.Original);
  for (size_t Done = 0; Done < Callers.size(); ++Done) {
    if (Callers[Done]->Code.IsDestructor)
      return true;
    for (const Reference &By : Callers[Done]->References)
      Callers.insert(By.From->Original);
  }
  return false;
}

bool hasSingleSource(const Routine &In, const ir::Operand &Pointer) {
  const ir::Instruction *Load = loadBehind(In, Pointer);
  if (!Load || Load->Operands[0].Kind != ir::Operand::Local ||
      Load->Operands[0].Index < In.Code.Params.size())
    return false;
  size_t Sources = 0;
  In.flow().forEach([&](Point, const ir::Instruction &Step) {
    auto IsThePointer = [&](const ir::Operand &Each) {
      return isLocal(Each, Load->Operands[0].Index);
    };
    if (Step.Code == ir::Opcode::Load || Step.Code == ir::Opcode::Declare ||
        none_of(Step.Operands, IsThePointer))
      return;
    if (Step.Code != ir::Opcode::Store) {
      ++Sources;
      return;
    }
    // A copy of another variable has as many sources as that one.
    const ir::Operand &Stored = In.flow().source(Step.Operands[1]);
    const ir::Instruction *Definition = In.flow().definition(Stored);
    if (Stored.Kind != ir::Operand::Integer)
      Sources += Definition && Definition->Code == ir::Opcode::Call ? 1 : 2;
  });
  return Sources <= 1;
}

} // namespace cudalint::analysis
