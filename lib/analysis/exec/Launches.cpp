#include "analysis/exec/Launches.h"

#include "analysis/Limits.h"
#include "analysis/exec/LaunchData.h"
#include "analysis/kernel/PointerUse.h"
#include "analysis/state/Streams.h"
#include "analysis/streams/Submission.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace cudalint::analysis {

namespace {

/// Resolves a launch's kernel and arguments, then describes the launch or applies its effects.
class Launcher {
public:
  Launcher(Context &Run, State &Current, const LaunchRequest &Request)
      : Run(Run), Current(Current), Request(Request) {
    const Object *Handle = Request.Kernel ? Mem.locate(Current, Request.Kernel).Target : nullptr;
    IsLinked = Handle && Handle->Kind == Object::Function;
    Kernel = kernelAt(Mem, Current, Request.Kernel);
    if (!Kernel)
      return;
    Summary = &Run.Shared.Kernels.of(*Kernel);
    Arguments = gatherArguments(Mem, Current, Request, *Kernel, Disagreements);
  }

  void describe(Operation &Op) {
    Launch &Description = Op.Launched.emplace(Request.Config);
    Description.Kernel = Kernel;
    Description.Summary = Summary;
    describeLimits(Run, Current, Request, Description);
    if (!Kernel)
      return;
    findSwappedArguments();
    Description.Disagreements = Disagreements;
    if (Disagreements.empty() && !Current.hasFailed())
      Run.Verdicts.check(Mem, Current, Run.Splitter, Run.Shared.Kernels, Run.Shared.Scrutiny,
                         Arguments, Description);
    findDataFaults(Run, Current, Request, Arguments, Op);
    forEachReach([&](size_t Parameter, const Object *Via, Value Address, const Reach &Usage) {
      const ir::Type *Ty =
          Parameter != ir::None && !Via ? Kernel->Code.Params[Parameter].Ty : nullptr;
      bool IsSurelyUsed = Usage.isUsed() && !Summary->BranchesOnArguments;
      // A pointer that the kernel passes to a library or to inline assembly is assumed to be used.
      bool IsPassedOn = Usage.IsLost && !Usage.IsKept;
      bool IsSurelyUnused = !Usage.isUsed() && !IsPassedOn && Summary->IsComplete;
      if (Via ? !IsSurelyUsed : IsSurelyUnused)
        return;
      const Argument *Source = Request.Form != LaunchRequest::Written ? Description.List
                               : Parameter < Op.Arguments.size()      ? &Op.Arguments[Parameter]
                                                                      : nullptr;
      Use NewUse{.Role = Use::KernelArgument,
                 .Source = Source,
                 .Via = Via,
                 .Address = Address,
                 .Reads = Usage.reads(),
                 .Writes = Usage.writes(),
                 .MayBeNull = !IsSurelyUsed,
                 .RequiredSide = Side::Device};
      NewUse.Parameter = Parameter == ir::None ? nullptr : &Kernel->Code.Params[Parameter];
      const ir::Type *Element = Ty ? Ty->pointee() : nullptr;
      if (Element && any_of(Usage.Accesses, [&](const Reach::Access &Access) {
            return Access.Bytes >= Element->Align;
          }))
        NewUse.Alignment = Mem.constant(Element->Align);
      Use &Added = Run.addUse(Current, Op, NewUse);
      bool IsUnusable = Added.isNull() || Added.isUninitialized() || Added.Released ||
                        Added.isOnWrongSide() ||
                        (Added.Location.Target && Added.Location.Target->isDeviceSymbol());
      if (!Ty || !IsUnusable)
        return;
      // An optional argument may be anything in a launch that leaves it alone.
      PointerUse InThisLaunch = findPointerUse(Mem, Current, Description, Arguments, Parameter);
      Added.MayBeNull = InThisLaunch != PointerUse::Surely;
      if (InThisLaunch == PointerUse::Never || isUnusedByOtherInstance(Parameter))
        Op.Uses.pop_back();
    });
  }

