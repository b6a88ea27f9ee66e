// Tells the checks what a described call is given.
#include "analysis/exec/DescribedCall.h"

#include "analysis/exec/Lookups.h"
#include "analysis/program/Layout.h"
#include "analysis/state/Streams.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

using api::Verb;

constexpr size_t MaxListedPointers = 16;

DescribedCall::DescribedCall(Context &Run, const Routine &Callee, Site Where, ArrayRef<Value> Given)
    : Run(Run), Callee(Callee), Where(Where) {
  ArrayRef<ir::Parameter> Params = Callee.Code.Params;
  bool IsWritten = Where.inUserCode() == Where;
  for (auto [Index, Each] : enumerate(Given)) {
    if (Index < Params.size() && Params[Index].Role == ir::Parameter::Result) {
      ResultAddress = Each.Number;
      continue;
    }
    Arguments.push_back(
        {Each,
         static_cast<unsigned>(Arguments.size()),
         {},
         Index < Params.size() ? Params[Index].Ty : Where.At->Operands[Index + 1].Ty,
         IsWritten ? &Where.At->Site->Arguments[Index + 1] : nullptr,
         Where.In->Running->flow().isLiteral(Where.At->Operands[Index + 1])});
  }
  // An old C declaration names no parameters, so only the call says which overload is meant.
  if (!Entry && Callee.Code.IsVariadic)
    Entry = Run.Shared.Program.api().find(Callee.Code.Name, Arguments.size());
  for (size_t Index = 0; Entry && Index < Entry->Params.size(); ++Index) {
    if (Index == Arguments.size())
      Arguments.push_back({Entry->Params[Index].IsOptional
                               ? Value{Mem.constant(0)}
                               : Mem.unknown(nullptr, Certainty::Forgotten),
                           static_cast<unsigned>(Index)});
    Arguments[Index].Name = Entry->Params[Index].Name;
  }
  if (Run.Shared.Program.libraryOfStatus(Callee.Code.Returns)) {
    bool IsProbe = Entry && Entry->IsProbe;
    Status = Mem.terms().symbol({0, INT32_MAX}, IsProbe ? Certainty::Unseen : Certainty::Free, {},
                                IsProbe ? Atom::Plain : Atom::Status);
  }
}

void DescribedCall::run(State &In) {
  Run.CudaCalls += Callee.Library != nullptr;
  if (Callee.Library || isNotable(In))
    Run.observe(
        In, Where,
        [&](State &Case, SmallVectorImpl<Term> &Inputs) {
          for (const Argument &Each : Arguments)
            Inputs.push_back(Each.Given.Number);
          for (const api::Operand &Each :
               Entry ? ArrayRef(Entry->Operands) : ArrayRef<api::Operand>())
            if (Each.Role == api::Operand::Scalar)
              Inputs.push_back(evaluator(Case, Arguments).term(Each.Side));
        },
        [&](State &Case, Operation &Seen) { describe(Case, Seen); });

  SmallVector<Term, 8> Pointers;
  for (const Argument &Each : Arguments)
    if (Each.Given.Number->HasAddress && Each.Given.Number->HasChoice)
      Pointers.push_back(Each.Given.Number);
  // Only a change of life or of a handle is worth the cases; otherwise all the targets escape.
  Run.forEachTarget(
      In, Pointers, [&](State &Case) { apply(Case); },
      Entry && !Entry->Lifetimes.empty() ? 0 : CaseSplitter::MaxDepth / 2);
  if (!Callee.Library)
    return;
  In.LastRelease = Where;
  In.LastReleased = {};
  for (const api::Lifetime &Each : Entry ? ArrayRef(Entry->Lifetimes) : ArrayRef<api::Lifetime>())
    if (Each.Kind == api::Lifetime::Releases)
      In.LastReleased = Arguments[Each.Position].Given.Number;
}

/// Whether a call that is not CUDA's has anything to do with the device.
bool DescribedCall::isNotable(const State &In) {
  bool Found = Callee.action(Verb::Clock) && !In.Queue.empty();
  for (const api::Operand &Each : Entry->Operands)
    Found |= Each.Side.Kind != api::Expression::Constant || Each.Side.Value == api::DeviceSide;
  for (const Argument &Each : Arguments)
    forEachTarget(Each.Given.Number, [&](const Object &Target) {
      const Facts &Known = Mem.facts(In, Target);
      Found |= Target.Kind == Object::Foreign
                   ? bool(Known.Released)
                   : Target.Kind != Object::Function &&
                         (Target.Where != api::Space::Host || Known.IsRegistered);
    });
  return Found || Entry->IsUsers;
}

