#include "analysis/dataflow/CheckingMacros.h"

#include "analysis/dataflow/FixSafety.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint::analysis {
namespace {

using Use = CheckingMacros::Use;

constexpr unsigned MaxCheckerDepth = 3;

bool isWithin(const ir::Location &At, const ir::Range &Outer) {
  std::pair Position(At.Line, At.Column);
  return At.File == Outer.Begin.File &&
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
  bool Misreads = false;
  /// The libraries whose status types it names.
  SmallPtrSet<const api::Library *, 2> Names;
};

class HandlingReader {
public:
  HandlingReader(const LinkedProgram &Program, const api::Library *Own)
      : Program(Program), Own(Own) {}

  void read(const Routine &In, const StatusFlow &Flows, Filter IsPart, unsigned Depth = 0) {
    Found.Misreads |= Flows.Misread && Flows.Misread->Way >= StatusFlow::Misreading::Compared;
    for (const StatusFlow::Test &Test : Flows.Tests)
      if (IsPart(In.flow().at(Test.Where)))
        readTest(In, Test, IsPart);
    In.flow().forEach([&](Point, const ir::Instruction &Step) {
      if (!IsPart(Step))
        return;
      for (const ir::Operand &Value : Step.Operands)
        if (Value.Kind == ir::Operand::Integer)
          noteType(Value.Ty);
        else if (Value.Kind == ir::Operand::Local && !In.Code.Locals[Value.Index].Name.empty())
          noteType(In.Code.Locals[Value.Index].Ty);
      if (Step.Code == ir::Opcode::Call && Flows.IsPassed && Depth < MaxCheckerDepth)
        readCallee(In, Step, Depth);
    });
  }

  Handling Found;

private:
  void noteType(const ir::Type *Ty) {
    if (const api::Library *Named = Program.libraryOfStatus(Ty))
      Found.Names.insert(Named);
  }

  void readTest(const Routine &In, const StatusFlow::Test &Test, Filter IsPart) {
    Found.Tests = true;
    Found.Reports |= In.flow().predecessors(Test.Failing).size() == 1 &&
                     any_of(In.Code.Blocks[Test.Failing].Instructions, [&](const auto &Step) {
                       return IsPart(Step) && (Step.Site || Step.Code == ir::Opcode::Throw);
                     });
    const ir::Instruction &Last = In.Code.Blocks[Test.Succeeding].Instructions.back();
    Found.Misreads |=
        IsPart(Last) && (Last.Code == ir::Opcode::Stop || Last.Code == ir::Opcode::Throw);
  }

  void readCallee(const Routine &In, const ir::Instruction &Call, unsigned Depth) {
    const Routine *Checker = In.callee(Call) ? In.callee(Call)->Definition : nullptr;
    if (!Checker)
      return;
    for (auto [Index, Given] :
         enumerate(ArrayRef(Call.Operands).drop_front().take_front(Checker->Code.Params.size())))
      if (Program.libraryOfStatus(In.flow().source(Given).Ty) == Own)
        read(
            *Checker, followParameter(Program, *Checker, Index, Own),
            [](const ir::Instruction &) { return true; }, Depth + 1);
  }

