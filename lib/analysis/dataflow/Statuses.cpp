// Judges what a function does about each status.
#include "analysis/dataflow/Statuses.h"

#include "analysis/dataflow/ErrorQueries.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace cudalint::analysis {

constexpr size_t MaxRegionBlocks = 200;
constexpr unsigned MaxWrapperDepth = 3;

using Region = SmallSetVector<uint32_t, 8>;

/// The blocks that follow `Start`, up to `Stop` and without going round a loop.
static Region regionFrom(const Routine &In, uint32_t Start, uint32_t Stop = ir::None) {
  Region Found;
  if (Start != Stop)
    Found.insert(Start);
  for (size_t Index = 0; Index < std::min(Found.size(), MaxRegionBlocks); ++Index) {
    uint32_t Block = Found[Index];
    for (uint32_t Next : In.Code.Blocks[Block].Instructions.back().Targets)
      if (Next != ir::None && Next != Stop && In.flow().rank(Next) != ir::None &&
          In.flow().rank(Next) > In.flow().rank(Block))
        Found.insert(Next);
  }
  return Found;
}

/// The instructions that run after a failure and not after a success.
static SmallVector<const ir::Instruction *> onlyOnFailure(const Routine &In,
                                                          const StatusFlow::Test &Test) {
  Region Succeeding = regionFrom(In, Test.Succeeding);
  Region Failing;
  if (!Succeeding.contains(Test.Failing))
    Failing.insert(Test.Failing);
  SmallVector<const ir::Instruction *> Found;
  for (size_t Index = 0; Index < std::min(Failing.size(), MaxRegionBlocks); ++Index) {
    const ir::Block &Block = In.Code.Blocks[Failing[Index]];
    append_range(Found, make_pointer_range(Block.Instructions));
    for (uint32_t Next : Block.Instructions.back().Targets)
      if (Next != ir::None && !Succeeding.contains(Next) &&
          In.flow().rank(Next) > In.flow().rank(Failing[Index]))
        Failing.insert(Next);
  }
  return Found;
}

static uint32_t pastJumps(const Routine &In, uint32_t Block) {
  for (size_t Hops = 0; Hops < MaxRegionBlocks &&
                        In.Code.Blocks[Block].Instructions.front().Code == ir::Opcode::Jump;
       ++Hops)
    Block = In.Code.Blocks[Block].Instructions.front().Targets[0];
  return Block;
}

/// Whether the code after a region can tell that the instruction in it ran.
static bool leavesTrace(const Routine &In, const ir::Instruction &Step, const Region &Within) {
  if (Step.Code == ir::Opcode::Return || Step.Code == ir::Opcode::Throw)
    return true;
  if (Step.Code == ir::Opcode::Call) {
    const Routine *Callee = In.callee(Step);
    bool OnlyPrints =
        Callee && (Callee->Code.Name.ends_with("operator<<") || Callee->Entry || Callee->Library);
    return !OnlyPrints && !(Callee && Callee->Definition &&
                            Callee->Code.Params.size() == Step.Operands.size() - 1 &&
                            none_of(Callee->Code.Params,
                                    [](const ir::Parameter &Each) {
                                      return Each.Ty->pointee() && !Each.Ty->pointee()->IsConst;
                                    }) &&
                            Callee->Definition->May.Changes.empty());
  }
  if (Step.Code != ir::Opcode::Store && Step.Code != ir::Opcode::Copy)
    return false;
  if (Step.Operands[0].Kind != ir::Operand::Local)
    return true;
  const Flow::LocalUse &Uses = In.flow().local(Step.Operands[0].Index);
  bool IsNamed = !In.Code.Locals[Step.Operands[0].Index].Name.empty();
  return (Uses.IsAddressed && IsNamed) ||
         any_of(Uses.Loads, [&](Point Load) { return !Within.contains(Load.Block); });
}

/// Whether a failure only skips what success does, and then goes on with it.
static bool ignoresFailure(const Routine &In, const StatusFlow::Test &Test) {
  uint32_t Join = pastJumps(In, Test.Failing);
  const Flow &Shape = In.flow();
  if (Shape.rank(Join) <= Shape.rank(Test.Where.Block) ||
      Shape.rank(Test.Succeeding) <= Shape.rank(Test.Where.Block))
    return false;
  Region Success = regionFrom(In, Test.Succeeding, Join);
  if (Success.size() >= MaxRegionBlocks)
    return false;
  bool Rejoins = Success.empty();
  for (uint32_t Block : Success) {
    ArrayRef<ir::Instruction> Code = In.Code.Blocks[Block].Instructions;
    if (any_of(Code, [&](const ir::Instruction &Step) { return leavesTrace(In, Step, Success); }))
      return false;
    Rejoins |= is_contained(Code.back().Targets, Join);
    // A success that goes round a loop, as a failure does not, is an enumeration or a poll.
    if (any_of(Code.back().Targets, [&](uint32_t Next) {
          return Next != ir::None && Shape.rank(Next) <= Shape.rank(Test.Where.Block);
        }))
      return false;
  }
  return Rejoins;
}

static bool isMinor(const api::Entry *Entry) {
  return Entry && (Entry->IsMinor || Entry->IsProbe ||
                   any_of(Entry->Lifetimes, [](const api::Lifetime &Each) {
                     return Each.Kind == api::Lifetime::Releases;
                   }));
}

