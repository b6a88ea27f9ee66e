#include "analysis/dataflow/CheckingMacros.h"

#include "analysis/Limits.h"
#include "analysis/dataflow/FixSafety.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint::analysis {
namespace {

using Use = CheckingMacros::Use;

bool isWithin(const ir::Location &Location, const ir::Range &Outer) {
  std::pair Position(Location.Line, Location.Column);
  return Location.File == Outer.Begin.File &&
         Position >= std::pair(Outer.Begin.Line, Outer.Begin.Column) &&
         Position < std::pair(Outer.EndLine, Outer.EndColumn);
}

using Filter = function_ref<bool(const ir::Instruction &)>;

/// What a macro's code, and the functions that it gives the status to, do with a status.
struct Handling {
  bool Tests = false;
  /// On a failure, and only then, it calls something or throws.
  bool Reports = false;
  /// It ends on a success or reads the status as another library's, so it checks something else.
  bool ChecksSomethingElse = false;
  /// The libraries whose status types it names.
  SmallPtrSet<const api::Library *, 2> NamedLibraries;
};

class HandlingReader {
public:
  HandlingReader(const LinkedProgram &Program, const api::Library *StatusLibrary)
      : Program(Program), StatusLibrary(StatusLibrary) {}

  void read(const Routine &Function, const StatusFlow &Flows, Filter IsInMacro,
            unsigned Depth = 0) {
    Result.ChecksSomethingElse |=
        Flows.Misused && Flows.Misused->Kind >= StatusFlow::Misuse::Compared;
    for (const StatusFlow::Test &Test : Flows.Tests)
      if (IsInMacro(Function.flow().at(Test.Where)))
        readTest(Function, Test, IsInMacro);
    Function.flow().forEach([&](Point, const ir::Instruction &Inst) {
      if (!IsInMacro(Inst))
        return;
      for (const ir::Operand &Value : Inst.Operands)
        if (Value.Kind == ir::Operand::Integer)
          noteType(Value.Ty);
        else if (Value.Kind == ir::Operand::Local &&
                 !Function.Code.Locals[Value.Index].Name.empty())
          noteType(Function.Code.Locals[Value.Index].Ty);
      if (Inst.Code == ir::Opcode::Call && Flows.IsPassed && Depth < limits::StatusWrapperDepth)
        readCallee(Function, Inst, Depth);
    });
  }

  Handling Result;

private:
  void noteType(const ir::Type *Ty) {
    if (const api::Library *Library = Program.libraryOfStatus(Ty))
      Result.NamedLibraries.insert(Library);
  }

  void readTest(const Routine &Function, const StatusFlow::Test &Test, Filter IsInMacro) {
    Result.Tests = true;
    Result.Reports |=
        Function.flow().predecessors(Test.Failing).size() == 1 &&
        any_of(Function.Code.Blocks[Test.Failing].Instructions, [&](const auto &Inst) {
          return IsInMacro(Inst) && (Inst.Site || Inst.Code == ir::Opcode::Throw);
        });
    const ir::Instruction &Terminator = Function.Code.Blocks[Test.Succeeding].Instructions.back();
    Result.ChecksSomethingElse |= IsInMacro(Terminator) && (Terminator.Code == ir::Opcode::Stop ||
                                                            Terminator.Code == ir::Opcode::Throw);
  }

  void readCallee(const Routine &Function, const ir::Instruction &Call, unsigned Depth) {
    const Routine *Checker = Function.callee(Call) ? Function.callee(Call)->Definition : nullptr;
    if (!Checker)
      return;
    for (auto [Index, Arg] :
         enumerate(ArrayRef(Call.Operands).drop_front().take_front(Checker->Code.Params.size())))
      if (Program.libraryOfStatus(Function.flow().source(Arg).Ty) == StatusLibrary)
        read(
            *Checker, followParameter(Program, *Checker, Index, StatusLibrary),
            [](const ir::Instruction &) { return true; }, Depth + 1);
  }

