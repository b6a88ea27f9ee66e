// Finds who refers to each function, and propagates each function's effects to its callers.
#include "analysis/Limits.h"
#include "analysis/program/Program.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace cudalint::analysis {

/// Returns whether the effects grew.
static bool addChange(Effects &Summary, Variable Changed) {
  if (Summary.ChangesAnyGlobal || is_contained(Summary.Changes, Changed))
    return false;
  Summary.Changes.push_back(Changed);
  Summary.ChangesAnyGlobal = Summary.Changes.size() > limits::ChangedGlobals;
  return true;
}

static bool mergeEffects(Effects &Caller, const Effects &Callee) {
  bool Grew = false;
  for (auto Flag : {&Effects::UsesCuda, &Effects::TouchesGpu, &Effects::IsOpen,
                    &Effects::QueriesError, &Effects::Launches, &Effects::ChangesAnyGlobal,
                    &Effects::ChoosesDevice, &Effects::SetsDevice})
    Grew |= Callee.*Flag && !std::exchange(Caller.*Flag, true);
  for (Variable Changed : Callee.Changes)
    Grew |= addChange(Caller, Changed);
  return Grew;
}

static void addOwnEffects(Routine &Caller, const ir::Instruction &Step) {
  Effects &May = Caller.Summary;
  bool OnlyReads = Step.Code == ir::Opcode::Load && Step.Ty->Kind != ir::Type::Pointer;
  for (const ir::Operand &Value : Step.Operands)
    if (Value.Kind == ir::Operand::Global && !OnlyReads &&
        !Caller.Home.Code.Globals[Value.Index].IsConstant)
      addChange(May, {&Caller.Home.Code.Globals[Value.Index], &Caller.Home});
  May.Launches |= Step.Code == ir::Opcode::Launch;
  May.UsesCuda |= May.Launches;
  May.TouchesGpu |= Caller.touchesGpu(Step);
  if (Step.Code != ir::Opcode::Call)
    return;
  const Routine *Callee = Caller.callee(Step);
  May.IsOpen |= !Callee || (Callee->isUsers() && !Callee->Definition && !Callee->Entry);
  if (!Callee)
    return;
  auto IsOnDevice = [](const api::Lifetime &Life) {
    return any_of(Life.Resources,
                  [](const api::Resource *Kind) { return Kind->MemorySpace != api::Space::Host; });
  };
  May.UsesCuda |=
      Callee->Library || Callee->action(api::Verb::TensorData) ||
      (Callee->Entry && any_of(Callee->Entry->Lifetimes, [&](const api::Lifetime &Life) {
         return Life.Kind == api::Lifetime::Creates && IsOnDevice(Life);
       }));
  May.UsesCuda |= Callee->Entry && any_of(Callee->Entry->Operands, [](const api::Operand &Operand) {
                    return Operand.Side.Kind == api::Expression::Constant &&
                           Operand.Side.Value == api::DeviceSide;
                  });
  if (const api::Action *Choice = Callee->action(api::Verb::SetContext);
      Choice && Choice->Arguments[0].Kind != api::Expression::Unknown) {
    May.ChoosesDevice = true;
    May.SetsDevice |= Callee->Library != nullptr;
  }
  May.QueriesError |= Callee->action(api::Verb::LastError) && Step.Result != ir::None &&
                      !Caller.flow().users(Step.Result).empty();
}

/// The functions in a constant table, such as a class's virtual functions.
static SmallVector<const Routine *> listedIn(const LinkedProgram &Program, Variable Table) {
  SmallVector<const Routine *> Listed;
  if (Table.Code->IsConstant && !Table.Code->IsDefined)
    Table = Program.definition(Table, *Table.Home).value_or(Table);
  if (Table.Code->IsConstant && Table.Code->Data.size() <= limits::TableEntries)
    for (const ir::Global::Datum &Datum : Table.Code->Data)
      if (Datum.Value.Kind == ir::Operand::Function)
        if (const Routine *Body = Table.Home->Routines[Datum.Value.Index].Definition)
          Listed.push_back(Body);
  return Listed;
}

void LinkedProgram::summarize() {
  // The program owns every routine, and is not yet shared.
  auto Editable = [](const Routine *Function) { return const_cast<Routine *>(Function); };
  DenseMap<const Routine *, SmallVector<Routine *, 2>> Callers, TableUsers;
  SetVector<const Routine *> Changed;
  for (Unit &Home : Units) {
    for (const ir::Global &Global : Home.Code.Globals)
      for (const ir::Global::Datum &Datum : Global.Data)
        if (Datum.Value.Kind == ir::Operand::Function)
          if (const Routine *Listed = Home.Routines[Datum.Value.Index].Definition)
            Editable(Listed->Original)->IsInTable = true;

    for (Routine &Caller : Home.Routines) {
      if (Caller.Definition != &Caller || !Caller.runsOnHost())
        continue;
      Changed.insert(&Caller);
      Editable(Caller.Original)->IsEntryPoint |= Caller.Code.IsEntryPoint;
      for (auto [Block, Body] : enumerate(Caller.Code.Blocks))
        for (auto [Index, Step] : enumerate(Body.Instructions)) {
          addOwnEffects(Caller, Step);
          for (auto [Position, Value] : enumerate(Step.Operands)) {
            if (Value.Kind == ir::Operand::Global)
              for (const Routine *Listed :
                   listedIn(*this, {&Home.Code.Globals[Value.Index], &Home}))
                TableUsers[Listed].push_back(&Caller);
            const Routine *Referenced = Caller.named(Value);
            if (!Referenced || !Referenced->Definition || !Referenced->runsOnHost())
              continue;
            if (Position > 0 && Caller.binds(Step)) {
              Editable(Referenced->Definition->Original)->IsEntryPoint = true;
              continue;
            }
            Point Where{static_cast<uint32_t>(Block), static_cast<uint32_t>(Index)};
            Editable(Referenced->Definition->Original)
                ->References.push_back({&Caller, Where, Step.Site && Position == 0});
            Callers[Referenced->Definition].push_back(&Caller);
          }
        }
    }
  }

  // Propagate to a fixed point. A function that uses a table inherits only UsesCuda from its
  // entries.
  while (!Changed.empty()) {
    const Routine *Callee = Changed.pop_back_val();
    auto It = Callers.find(Callee);
    if (It != Callers.end())
      for (Routine *Caller : It->second)
        if (Caller != Callee && mergeEffects(Caller->Summary, Callee->Summary))
          Changed.insert(Caller);
    It = TableUsers.find(Callee);
    if (It != TableUsers.end() && Callee->Summary.UsesCuda)
      for (Routine *User : It->second)
        if (!std::exchange(User->Summary.UsesCuda, true))
          Changed.insert(User);
  }
}

} // namespace cudalint::analysis