  void apply() {
    applyLaunchData(Run, Current, Request, Disagreements.empty() ? Kernel : nullptr, Arguments);
    Streams Queues(Mem, Current, Request.Where);
    Queues.advance(Request.Stream);
    if (Current.Clock)
      Queues.add(Request.Stream, {.Queued = Request.Where});
    if (!Kernel || !Disagreements.empty() ||
        any_of(Arguments, [](const Value &Arg) { return !Arg.Number; })) {
      expose(Request.List);
      if (Request.Form == LaunchRequest::PackedInHandle)
        expose(Request.Kernel);
      for (const Value &Arg : Request.Direct)
        expose(Arg.Number);
      for (const Argument *Given : Request.References)
        expose(Given->Actual.Number);
    }
    if (!Kernel)
      return;

    SmallVector<std::pair<Term, const Reach *>> Reached;
    forEachReach([&](size_t, const Object *, Value Address, const Reach &Usage) {
      Reached.emplace_back(Address.Number, &Usage);
    });
    for (auto [Variable, Usage] : globals())
      Reached.emplace_back(Variable->Base, Usage);
    for (auto [Value, Usage] : zip(Arguments, Summary->Params))
      if (Usage->IsLost)
        expose(Value.Number);
    for (auto [Address, Usage] : Reached)
      applyAccesses(Queues, Address, *Usage);
  }

private:
  using Visitor =
      function_ref<void(size_t Parameter, const Object *Via, Value Address, const Reach &Usage)>;

  SmallVector<std::pair<const Object *, const Reach *>> globals() {
    SmallVector<std::pair<const Object *, const Reach *>> Globals;
    for (const auto &[Global, Usage] : Summary->Globals)
      if (IsLinked && Global.Code->Space >= ir::Global::Device &&
          Global.Code->Space <= ir::Global::Managed)
        Globals.emplace_back(&Mem.global(Global), Usage);
    return Globals;
  }

  /// Of a template with very many instances, the later ones have no body. A parameter that one of
  /// the others leaves alone depends on the template's arguments.
  bool isUnusedByOtherInstance(size_t Parameter) const {
    const ir::Function &Code = Kernel->Code;
    return Code.IsTemplate && !Code.isDefined() &&
           any_of(Kernel->Home.Routines, [&](const Routine &Other) {
             if (Other.Code.Name != Code.Name || !Other.Code.isDefined() ||
                 Other.Code.Params.size() != Code.Params.size())
               return false;
             const Reach &Usage = *Run.Shared.Kernels.of(Other).Params[Parameter];
             return !Usage.isUsed() && !Usage.IsLost;
           });
  }

  /// Visits the pointers that the kernel loads from the memory at `Holder`, recursively.
  void follow(size_t Parameter, Term Holder, const Reach &Usage, Visitor Visit, unsigned Depth) {
    Pointer Location = Mem.locate(Current, Holder);
    if (!Location.Target || !Location.Offset.constant() || Depth == limits::KernelPointerDepth)
      return;
    for (auto [Offset, PointeeUsage] : Usage.Follows) {
      int64_t Begin = static_cast<int64_t>(Location.Offset->Constant) + Offset;
      ArrayRef<Cell> Cells =
          Mem.facts(Current, *Location.Target).Content.overlapping(Begin, Begin + 1);
      bool IsReplaced = any_of(Usage.Accesses, [&](const Reach::Access &Access) {
        return Access.Writes && Access.Offset == Offset;
      });
      if (Cells.empty() || Cells[0].Kind != Cell::Scalar || !Cells[0].Stored.Number->HasAddress ||
          IsReplaced)
        continue;
      Value Stored = Cells[0].Stored;
      Visit(Parameter, Location.Target, Stored, *PointeeUsage);
      follow(Parameter, Stored.Number, *PointeeUsage, Visit, Depth + 1);
    }
  }

  /// Visits each pointer that the kernel gets or loads.
  void forEachReach(Visitor Visit) {
    for (auto [Index, Arg, Param, Usage] :
         enumerate(Arguments, Kernel->Code.Params, Summary->Params)) {
      if (Arg.Number && Param.Ty->Kind == ir::Type::Pointer)
        Visit(Index, nullptr, Arg, *Usage);
      if (Arg.Number)
        follow(Index, Arg.Number, *Usage, Visit, 0);
    }
    for (auto [Variable, Usage] : globals())
      follow(ir::None, Variable->Base, *Usage, Visit, 0);
  }