  const LinkedProgram &Program;
  const api::Library *StatusLibrary;
};

/// Whether the macro checks this call's status. Wrapping a CUDA call shows which library the macro
/// is for. If the callee is unknown, the macro's own code must name the library.
bool checksStatus(const LinkedProgram &Program, const Routine &Function, const StatusCall &Checked,
                  Filter IsInMacro) {
  const api::Library *StatusLibrary = Program.libraryOfStatus(Checked.Call->Ty);
  HandlingReader Reader(Program, StatusLibrary);
  Reader.read(Function, Checked.Flows, IsInMacro);
  const Handling &Behaviour = Reader.Result;
  return Behaviour.Tests && !Behaviour.ChecksSomethingElse &&
         (Checked.Callee->Library || Checked.Callee->Definition ||
          (Behaviour.Reports && Behaviour.NamedLibraries.size() == 1 &&
           Behaviour.NamedLibraries.contains(StatusLibrary)));
}

bool mayThrow(const Routine &Function, const ir::Instruction &Inst, unsigned Depth = 0) {
  if (Inst.Code == ir::Opcode::Throw)
    return !Inst.Operands.empty();
  const Routine *Callee = Inst.Code == ir::Opcode::Call ? Function.callee(Inst) : nullptr;
  bool Throws = false;
  if (Callee && Callee->Definition && Depth < limits::StatusWrapperDepth)
    Callee->Definition->flow().forEach([&](Point, const ir::Instruction &Inner) {
      Throws = Throws || mayThrow(*Callee->Definition, Inner, Depth + 1);
    });
  return Throws;
}

/// Notes the variables that an instruction of the macro's body names.
void noteLocals(const ir::Instruction &Inst, bool IsSurelyInMacro, Use &Usage) {
  for (const ir::Operand &Operand : Inst.Operands) {
    if (Operand.Kind != ir::Operand::Local ||
        Usage.Function->Code.Locals[Operand.Index].Name.empty())
      continue;
    const ir::Local &Variable = Usage.Function->Code.Locals[Operand.Index];
    if (isWithin(Variable.Where, Usage.Macro->Where))
      Usage.Declares.push_back(Variable.Name);
    else if (IsSurelyInMacro || Inst.Code == ir::Opcode::Store)
      Usage.NeedsItsFunction = true;
  }
}

/// Walks the macro's code from the call on. With a `goto` or a `break` it has two ways out.
/// `Others` may belong to a macro around it.
void describeBody(Point Call, ArrayRef<const ir::Instruction *> Others, Use &Usage) {
  const Routine &Function = *Usage.Function;
  SmallPtrSet<const ir::Instruction *, 2> Exits;
  SmallSetVector<uint32_t, 8> Blocks;
  Blocks.insert(Call.Block);
  for (size_t Index = 0; Index < Blocks.size(); ++Index)
    for (const ir::Instruction &Inst : ArrayRef(Function.Code.Blocks[Blocks[Index]].Instructions)
                                           .drop_front(Index ? 0 : Call.Index + 1)) {
      if (Inst.Code != ir::Opcode::Jump && Inst.Where &&
          !isWithin(Inst.Where, Usage.Macro->Where)) {
        Exits.insert(&Inst);
        break;
      }
      Usage.Returns |= Inst.Code == ir::Opcode::Return;
      Usage.MayThrow = Usage.MayThrow || mayThrow(Function, Inst);
      noteLocals(Inst, /*IsSurelyInMacro=*/!is_contained(Others, &Inst), Usage);
      for (uint32_t Successor : Inst.Targets)
        if (Successor != ir::None)
          Blocks.insert(Successor);
    }
  Usage.NeedsItsFunction |= Exits.size() > 1;
}

/// The instructions that can run while every test of these statuses finds a success.
SmallVector<const ir::Instruction *> successPath(const Routine &Function,
                                                 ArrayRef<StatusFlow::Test> Tests) {
  SmallVector<const ir::Instruction *> Result;
  SetVector<uint32_t> Blocks;
  Blocks.insert(0);
  for (size_t Index = 0; Index < Blocks.size(); ++Index) {
    ArrayRef<ir::Instruction> Code = Function.Code.Blocks[Blocks[Index]].Instructions;
    append_range(Result, make_pointer_range(Code));
    const StatusFlow::Test *Test = find_if(Tests, [&](const StatusFlow::Test &Candidate) {
      return Candidate.Where.Block == Blocks[Index];
    });
    for (uint32_t Successor : Code.back().Targets)
      if (Successor != ir::None && (Test == Tests.end() || Successor == Test->Succeeding))
        Blocks.insert(Successor);
  }
  return Result;
}

/// Whether nothing outside the function can tell that the instruction ran, given that each status
/// is a success. Adds the functions that had to be looked into to `Helpers`.
bool hasNoEffect(const LinkedProgram &Program, const Routine &Function, const ir::Instruction &Inst,
                 SmallVectorImpl<const Routine *> &Helpers, unsigned Depth = 0) {
  if (Inst.Code == ir::Opcode::Store || Inst.Code == ir::Opcode::Copy)
    return Inst.Operands[0].Kind == ir::Operand::Local;
  if (Inst.Code == ir::Opcode::Return)
    return Depth > 0;
  if (Inst.Code != ir::Opcode::Call)
    return Inst.Code != ir::Opcode::Launch && Inst.Code != ir::Opcode::Throw &&
           Inst.Code != ir::Opcode::Stop;
  const Routine *Callee = Function.callee(Inst);
  if (Callee && Callee->action(api::Verb::Decode))
    return true;
  const Routine *Helper = Callee ? Callee->Definition : nullptr;
  if (!Helper || Helper->Code.HasErrors || Depth == limits::StatusWrapperDepth)
    return false;
  if (Helper->isUsers())
    Helpers.push_back(Helper);
  SmallVector<StatusFlow::Test> Tests;
  for (auto [Index, Arg] :
       enumerate(ArrayRef(Inst.Operands).drop_front().take_front(Helper->Code.Params.size())))
    if (const api::Library *StatusLibrary = Program.libraryOfStatus(Function.flow().source(Arg).Ty))
      append_range(Tests, followParameter(Program, *Helper, Index, StatusLibrary).Tests);
  return all_of(successPath(*Helper, Tests), [&](const ir::Instruction *Inner) {
    return hasNoEffect(Program, *Helper, *Inner, Helpers, Depth + 1);
  });
}

/// `Succeeding` is the function's `successPath`.
void describeSuccess(const LinkedProgram &Program, const StatusCall &Checked,
                     ArrayRef<const ir::Instruction *> Succeeding, Use &Usage) {
  auto IsInBody = [&](const ir::MacroUse &Expansion) {
    return Expansion.Name == Usage.Macro->Name && Expansion.Argument < 0;
  };
  bool IsBeforeCall = true;
  for (const ir::Instruction *Inst : Succeeding) {
    IsBeforeCall &= Inst != Checked.Call;
    // Other calls there are the macro's argument, or belong to a macro around this one.
    if (!isWithin(Inst->Where, Usage.Macro->Where) ||
        (Inst->Site && none_of(Inst->Site->Macros, IsInBody)))
      continue;
    bool MaySkipCall = IsBeforeCall && Inst->Code == ir::Opcode::Branch;
    Usage.IsTransparent &=
        !MaySkipCall && hasNoEffect(Program, *Usage.Function, *Inst, Usage.Helpers);
  }
}

/// Adds the outermost macro that the call is the sole argument of, though another macro may hold
/// both.
void addUse(const LinkedProgram &Program, const Routine &Function, const StatusCall &Checked,
            ArrayRef<const ir::Instruction *> Succeeding, std::vector<Use> &Uses) {
  ArrayRef<ir::MacroUse> Macros = Checked.Call->Site->Macros;
  if (Checked.Repeat || Checked.IgnoringTest ||
      any_of(Macros, std::mem_fn(&ir::MacroUse::IsAssert)))
    return;
  const ir::MacroUse *Macro = find_if(Macros, std::mem_fn(&ir::MacroUse::IsSoleArgument));
  if (Macro == Macros.end() || !Macro->Definition)
    return;
  auto IsInMacro = [&](const ir::Instruction &Inst) { return isWithin(Inst.Where, Macro->Where); };
  if (!checksStatus(Program, Function, Checked, IsInMacro))
    return;
  Use &Usage = Uses.emplace_back(Use{&Function, Macro, Checked.Call->Ty});
  describeBody(Checked.Where, Macro == Macros.begin() ? Succeeding.take_front(0) : Succeeding,
               Usage);
  describeSuccess(Program, Checked, Succeeding, Usage);
}

bool isDefinedAt(const Use &Usage, const ir::Location &Location, const Unit &Home) {
  const ir::Location &Definition = Usage.Macro->Definition;
  if (Definition.File == Location.File)
    return Definition.Line < Location.Line;
  return Location.File == Home.Code.Main || Location.File == Usage.Macro->Where.Begin.File;
}

/// Whether a variable of the macro would hide one that the call's arguments name.
bool hidesArgument(const Use &Usage, const ir::CallSite &Site) {
  auto IsIdentifierChar = [](char C) { return isAlnum(C) || C == '_'; };
  for (const ir::Argument &Written : Site.Arguments)
    for (StringRef Rest = Written.Text; !(Rest = Rest.drop_until(IsIdentifierChar)).empty();
         Rest = Rest.drop_while(IsIdentifierChar))
      if (is_contained(Usage.Declares, Rest.take_while(IsIdentifierChar)))
        return true;
  return false;
}

enum class Fit : uint8_t { None, Unsafe, Safe };

/// Whether it is known to be safe for the macro to return or throw out of this function.
bool toleratesEarlyExit(const Use &Usage, const Routine &Function, Point Call) {
  if (!Usage.Returns && !Usage.MayThrow)
    return true;
  // Its callers are ready if it already uses the macro. An exception from `main` ends the process.
  bool IsExpected =
      Usage.Function == &Function || (!Usage.Returns && Function.Home.Main == &Function);
  return IsExpected && !(Usage.MayThrow && Function.Code.IsNoexcept) &&
         !hasCleanUpAfter(Function, Call, Usage.Macro->Name);
}

Fit fitOf(const Use &Usage, const Routine &Function, const StatusCall &Dropped) {
  const ir::Instruction &Call = *Dropped.Call;
  if (Usage.Status->Canonical != Call.Ty->Canonical || hidesArgument(Usage, *Call.Site) ||
      !isDefinedAt(Usage, Call.Site->Where.Begin, Function.Home) ||
      is_contained(Usage.Helpers, &Function))
    return Fit::None;
  auto ResultOf = [](const Routine &Callee) {
    return Callee.Code.Returns ? Callee.Code.Returns->Canonical : "";
  };
  if (Usage.Function != &Function &&
      (Usage.NeedsItsFunction ||
       (Usage.Returns && ResultOf(*Usage.Function) != ResultOf(Function))))
    return Fit::None;
  return Usage.IsTransparent && !Usage.NeedsItsFunction &&
                 toleratesEarlyExit(Usage, Function, Dropped.Where)
             ? Fit::Safe
             : Fit::Unsafe;
}

} // namespace