  const LinkedProgram &Program;
  const api::Library *Own;
};

/// A use on a CUDA call shows whose status the macro is for. One on a function that we know nothing
/// of does not, so the macro's own code must.
bool checks(const LinkedProgram &Program, const Routine &In, const StatusCall &Checked,
            Filter IsPart) {
  const api::Library *Own = Program.libraryOfStatus(Checked.Call->Ty);
  HandlingReader Reader(Program, Own);
  Reader.read(In, Checked.Flows, IsPart);
  const Handling &Does = Reader.Found;
  return Does.Tests && !Does.Misreads &&
         (Checked.Callee->Library || Checked.Callee->Definition ||
          (Does.Reports && Does.Names.size() == 1 && Does.Names.contains(Own)));
}

bool mayThrow(const Routine &In, const ir::Instruction &Step, unsigned Depth = 0) {
  if (Step.Code == ir::Opcode::Throw)
    return !Step.Operands.empty();
  const Routine *Callee = Step.Code == ir::Opcode::Call ? In.callee(Step) : nullptr;
  bool Found = false;
  if (Callee && Callee->Definition && Depth < MaxCheckerDepth)
    Callee->Definition->flow().forEach([&](Point, const ir::Instruction &Inner) {
      Found = Found || mayThrow(*Callee->Definition, Inner, Depth + 1);
    });
  return Found;
}

/// Notes the variables that an instruction of the macro's body names.
void noteLocals(const ir::Instruction &Step, bool IsSurelyOwn, Use &Made) {
  for (const ir::Operand &Named : Step.Operands) {
    if (Named.Kind != ir::Operand::Local || Made.In->Code.Locals[Named.Index].Name.empty())
      continue;
    const ir::Local &Variable = Made.In->Code.Locals[Named.Index];
    if (isWithin(Variable.Where, Made.Macro->Where))
      Made.Declares.push_back(Variable.Name);
    else if (IsSurelyOwn || Step.Code == ir::Opcode::Store)
      Made.NeedsItsFunction = true;
  }
}

/// Walks the macro's code from the call on. With a `goto` or a `break` it has two ways out.
/// `Others` may belong to a macro around it.
void describeBody(Point Call, ArrayRef<const ir::Instruction *> Others, Use &Made) {
  const Routine &In = *Made.In;
  SmallPtrSet<const ir::Instruction *, 2> WaysOut;
  SmallSetVector<uint32_t, 8> Blocks;
  Blocks.insert(Call.Block);
  for (size_t Index = 0; Index < Blocks.size(); ++Index)
    for (const ir::Instruction &Step : ArrayRef(In.Code.Blocks[Blocks[Index]].Instructions)
                                           .drop_front(Index ? 0 : Call.Index + 1)) {
      if (Step.Code != ir::Opcode::Jump && Step.Where && !isWithin(Step.Where, Made.Macro->Where)) {
        WaysOut.insert(&Step);
        break;
      }
      Made.Returns |= Step.Code == ir::Opcode::Return;
      Made.MayThrow = Made.MayThrow || mayThrow(In, Step);
      noteLocals(Step, /*IsSurelyOwn=*/!is_contained(Others, &Step), Made);
      for (uint32_t Next : Step.Targets)
        if (Next != ir::None)
          Blocks.insert(Next);
    }
  Made.NeedsItsFunction |= WaysOut.size() > 1;
}

/// The instructions that can run while every test of these statuses finds a success.
SmallVector<const ir::Instruction *> successPath(const Routine &In,
                                                 ArrayRef<StatusFlow::Test> Tests) {
  SmallVector<const ir::Instruction *> Found;
  SetVector<uint32_t> Blocks;
  Blocks.insert(0);
  for (size_t Done = 0; Done < Blocks.size(); ++Done) {
    ArrayRef<ir::Instruction> Code = In.Code.Blocks[Blocks[Done]].Instructions;
    append_range(Found, make_pointer_range(Code));
    const StatusFlow::Test *Test = find_if(
        Tests, [&](const StatusFlow::Test &Each) { return Each.Where.Block == Blocks[Done]; });
    for (uint32_t Next : Code.back().Targets)
      if (Next != ir::None && (Test == Tests.end() || Next == Test->Succeeding))
        Blocks.insert(Next);
  }
  return Found;
}

/// Whether nothing outside the function can tell that the instruction ran, given that each status
/// is a success. Adds the functions that had to be looked into to `Helpers`.
bool hasNoEffect(const LinkedProgram &Program, const Routine &In, const ir::Instruction &Step,
                 SmallVectorImpl<const Routine *> &Helpers, unsigned Depth = 0) {
  if (Step.Code == ir::Opcode::Store || Step.Code == ir::Opcode::Copy)
    return Step.Operands[0].Kind == ir::Operand::Local;
  if (Step.Code == ir::Opcode::Return)
    return Depth > 0;
  if (Step.Code != ir::Opcode::Call)
    return Step.Code != ir::Opcode::Launch && Step.Code != ir::Opcode::Throw &&
           Step.Code != ir::Opcode::Stop;
  const Routine *Callee = In.callee(Step);
  if (Callee && Callee->action(api::Verb::Decode))
    return true;
  const Routine *Helper = Callee ? Callee->Definition : nullptr;
  if (!Helper || Helper->Code.HasErrors || Depth == MaxCheckerDepth)
    return false;
  if (Helper->isUsers())
    Helpers.push_back(Helper);
  SmallVector<StatusFlow::Test> Tests;
  for (auto [Index, Given] :
       enumerate(ArrayRef(Step.Operands).drop_front().take_front(Helper->Code.Params.size())))
    if (const api::Library *Own = Program.libraryOfStatus(In.flow().source(Given).Ty))
      append_range(Tests, followParameter(Program, *Helper, Index, Own).Tests);
  return all_of(successPath(*Helper, Tests), [&](const ir::Instruction *Inner) {
    return hasNoEffect(Program, *Helper, *Inner, Helpers, Depth + 1);
  });
}

/// `Succeeding` is the function's `successPath`.
void describeSuccess(const LinkedProgram &Program, const StatusCall &Checked,
                     ArrayRef<const ir::Instruction *> Succeeding, Use &Made) {
  auto IsInBody = [&](const ir::MacroUse &Each) {
    return Each.Name == Made.Macro->Name && Each.Argument < 0;
  };
  bool IsBeforeCall = true;
  for (const ir::Instruction *Step : Succeeding) {
    IsBeforeCall &= Step != Checked.Call;
    // Other calls there are the macro's argument, or belong to a macro around this one.
    if (!isWithin(Step->Where, Made.Macro->Where) ||
        (Step->Site && none_of(Step->Site->Macros, IsInBody)))
      continue;
    bool MaySkipCall = IsBeforeCall && Step->Code == ir::Opcode::Branch;
    Made.IsTransparent &= !MaySkipCall && hasNoEffect(Program, *Made.In, *Step, Made.Helpers);
  }
}

/// Adds the outermost macro that the call is the sole argument of, though another macro may hold
/// both.
void addUse(const LinkedProgram &Program, const Routine &In, const StatusCall &Checked,
            ArrayRef<const ir::Instruction *> Succeeding, std::vector<Use> &Uses) {
  ArrayRef<ir::MacroUse> Macros = Checked.Call->Site->Macros;
  if (Checked.Repeat || Checked.IgnoringTest ||
      any_of(Macros, std::mem_fn(&ir::MacroUse::IsAssert)))
    return;
  const ir::MacroUse *Macro = find_if(Macros, std::mem_fn(&ir::MacroUse::IsSoleArgument));
  if (Macro == Macros.end() || !Macro->Definition)
    return;
  auto IsPart = [&](const ir::Instruction &Step) { return isWithin(Step.Where, Macro->Where); };
  if (!checks(Program, In, Checked, IsPart))
    return;
  Use &Made = Uses.emplace_back(Use{&In, Macro, Checked.Call->Ty});
  describeBody(Checked.Where, Macro == Macros.begin() ? Succeeding.take_front(0) : Succeeding,
               Made);
  describeSuccess(Program, Checked, Succeeding, Made);
}

bool isDefinedAt(const Use &Known, const ir::Location &At, const Unit &Home) {
  const ir::Location &Definition = Known.Macro->Definition;
  if (Definition.File == At.File)
    return Definition.Line < At.Line;
  return At.File == Home.Code.Main || At.File == Known.Macro->Where.Begin.File;
}

/// Whether a variable of the macro would hide one that the call's arguments name.
bool hidesArgument(const Use &Known, const ir::CallSite &Site) {
  auto IsInName = [](char Next) { return isAlnum(Next) || Next == '_'; };
  for (const ir::Argument &Written : Site.Arguments)
    for (StringRef Rest = Written.Text; !(Rest = Rest.drop_until(IsInName)).empty();
         Rest = Rest.drop_while(IsInName))
      if (is_contained(Known.Declares, Rest.take_while(IsInName)))
        return true;
  return false;
}

enum class Fit : uint8_t { None, Unsafe, Safe };

/// Whether the function is known to be ready for the way in which the macro leaves it.
bool mayLeave(const Use &Known, const Routine &In, Point Call) {
  if (!Known.Returns && !Known.MayThrow)
    return true;
  // Its callers are ready if it already uses the macro. An exception from `main` ends the process.
  bool IsExpected = Known.In == &In || (!Known.Returns && In.Home.Main == &In);
  return IsExpected && !(Known.MayThrow && In.Code.IsNoexcept) &&
         !hasCleanUpAfter(In, Call, Known.Macro->Name);
}

Fit fitOf(const Use &Known, const Routine &In, const StatusCall &Dropped) {
  const ir::Instruction &Call = *Dropped.Call;
  if (Known.Status->Canonical != Call.Ty->Canonical || hidesArgument(Known, *Call.Site) ||
      !isDefinedAt(Known, Call.Site->Where.Begin, In.Home) || is_contained(Known.Helpers, &In))
    return Fit::None;
  auto ResultOf = [](const Routine &Of) {
    return Of.Code.Returns ? Of.Code.Returns->Canonical : "";
  };
  if (Known.In != &In &&
      (Known.NeedsItsFunction || (Known.Returns && ResultOf(*Known.In) != ResultOf(In))))
    return Fit::None;
  return Known.IsTransparent && !Known.NeedsItsFunction && mayLeave(Known, In, Dropped.Where)
             ? Fit::Safe
             : Fit::Unsafe;
}

} // namespace