  /// Assumes that the kernel reads and writes everything reachable from `Address`, but frees
  /// nothing.
  void expose(Term Address) {
    SmallVector<const Object *> Pending;
    SmallPtrSet<const Object *, 8> Visited;
    auto Add = [&](Term Stored) {
      forEachTarget(Stored, [&](const Object &Target) {
        if (Visited.insert(&Target).second)
          Pending.push_back(&Target);
      });
    };
    for (Add(Address); !Pending.empty();) {
      const Object &Reachable = *Pending.pop_back_val();
      Mem.facts(Current, Reachable).Content.forEachHeld(Add);
      if ((Reachable.MemorySpace == api::Space::Host &&
           !Mem.facts(Current, Reachable).IsRegistered) ||
          Memory::isUnobserved(Current, Reachable))
        continue;
      Facts &TargetFacts = Mem.edit(Current, Reachable);
      TargetFacts.IsVolatile = TargetFacts.WasRead = true;
      TargetFacts.Uploaded = {};
    }
  }

  void forgetReplacedPointers(Pointer Location, const Reach &Usage) {
    for (const Reach::Access &Access : Usage.Accesses) {
      if (!Access.Writes || Access.Bytes < sizeof(void *) ||
          Mem.facts(Current, *Location.Target).Content.cells().size() == 1)
        continue;
      bool IsExact = !Access.IsIndexed && Location.Offset.constant();
      int64_t Begin = IsExact ? static_cast<int64_t>(Location.Offset->Constant) + Access.Offset : 0;
      Mem.forget(Current, *Location.Target, Begin,
                 IsExact ? Begin + static_cast<int64_t>(Access.Bytes) : FarOffset);
    }
  }

  static bool isSharedWithHost(const Object &Buffer) {
    return Buffer.MemorySpace == api::Space::Pinned || Buffer.MemorySpace == api::Space::Managed;
  }

  void applyAccesses(Streams &Queues, Term Address, const Reach &Usage) {
    Pointer Location = Mem.locate(Current, Address);
    if (!Location.Target || Usage.IsLost)
      expose(Address);
    if (!Location.Target || Location.Target->Kind == Object::Function ||
        (Memory::isUnobserved(Current, *Location.Target) && !isSharedWithHost(*Location.Target)))
      return;
    Facts &TargetFacts = Mem.edit(Current, *Location.Target);
    TargetFacts.Uploaded = {};
    TargetFacts.WasRead |= Usage.reads();
    TargetFacts.HasEscaped |= Usage.IsKept;
    // The kernel may write at any later time, so numbers stored here are no longer trusted.
    TargetFacts.IsVolatile |= Usage.writes();
    forgetReplacedPointers(Location, Usage);
    if (Location.Target->MemorySpace == api::Space::Device ||
        (Usage.IsPolled && Usage.Accesses.size() <= 2))
      return;
    for (const Reach::Access &Access : Usage.Accesses)
      Queues.add(Request.Stream, {.Queued = Request.Where,
                                  .Target = Location.Target,
                                  .Offset = Location.Offset + Access.Offset,
                                  .Bytes = Access.IsIndexed ? Term() : Mem.constant(Access.Bytes),
                                  .Writes = Access.Writes});
  }

  /// Finds an input and an output that are swapped: the kernel only reads a buffer that nothing has
  /// written, and only writes one that was just uploaded.
  void findSwappedArguments() {
    std::optional<unsigned> Unwritten, Overwritten;
    Site Upload;
    for (auto [Index, Arg, Usage] : enumerate(Arguments, Summary->Params)) {
      const Object *Target = Arg.Number ? Mem.locate(Current, Arg.Number).Target : nullptr;
      if (!Target || Target->MemorySpace != api::Space::Device || !Target->mustBeReleased() ||
          Usage->IsLost || Usage->reads() == Usage->writes())
        continue;
      const Facts &TargetFacts = Mem.facts(Current, *Target);
      if (Usage->reads() && TargetFacts.Content.isUntouched() && !TargetFacts.IsVolatile)
        Unwritten = Index;
      if (Usage->writes() && TargetFacts.Uploaded) {
        Overwritten = Index;
        Upload = TargetFacts.Uploaded;
      }
    }
    if (Unwritten && Overwritten && !Summary->BranchesOnArguments && !Current.hasFailed())
      Disagreements.push_back({.Kind = Disagreement::Swapped,
                               .Parameter = *Unwritten,
                               .Actual = *Overwritten,
                               .Placed = Upload});
  }