ArrayRef<Use> CheckingMacros::uses() {
  if (Uses)
    return *Uses;
  Uses.emplace();
  for (const Routine &Function : Home.Routines) {
    if (!Function.Code.isDefined() || !Function.isUsers() || Function.Code.HasErrors)
      continue;
    std::vector<StatusCall> Calls = findStatusCalls(Program, Function);
    SmallVector<StatusFlow::Test> Tests;
    for (const StatusCall &Checked : Calls)
      append_range(Tests, Checked.Flows.Tests);
    SmallVector<const ir::Instruction *> Succeeding;
    if (!Calls.empty())
      Succeeding = successPath(Function, Tests);
    for (const StatusCall &Checked : Calls)
      // On the path of an earlier failure, nothing shows what the macro does after a success.
      if (is_contained(Succeeding, Checked.Call))
        addUse(Program, Function, Checked, Succeeding, *Uses);
  }
  return *Uses;
}

std::vector<StatusCall> CheckingMacros::offerWrappers(const Routine &Function,
                                                      std::vector<StatusCall> Calls) {
  for (StatusCall &Dropped : Calls) {
    const ir::CallSite &Site = *Dropped.Call->Site;
    if (Dropped.Flows.IsRead || Dropped.Flows.IsStored || Site.IsCastToVoid ||
        !Site.Macros.empty() || Function.Code.Target != ir::Function::Host)
      continue;
    // The safest macro wins; then one that this function uses; then the module's favourite.
    StringMap<size_t> Counts;
    for (const Use &Usage : uses())
      ++Counts[Usage.Macro->Name];
    const Use *Best = nullptr;
    std::tuple<Fit, bool, size_t, StringRef> BestRank;
    for (const Use &Usage : uses())
      if (std::tuple Rank(fitOf(Usage, Function, Dropped), Usage.Function == &Function,
                          Counts[Usage.Macro->Name], Usage.Macro->Name);
          std::get<Fit>(Rank) != Fit::None && Rank > BestRank) {
        Best = &Usage;
        BestRank = Rank;
      }
    if (!Best)
      continue;
    Dropped.Wrapper = Best->Macro->Name;
    Dropped.IsWrapperSafe = std::get<Fit>(BestRank) == Fit::Safe && !Function.Code.HasErrors &&
                            !mayTolerateFailure(Function, Dropped) && !runsInDestructor(Function);
    Dropped.WrapperEvidence.push_back(extentOf(Function.Code));
    for (const Routine *Helper : Best->Helpers)
      Dropped.WrapperEvidence.push_back(extentOf(Helper->Code));
  }
  return Calls;
}

} // namespace cudalint::analysis
