#include "analysis/exec/Launches.h"

#include "analysis/state/Streams.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace cudalint::analysis {

constexpr unsigned MaxFollowedPointers = 3;
constexpr size_t MaxQueuedAccesses = 4;

namespace {

class Launcher {
public:
  Launcher(Context &Run, State &In, const LaunchRequest &Request)
      : Run(Run), In(In), Request(Request) {
    const Object *Named = Request.Kernel ? Mem.locate(In, Request.Kernel).Target : nullptr;
    IsLinked = Named && Named->Kind == Object::Function;
    Kernel = !Named ? nullptr : IsLinked ? Named->Code : Mem.facts(In, *Named).Image.Kernel;
    if (Kernel && Kernel->Code.Target != ir::Function::Kernel)
      Kernel = nullptr;
    if (!Kernel)
      return;
    Summary = &Run.Shared.Kernels.of(*Kernel);
    Arguments = gatherArguments(Mem, In, Request, *Kernel, Disagreements);
  }

  void describe(Operation &Seen) {
    Launch &Made = Seen.Launched.emplace(Request.Config);
    Made.Kernel = Kernel;
    Made.Summary = Summary;
    Made.MayUseLargeShared = Run.AllowedLargeShared || !Run.SawStart;
    if (!Kernel)
      return;
    findSwap();
    Made.Disagreements = Disagreements;
    forEachReach([&](size_t Parameter, const Object *Via, Value Address, const Reach &How) {
      const ir::Type *Ty =
          Parameter != ir::None && !Via ? Kernel->Code.Params[Parameter].Ty : nullptr;
      bool IsSure = How.isUsed() && !Summary->HasModes;
      // A pointer that goes to a library or into assembly is there to be used.
      bool IsHandedOn = How.IsLost && !How.IsKept;
      if (Via ? !IsSure : !How.isUsed() && !IsHandedOn && Summary->IsComplete)
        return;
      const Argument *From = Request.Form != LaunchRequest::Written ? Made.List
                             : Parameter < Seen.Arguments.size()    ? &Seen.Arguments[Parameter]
                                                                    : nullptr;
      Use Reached{.Role = Use::KernelArgument,
                  .From = From,
                  .Via = Via,
                  .Address = Address,
                  .Reads = How.reads(),
                  .Writes = How.writes(),
                  .MayBeNull = !IsSure,
                  .Wanted = Side::Device};
      Reached.Parameter = Parameter == ir::None ? nullptr : &Kernel->Code.Params[Parameter];
      const ir::Type *Element = Ty ? Ty->pointee() : nullptr;
      if (Element && any_of(How.Accesses, [&](const Reach::Access &Each) {
            return Each.Bytes >= Element->Align;
          }))
        Reached.Alignment = Mem.constant(Element->Align);
      Run.addUse(In, Seen, Reached);
    });
  }

  void apply() {
    Streams Queues(Mem, In);
    Queues.advance(Request.Stream);
    if (In.Clock)
      Queues.add(Request.Stream, {.Queued = Request.Where});
    if (!Kernel || !Disagreements.empty() ||
        any_of(Arguments, [](const Value &Each) { return !Each.Number; })) {
      expose(Request.List);
      if (Request.Form == LaunchRequest::PackedInHandle)
        expose(Request.Kernel);
      for (const Value &Each : Request.Direct)
        expose(Each.Number);
    }
    if (!Kernel)
      return;

    SmallVector<std::pair<Term, const Reach *>> Reached;
    forEachReach([&](size_t, const Object *, Value Address, const Reach &How) {
      Reached.emplace_back(Address.Number, &How);
    });
    for (auto [Variable, How] : globals())
      Reached.emplace_back(Variable->Base, How);
    for (auto [Value, How] : zip(Arguments, Summary->Params))
      if (How->IsLost)
        expose(Value.Number);
    for (auto [Address, How] : Reached)
      touch(Queues, Address, *How);
  }

private:
  using Visitor =
      function_ref<void(size_t Parameter, const Object *Via, Value Address, const Reach &How)>;

  SmallVector<std::pair<const Object *, const Reach *>> globals() {
    SmallVector<std::pair<const Object *, const Reach *>> Found;
    for (const auto &[Named, How] : Summary->Globals)
      if (IsLinked && Named.Code->Space >= ir::Global::Device &&
          Named.Code->Space <= ir::Global::Managed)
        Found.emplace_back(&Mem.global(Named), How);
    return Found;
  }