void DescribedCall::describe(State &In, Operation &Seen) {
  Seen.Entry = Entry;
  Seen.Library = Callee.Library;
  Seen.Api = api::unversioned(Callee.Code.Name);
  Seen.Arguments = Arguments;
  for (Argument &Each : Seen.Arguments)
    Each.Given.Number = In.On.resolve(Each.Given.Number);
  if (!Entry)
    return;
  Seen.BringsContext = Entry->NeedsNoContextIf &&
                       evaluator(In, Seen.Arguments).holds(Entry->NeedsNoContextIf) != false;
  for (const api::Lifetime &Each : Entry->Lifetimes)
    describeLifetime(In, Seen, Each);
  for (const api::Operand &Each : Entry->Operands)
    describeOperand(In, Seen, Each);
  for (const api::Requirement &Each : Entry->Requirements)
    if (evaluator(In, Seen.Arguments).holds(Each.Condition) == false)
      Seen.BrokenRules.push_back(
          {&Each, &Seen.Arguments[Each.Position], any_of(Seen.Uses, [&](const Use &End) {
             return End.Role == Use::CopyEnd && End.SideFrom == &Seen.Arguments[Each.Position];
           })});
  for (const api::Action &Each : Entry->Actions)
    describeAction(In, Seen, Each);
}

/// What the pointer that gets new memory points to, or null.
const ir::Type *DescribedCall::allocatedAs(const State &In, const api::Lifetime &Life) {
  auto Typed = [](const ir::Type *Address) {
    const ir::Type *Element = Address ? Address->pointee() : nullptr;
    return Element && Element->Size && Element->Kind != ir::Type::Void ? Element : nullptr;
  };
  if (Life.Position == api::ResultPosition)
    return Typed(Where.At->Site->ResultAs);
  const Argument &Out = Arguments[Life.Position];
  Pointer To = locate(In, Out.Given);
  if (To.Target && To.Offset.constant() && To.Offset->Constant >= 0)
    if (const ir::Type *Found =
            Typed(scalarAt(To.Target->Ty, static_cast<uint64_t>(To.Offset->Constant))))
      return Found;
  return Out.Written && Out.Written->Uncast ? Typed(Out.Written->Uncast->Element) : nullptr;
}

void DescribedCall::describeLifetime(State &In, Operation &Seen, const api::Lifetime &Life) {
  const api::Resource &Kind = *Life.Resources.front();
  bool Creates = Life.Kind == api::Lifetime::Creates;
  if (Creates && Kind.IsMemory) {
    Evaluator Evaluate = evaluator(In, Seen.Arguments);
    Seen.Allocated = Evaluate(Life.Bytes);
    Seen.AllocatedBytes = Evaluate.source(Life.Bytes);
    Seen.AllocatedAs = allocatedAs(In, Life);
  }
  if (Life.Position == api::ResultPosition)
    return;
  const Argument &Given = Seen.Arguments[Life.Position];
  bool Releases = Life.Kind == api::Lifetime::Releases;
  Use &Made = Run.addUse(In, Seen,
                         {.Role = Creates    ? Use::Destination
                                  : Releases ? Use::Release
                                             : Use::Handle,
                          .From = &Given,
                          .Address = Given.Given,
                          .Writes = Creates,
                          .MayBeNull = Life.MayBeNull || Releases || (!Creates && Kind.NullIsValid),
                          .Wanted = Creates ? std::optional(Side::Host) : std::nullopt,
                          .Life = &Life});
  // Whatever a value may be, it is not released by two calls in a row.
  if (Releases && !Made.At.Target && !Given.Given.Number.constant() && !In.hasFailed() &&
      In.LastReleased == Arguments[Life.Position].Given.Number && In.LastRelease.In == Where.In &&
      In.LastRelease.At != Where.At &&
      In.LastRelease.In->Running->callee(*In.LastRelease.At) == &Callee)
    Made.Released = In.LastRelease;
}