ArrayRef<Use> CheckingMacros::uses() {
  if (Uses)
    return *Uses;
  Uses.emplace();
  for (const Routine &In : Home.Routines) {
    if (!In.Code.isDefined() || !In.isUsers() || In.Code.HasErrors)
      continue;
    std::vector<StatusCall> Calls = findStatusCalls(Program, In);
    SmallVector<StatusFlow::Test> Tests;
    for (const StatusCall &Checked : Calls)
      append_range(Tests, Checked.Flows.Tests);
    SmallVector<const ir::Instruction *> Succeeding;
    if (!Calls.empty())
      Succeeding = successPath(In, Tests);
    for (const StatusCall &Checked : Calls)
      // On the path of an earlier failure, nothing shows what the macro does after a success.
      if (is_contained(Succeeding, Checked.Call))
        addUse(Program, In, Checked, Succeeding, *Uses);
  }
  return *Uses;
}

std::vector<StatusCall> CheckingMacros::offerWrappers(const Routine &In,
                                                      std::vector<StatusCall> Calls) {
  for (StatusCall &Dropped : Calls) {
    const ir::CallSite &Site = *Dropped.Call->Site;
    if (Dropped.Flows.IsRead || Dropped.Flows.IsStored || Site.IsCastToVoid ||
        !Site.Macros.empty() || In.Code.Target != ir::Function::Host)
      continue;
    // The safest macro wins; then one that this function uses; then the module's favourite.
    StringMap<size_t> Counts;
    for (const Use &Known : uses())
      ++Counts[Known.Macro->Name];
    const Use *Best = nullptr;
    std::tuple<Fit, bool, size_t, StringRef> BestRank;
    for (const Use &Known : uses())
      if (std::tuple Rank(fitOf(Known, In, Dropped), Known.In == &In, Counts[Known.Macro->Name],
                          Known.Macro->Name);
          std::get<Fit>(Rank) != Fit::None && Rank > BestRank) {
        Best = &Known;
        BestRank = Rank;
      }
    if (!Best)
      continue;
    Dropped.Wrapper = Best->Macro->Name;
    Dropped.IsWrapperSafe = std::get<Fit>(BestRank) == Fit::Safe && !In.Code.HasErrors &&
                            !mayTolerateFailure(In, Dropped) && !runsInDestructor(In);
    Dropped.WrapperPremises.push_back(extentOf(In.Code));
    for (const Routine *Helper : Best->Helpers)
      Dropped.WrapperPremises.push_back(extentOf(Helper->Code));
  }
  return Calls;
}

} // namespace cudalint::analysis