/// Whether a function returns a status that matters and that it has told nobody of.
static bool forwardsStatus(const LinkedProgram &Program, const Routine &Wrapper, unsigned Depth) {
  bool Forwards = false;
  if (Wrapper.Code.HasErrors || Depth == MaxWrapperDepth)
    return false;
  Wrapper.flow().forEach([&](Point, const ir::Instruction &Step) {
    const Routine *Callee = Wrapper.callee(Step);
    if (Forwards || !Callee || !Program.libraryOfStatus(Step.Ty) || isMinor(Callee->Entry))
      return;
    StatusFlow Flows = followStatus(Program, Wrapper, Step);
    bool Reports =
        Flows.IsPassed || Flows.IsUsedOtherwise ||
        any_of(Flows.Tests, [&](const StatusFlow::Test &Each) {
          return any_of(onlyOnFailure(Wrapper, Each), [&](const ir::Instruction *Handling) {
            return Handling->Site &&
                   !(Wrapper.callee(*Handling) && Wrapper.callee(*Handling)->Library);
          });
        });
    Forwards = Flows.IsReturned && !Reports &&
               (Callee->Library ||
                (Callee->Definition && forwardsStatus(Program, *Callee->Definition, Depth + 1)));
  });
  return Forwards;
}

static bool isSameText(const ir::CallSite &A, const ir::CallSite &B) {
  bool IsArgument = !A.Macros.empty() && A.Macros.back().Argument >= 0;
  return IsArgument && A.Callee == B.Callee && A.Where.Begin.File == B.Where.Begin.File &&
         A.Where.Begin.Line == B.Where.Begin.Line && A.Where.Begin.Column == B.Where.Begin.Column;
}

/// A retry tests its second status too. A macro that only wants the status again does not.
static const ir::Instruction *findRepeat(const Routine &In, const StatusCall &First,
                                         ArrayRef<StatusCall> Later) {
  for (const StatusCall &Second : Later.take_front(4)) {
    if (!isSameText(*First.Call->Site, *Second.Call->Site) || !Second.Flows.Tests.empty() ||
        !Second.Flows.IsRead)
      continue;
    bool IsSameStatement = First.Where.Block == Second.Where.Block && First.Flows.IsPassed &&
                           Second.Flows.IsPassed &&
                           In.flow().users(First.Call->Result).size() == 1 &&
                           In.flow().users(First.Call->Result)[0].Index > Second.Where.Index;
    if (IsSameStatement || any_of(First.Flows.Tests, [&](const StatusFlow::Test &Each) {
          return is_contained(onlyOnFailure(In, Each), Second.Call);
        }))
      return Second.Call;
  }
  return nullptr;
}

std::vector<StatusCall> findStatusCalls(const LinkedProgram &Program, const Routine &In) {
  std::vector<StatusCall> Found;
  std::optional<ErrorQueries> Queries;
  In.flow().forEach([&](Point Where, const ir::Instruction &Step) {
    const Routine *Callee = Step.Code == ir::Opcode::Call ? In.callee(Step) : nullptr;
    const api::Library *Library = Callee ? Program.libraryOfStatus(Step.Ty) : nullptr;
    if (!Library || !Step.Where)
      return;
    StatusCall Made{Where,
                    &Step,
                    Callee,
                    Callee->Library ? Callee->Library : Library,
                    followStatus(Program, In, Step),
                    isMinor(Callee->Entry)};
    const StatusFlow &Flows = Made.Flows;
    bool IsOnlyTested =
        !Flows.Tests.empty() && !Flows.IsReturned && !Flows.IsPassed && !Flows.IsUsedOtherwise;
    if (IsOnlyTested &&
        all_of(Flows.Tests, [&](const StatusFlow::Test &Each) { return ignoresFailure(In, Each); }))
      Made.IgnoringTest = &In.flow().at(Flows.Tests.front().Where);
    if (!Flows.IsRead || Made.IgnoringTest) {
      if (!Callee->Library && !Callee->Entry &&
          !(Callee->Definition && forwardsStatus(Program, *Callee->Definition, 0)))
        return;
      if (!Queries)
        Queries.emplace(In, ErrorQueries::BeforeAnyLaunch);
      Made.IsQueriedLater = Made.Library->SetsLastError && Queries->follows(Where);
    }
    Found.push_back(std::move(Made));
  });
  for (auto [Index, Each] : enumerate(Found))
    Each.Repeat = findRepeat(In, Each, ArrayRef(Found).drop_front(Index + 1));
  return Found;
}

bool isProbe(const LinkedProgram &Program, const Routine &In, const ir::Instruction &Call) {
  StatusFlow Flows = followStatus(Program, In, Call);
  if (Flows.IsUsedOtherwise ||
      (Flows.IsReturned && !Program.libraryOfStatus(In.Code.Returns) && Flows.Tests.empty()))
    return !Flows.IsPassed;
  return any_of(Flows.Tests, [&](const StatusFlow::Test &Test) {
    SmallVector<const ir::Instruction *> Handling = onlyOnFailure(In, Test);
    bool TriesAgain = any_of(
        Handling, [&](const ir::Instruction *Step) { return In.callee(*Step) == In.callee(Call); });
    return TriesAgain || none_of(Handling, [&](const ir::Instruction *Step) {
             bool GivesNothing = Step->Code == ir::Opcode::Return && In.Code.Returns &&
                                 In.Code.Returns->Kind == ir::Type::Pointer;
             return Step->Site || (Step->Code >= ir::Opcode::Throw && !GivesNothing);
           });
  });
}

} // namespace cudalint::analysis