void DescribedCall::describeOperand(State &In, Operation &Seen, const api::Operand &Described) {
  Evaluator Evaluate = evaluator(In, Seen.Arguments);
  const Argument &Given = Seen.Arguments[Described.Position];
  Value Address = Evaluate(Described.Pointer);
  if (!Address.Number || Evaluate.holds(Described.When) != true ||
      (Given.Declared && Given.Declared->isAggregate() &&
       Described.Pointer.Kind == api::Expression::Parameter))
    return;

  Use Made{.Role = static_cast<Use::Roles>(Described.Role),
           .From = &Given,
           .Address = Address,
           .Reads = Described.Reads,
           .Writes = Described.Writes,
           .MayBeNull = Described.MayBeNull,
           .SideFrom = Evaluate.source(Described.SideFrom),
           .SideSet = Evaluate.whereSet(Described.Side),
           .Spans = Evaluate.extent(Described),
           .Alignment = Evaluate.term(Described.Alignment),
           .Described = &Described};
  // An operand that is only multiplied by zero is not read.
  if (Address.Number.is(0) && !Described.Writes)
    Made.MayBeNull |= any_of(Seen.Uses, [&](const Use &Factor) {
      const ir::Type *Ty = Factor.At.Target ? scalarAt(Factor.At.Target->Ty, 0) : nullptr;
      return Factor.Role == Use::Scalar && Ty && Mem.load(In, Factor.At, *Ty).Number.is(0);
    });
  if (Term Named = Evaluate.term(Described.Side);
      Named.is(api::HostSide) || Named.is(api::DeviceSide))
    Made.Wanted = Named.is(api::HostSide) ? Side::Host : Side::Device;
  const ir::Type *Element = Given.Declared ? Given.Declared->pointee() : nullptr;
  if (!Made.Alignment && Callee.Library && Made.Wanted == Side::Device && Element &&
      Element->Align && (Made.Reads || Made.Writes) && Made.Role == Use::Operand &&
      Described.Pointer.Kind == api::Expression::Parameter)
    Made.Alignment = Mem.constant(Element->Align);
  if (!Callee.Library && Made.Wanted == Side::Host)
    Made.Role = Use::HostAccess;
  if (!Described.PointerCount) {
    Run.addUse(In, Seen, Made);
    return;
  }

  Use List = Made;
  List.Writes = false;
  List.Alignment = {};
  List.Spans = {.Shape = api::Operand::Linear,
                .Rows = Evaluate.term(Described.PointerCount),
                .ElementSize = {Mem.constant(sizeof(void *))},
                .RowsFrom = Evaluate.source(Described.PointerCount)};
  Pointer First = Run.addUse(In, Seen, List).At;
  Made.Wanted = Side::Device;
  Made.Via = First.Target;
  // The shape must be right whatever the pointers are.
  Made.Address = {Mem.terms().forgotten()};
  Run.addUse(In, Seen, Made);
  if (!First.Target || !First.Offset.constant() || !List.Spans.Rows)
    return;
  auto Begin = static_cast<int64_t>(First.Offset->Constant);
  auto Count =
      static_cast<int64_t>(std::clamp<Int>(In.On.range(List.Spans.Rows).Low, 1, MaxListedPointers));
  for (const Cell &Each :
       to_vector<4>(Mem.facts(In, *First.Target).Holds.overlapping(Begin, Begin + Count * 8)))
    if (Each.Kind == Cell::Scalar && Each.Held.Number->HasAddress) {
      Made.Address = Each.Held;
      Run.addUse(In, Seen, Made);
    }
}

LaunchRequest DescribedCall::launchRequest(Evaluator &Evaluate, const api::Action &Action) {
  ArrayRef<api::Expression> Given = Action.Arguments;
  LaunchRequest Made{.Where = Where, .Kernel = Evaluate.term(Given[0])};
  if (Action.What == Verb::LaunchPacked) {
    Made.Form = LaunchRequest::PackedInHandle;
    Made.Stream = Evaluate.term(Given[1]);
    return Made;
  }
  auto Size = [&](const api::Expression &Code) {
    Argument Found = Evaluate.source(Code) ? *Evaluate.source(Code) : Argument();
    Found.Given = Evaluate(Code);
    return Found;
  };
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Made.Config.Grid[Axis] = Size(Given[ir::LaunchGrid + Axis]);
    Made.Config.Block[Axis] = Size(Given[ir::LaunchBlock + Axis]);
  }
  Made.Config.SharedBytes = Size(Given[ir::LaunchSharedBytes]);
  Made.Stream = Evaluate.term(Given[ir::LaunchStream]);
  bool IsPacked = Evaluate.term(Given[ir::LaunchFirstArgument]).is(0) &&
                  !Evaluate.term(Given[ir::LaunchFirstArgument + 1]).is(0);
  Made.Form = IsPacked ? LaunchRequest::PackedInBuffer : LaunchRequest::Addresses;
  Made.List = Evaluate.term(Given[ir::LaunchFirstArgument + IsPacked]);
  Made.Config.List = Evaluate.source(Given[ir::LaunchFirstArgument + IsPacked]);
  return Made;
}

void DescribedCall::describeAction(State &In, Operation &Seen, const api::Action &Action) {
  Evaluator Evaluate = evaluator(In, Seen.Arguments);
  switch (Action.What) {
  case Verb::Launch:
  case Verb::LaunchPacked:
    return describeLaunch(Run, In, launchRequest(Evaluate, Action), Seen);
  case Verb::Lookup:
    Seen.Lookup = lookUpKernel(Run, In, Where, Evaluate.term(Action.Arguments[1]),
                               Evaluate.term(Action.Arguments[2]))
                      .Failure;
    if (Seen.Lookup)
      Seen.Lookup->From = Evaluate.source(Action.Arguments[2]);
    return;
  case Verb::Elapsed:
    for (const api::Expression &Event : Action.Arguments)
      if (const Object *Marked = locate(In, Evaluate(Event)).Target)
        if (const Work *Pending = Streams(Mem, In).pending(Run.Splitter, Marked))
          Seen.Mistimed = Pending;
    return;
  case Verb::Clock:
    // A timer that another function started may be meant to measure the host.
    if (In.Clock && Where.inUserCode() && In.Clock.inUserCode().In == Where.inUserCode().In &&
        In.Clock.inUserCode().At->Where.Line < Where.inUserCode().At->Where.Line)
      Seen.Mistimed = Streams(Mem, In).pending(Run.Splitter, nullptr);
    return;
  default:
    return;
  }
}

} // namespace cudalint::analysis