  Context &Run;
  Memory &Mem = Run.Mem;
  State &Current;
  const LaunchRequest &Request;
  const Routine *Kernel = nullptr;
  /// Whether the kernel is part of the host's program, and so shares its globals.
  bool IsLinked = false;
  const KernelSummary *Summary = nullptr;
  SmallVector<Value> Arguments;
  SmallVector<Disagreement, 1> Disagreements;
};

} // namespace

const Routine *kernelAt(Memory &Mem, const State &Current, Term Handle) {
  const Object *Target = Handle ? Mem.locate(Current, Handle).Target : nullptr;
  if (!Target)
    return nullptr;
  const Routine *Function =
      Target->Kind == Object::Function ? Target->Code : Mem.facts(Current, *Target).Image.Kernel;
  return Function && Function->Code.Target == ir::Function::Kernel ? Function : nullptr;
}

void describeLaunch(Context &Run, State &Current, const LaunchRequest &Request, Operation &Op) {
  Launcher(Run, Current, Request).describe(Op);
}
void applyLaunch(Context &Run, State &Current, const LaunchRequest &Request) {
  Launcher(Run, Current, Request).apply();
}

void launchDirectly(Context &Run, State &Current, Site Where, ArrayRef<Value> Operands) {
  LaunchRequest Request{.Where = Where,
                        .Kernel = Operands[ir::LaunchKernel].Number,
                        .Stream = Operands[ir::LaunchStream].Number,
                        .Direct = Operands.drop_front(ir::LaunchFirstArgument)};
  ++Run.CudaCalls;
  auto Describe = [&](State &Case, Operation &Op) {
    auto ArgumentAt = [&](size_t Index, size_t Position, StringRef Name) {
      Value Arg = Operands[Index];
      Arg.Number = Case.Constraints.resolve(Arg.Number);
      return Argument{Arg,
                      static_cast<unsigned>(Position),
                      Name,
                      Where.Step->Operands[Index].Ty,
                      Where.inUserCode() == Where ? &Where.Step->Site->Arguments[Index] : nullptr,
                      Where.Frame->Running->flow().isLiteral(Where.Step->Operands[Index]),
                      Operands[Index].Number};
    };
    Op.Api = "cudaLaunchKernel";
    Op.Library = Run.Shared.Program.api().libraryOfName(Op.Api);
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      Request.Config.Grid[Axis] = ArgumentAt(ir::LaunchGrid + Axis, 1, "grid");
      Request.Config.Block[Axis] = ArgumentAt(ir::LaunchBlock + Axis, 2, "block");
    }
    Request.Config.SharedBytes = ArgumentAt(ir::LaunchSharedBytes, 4, "shared");
    for (size_t Index = 0; Index < Request.Direct.size(); ++Index)
      Op.Arguments.push_back(ArgumentAt(ir::LaunchFirstArgument + Index, Index, ""));
    describeLaunch(Run, Case, Request, Op);
    const Argument &Stream = Op.Arguments.emplace_back(ArgumentAt(ir::LaunchStream, 5, "stream"));
    Run.addUse(
        Case, Op,
        {.Role = Use::Handle, .Source = &Stream, .Address = Stream.Actual, .MayBeNull = true});
    Submission(Run, Case, Request).describe(Op);
  };
  auto Inputs = [&](State &, SmallVectorImpl<Term> &Values) {
    for (auto [Index, Operand] : enumerate(Operands))
      if (Index < ir::LaunchFirstArgument || Operand.Number->HasAddress)
        Values.push_back(Operand.Number);
  };
  Run.observe(Current, Where, Inputs, Describe);
  Current.useRuntime(/*BindsContext=*/true);
  // `Describe` has left the sizes of its last case.
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Request.Config.Grid[Axis].Actual = Operands[ir::LaunchGrid + Axis];
    Request.Config.Block[Axis].Actual = Operands[ir::LaunchBlock + Axis];
  }
  Submission(Run, Current, Request).apply();
  applyLaunch(Run, Current, Request);
}

} // namespace cudalint::analysis