  void follow(size_t Parameter, Term Holder, const Reach &How, Visitor Visit, unsigned Depth) {
    Pointer At = Mem.locate(In, Holder);
    if (!At.Target || !At.Offset.constant() || Depth == MaxFollowedPointers)
      return;
    for (auto [Offset, Next] : How.Follows) {
      int64_t Begin = static_cast<int64_t>(At.Offset->Constant) + Offset;
      ArrayRef<Cell> Found = Mem.facts(In, *At.Target).Holds.overlapping(Begin, Begin + 1);
      bool IsReplaced = any_of(How.Accesses, [&](const Reach::Access &Each) {
        return Each.Writes && Each.Offset == Offset;
      });
      if (Found.empty() || Found[0].Kind != Cell::Scalar || !Found[0].Held.Number->HasAddress ||
          IsReplaced)
        continue;
      Value Held = Found[0].Held;
      Visit(Parameter, At.Target, Held, *Next);
      follow(Parameter, Held.Number, *Next, Visit, Depth + 1);
    }
  }

  /// Visits each pointer that the kernel gets or loads.
  void forEachReach(Visitor Visit) {
    for (auto [Index, Given, Param, How] :
         enumerate(Arguments, Kernel->Code.Params, Summary->Params)) {
      if (Given.Number && Param.Ty->Kind == ir::Type::Pointer)
        Visit(Index, nullptr, Given, *How);
      if (Given.Number)
        follow(Index, Given.Number, *How, Visit, 0);
    }
    for (auto [Variable, How] : globals())
      follow(ir::None, Variable->Base, *How, Visit, 0);
  }

  /// The kernel may write all that a value leads to, though it releases nothing.
  void expose(Term Address) {
    SmallVector<const Object *> Pending;
    SmallPtrSet<const Object *, 8> Seen;
    auto Add = [&](Term Held) {
      forEachTarget(Held, [&](const Object &Target) {
        if (Seen.insert(&Target).second)
          Pending.push_back(&Target);
      });
    };
    for (Add(Address); !Pending.empty();) {
      const Object &Next = *Pending.pop_back_val();
      Mem.facts(In, Next).Holds.forEachHeld(Add);
      if ((Next.Where == api::Space::Host && !Mem.facts(In, Next).IsRegistered) ||
          Memory::isUnobserved(In, Next))
        continue;
      Facts &Known = Mem.edit(In, Next);
      Known.IsVolatile = Known.WasRead = true;
      Known.Uploaded = {};
    }
  }

  void forgetReplacedPointers(Pointer At, const Reach &How) {
    for (const Reach::Access &Each : How.Accesses) {
      if (!Each.Writes || Each.Bytes < sizeof(void *) ||
          Mem.facts(In, *At.Target).Holds.cells().size() == 1)
        continue;
      bool IsExact = !Each.IsIndexed && At.Offset.constant();
      int64_t Begin = IsExact ? static_cast<int64_t>(At.Offset->Constant) + Each.Offset : 0;
      Mem.forget(In, *At.Target, Begin,
                 IsExact ? Begin + static_cast<int64_t>(Each.Bytes) : FarOffset);
    }
  }

  void touch(Streams &Queues, Term Address, const Reach &How) {
    Pointer At = Mem.locate(In, Address);
    if (!At.Target || How.IsLost)
      expose(Address);
    if (!At.Target || At.Target->Kind == Object::Function || Memory::isUnobserved(In, *At.Target))
      return;
    Facts &Known = Mem.edit(In, *At.Target);
    Known.Uploaded = {};
    Known.WasRead |= How.reads();
    Known.HasEscaped |= How.IsKept;
    // Numbers that a kernel may write are not believed again.
    Known.IsVolatile |= How.writes();
    forgetReplacedPointers(At, How);
    if (At.Target->Where == api::Space::Device || (How.IsPolled && How.Accesses.size() <= 2))
      return;
    for (const Reach::Access &Each : ArrayRef(How.Accesses).take_front(MaxQueuedAccesses))
      Queues.add(Request.Stream, {.Queued = Request.Where,
                                  .Target = At.Target,
                                  .Offset = At.Offset + Each.Offset,
                                  .Bytes = Each.IsIndexed ? Term() : Mem.constant(Each.Bytes),
                                  .Writes = Each.Writes});
  }

  void findSwap() {
    std::optional<unsigned> Empty, Filled;
    Site Upload;
    for (auto [Index, Given, How] : enumerate(Arguments, Summary->Params)) {
      const Object *Target = Given.Number ? Mem.locate(In, Given.Number).Target : nullptr;
      if (!Target || Target->Where != api::Space::Device || !Target->mustBeReleased() ||
          How->IsLost || How->reads() == How->writes())
        continue;
      const Facts &Known = Mem.facts(In, *Target);
      if (How->reads() && Known.Holds.isUntouched() && !Known.IsVolatile)
        Empty = Index;
      if (How->writes() && Known.Uploaded) {
        Filled = Index;
        Upload = Known.Uploaded;
      }
    }
    if (Empty && Filled && !Summary->HasModes && !In.hasFailed())
      Disagreements.push_back(
          {.Kind = Disagreement::Swapped, .Parameter = *Empty, .Got = *Filled, .Placed = Upload});
  }

  Context &Run;
  Memory &Mem = Run.Mem;
  State &In;
  const LaunchRequest &Request;
  const Routine *Kernel = nullptr;
  /// Whether the kernel is part of the host's program, and so shares its globals.
  bool IsLinked = false;
  const KernelSummary *Summary = nullptr;
  SmallVector<Value> Arguments;
  SmallVector<Disagreement, 1> Disagreements;
};

} // namespace

void describeLaunch(Context &Run, State &In, const LaunchRequest &Request, Operation &Seen) {
  Launcher(Run, In, Request).describe(Seen);
}
void applyLaunch(Context &Run, State &In, const LaunchRequest &Request) {
  Launcher(Run, In, Request).apply();
}

void launchDirectly(Context &Run, State &In, Site Where, ArrayRef<Value> Operands) {
  LaunchRequest Request{.Where = Where,
                        .Kernel = Operands[ir::LaunchKernel].Number,
                        .Stream = Operands[ir::LaunchStream].Number,
                        .Direct = Operands.drop_front(ir::LaunchFirstArgument)};
  ++Run.CudaCalls;
  auto Describe = [&](State &Case, Operation &Seen) {
    auto At = [&](size_t Index, size_t Position, StringRef Name) {
      Value Given = Operands[Index];
      Given.Number = Case.On.resolve(Given.Number);
      return Argument{Given,
                      static_cast<unsigned>(Position),
                      Name,
                      Where.At->Operands[Index].Ty,
                      Where.inUserCode() == Where ? &Where.At->Site->Arguments[Index] : nullptr,
                      Where.In->Running->flow().isLiteral(Where.At->Operands[Index])};
    };
    Seen.Api = "cudaLaunchKernel";
    Seen.Library = Run.Shared.Program.api().libraryOfName(Seen.Api);
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      Request.Config.Grid[Axis] = At(ir::LaunchGrid + Axis, 1, "grid");
      Request.Config.Block[Axis] = At(ir::LaunchBlock + Axis, 2, "block");
    }
    Request.Config.SharedBytes = At(ir::LaunchSharedBytes, 4, "shared");
    for (size_t Index = 0; Index < Request.Direct.size(); ++Index)
      Seen.Arguments.push_back(At(ir::LaunchFirstArgument + Index, Index, ""));
    describeLaunch(Run, Case, Request, Seen);
    const Argument &Stream = Seen.Arguments.emplace_back(At(ir::LaunchStream, 5, "stream"));
    Run.addUse(Case, Seen,
               {.Role = Use::Handle, .From = &Stream, .Address = Stream.Given, .MayBeNull = true});
  };
  auto Inputs = [&](State &, SmallVectorImpl<Term> &Values) {
    for (auto [Index, Each] : enumerate(Operands))
      if (Index < ir::LaunchFirstArgument || Each.Number->HasAddress)
        Values.push_back(Each.Number);
  };
  Run.observe(In, Where, Inputs, Describe);
  In.Driver = In.Context = Presence::Present;
  applyLaunch(Run, In, Request);
}

} // namespace cudalint::analysis
