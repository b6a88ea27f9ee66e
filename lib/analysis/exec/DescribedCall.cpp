// Reports a described call, with the memory and handles that it uses, to the checks.
#include "analysis/exec/DescribedCall.h"

#include "analysis/Limits.h"
#include "analysis/dataflow/RepeatedCalls.h"
#include "analysis/exec/CallData.h"
#include "analysis/exec/Lookups.h"
#include "analysis/exec/OptionalRelease.h"
#include "analysis/program/Layout.h"
#include "analysis/state/Streams.h"
#include "analysis/streams/Submission.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace cudalint::analysis {

using api::Verb;

DescribedCall::DescribedCall(Context &Run, const Routine &Callee, Site Where,
                             ArrayRef<Value> Values)
    : Run(Run), Callee(Callee), Where(Where) {
  ArrayRef<ir::Parameter> Params = Callee.Code.Params;
  bool IsInUserCode = Where.inUserCode() == Where;
  for (auto [Index, Actual] : enumerate(Values)) {
    if (Index < Params.size() && Params[Index].Role == ir::Parameter::Result) {
      ResultAddress = Actual.Number;
      continue;
    }
    Arguments.push_back(
        {Actual,
         static_cast<unsigned>(Arguments.size()),
         {},
         Index < Params.size() ? Params[Index].Ty : Where.Step->Operands[Index + 1].Ty,
         IsInUserCode ? &Where.Step->Site->Arguments[Index + 1] : nullptr,
         Where.Frame->Running->flow().isLiteral(Where.Step->Operands[Index + 1])});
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
    bool FailureIsExpected = Entry && Entry->FailureIsExpected;
    // NPP's errors are negative, and its warnings positive.
    bool MayBeNegative = Callee.Code.Returns->IsEnum && Callee.Code.Returns->IsSigned;
    Status = Mem.terms().symbol({MayBeNegative ? INT32_MIN : 0, INT32_MAX},
                                FailureIsExpected ? Certainty::Unseen : Certainty::Free, {},
                                FailureIsExpected ? Atom::Plain : Atom::Status);
  }
}

void DescribedCall::run(State &Current) {
  Run.CudaCalls += Callee.Library != nullptr;
  SaveAndRestore Adding(Current.IsAddingNode, Callee.action(Verb::GraphNode) != nullptr);
  std::optional<State> IfAllocated;
  for (const api::Lifetime &Life : Entry ? ArrayRef(Entry->Lifetimes) : ArrayRef<api::Lifetime>())
    if (Life.Kind == api::Lifetime::Releases && !countOf(Life))
      IfAllocated = assumeAllocated(Run, Current, Arguments[Life.Position].Actual.Number);
  if (Callee.Library || isNotable(Current) || findTensorTypeClash(Current))
    Run.observe(
        IfAllocated ? *IfAllocated : Current, Where,
        [&](State &Case, SmallVectorImpl<Term> &Inputs) {
          for (const Argument &Arg : Arguments)
            Inputs.push_back(Arg.Actual.Number);
          for (const api::Operand &Operand :
               Entry ? ArrayRef(Entry->Operands) : ArrayRef<api::Operand>())
            if (Operand.Role == api::Operand::Scalar)
              Inputs.push_back(evaluator(Case, Arguments).term(Operand.Side));
        },
        [&](State &Case, Operation &Op) { describe(Case, Op); });

  SmallVector<Term, 8> Pointers;
  for (const Argument &Arg : Arguments)
    if (Arg.Actual.Number->HasAddress && Arg.Actual.Number->HasChoice)
      Pointers.push_back(Arg.Actual.Number);
  // Splitting by target in full pays off only for a call that creates, releases or uses a handle.
  // The targets of a pointer that is not split all escape.
  Run.forEachTarget(
      Current, Pointers, [&](State &Case) { apply(Case); },
      Entry && !Entry->Lifetimes.empty() ? 0 : limits::CaseDepth / 2);
  if (!Callee.Library)
    return;
  Current.LastRelease = Where;
  Current.LastReleased = {};
  for (const api::Lifetime &Life : Entry ? ArrayRef(Entry->Lifetimes) : ArrayRef<api::Lifetime>())
    if (Life.Kind == api::Lifetime::Releases && !countOf(Life))
      Current.LastReleased = Arguments[Life.Position].Actual.Number;
}

const ir::Instruction *DescribedCall::loadOfNullDestination() const {
  for (const api::Lifetime &Life : Entry ? ArrayRef(Entry->Lifetimes) : ArrayRef<api::Lifetime>()) {
    if (Life.Kind != api::Lifetime::Creates || Life.Position == api::ResultPosition ||
        Life.MayBeNull || ResultAddress || !Arguments[Life.Position].Actual.Number.is(0) ||
        Life.Position + 1 >= Where.Step->Operands.size())
      continue;
    const ir::Instruction *Source =
        Where.Frame->Running->flow().definition(Where.Step->Operands[Life.Position + 1]);
    if (Source && Source->Code == ir::Opcode::Load)
      return Source;
  }
  return nullptr;
}

/// Whether a call that is not CUDA's has anything to do with the device.
bool DescribedCall::isNotable(const State &Current) {
  bool InvolvesDevice = Callee.action(Verb::Clock) && !Current.Queue.empty();
  for (const api::Operand &Operand : Entry->Operands)
    InvolvesDevice |=
        Operand.Side.Kind != api::Expression::Constant || Operand.Side.Value == api::DeviceSide;
  for (const Argument &Arg : Arguments)
    forEachTarget(Arg.Actual.Number, [&](const Object &Target) {
      const Facts &TargetFacts = Mem.facts(Current, Target);
      if (Target.Kind == Object::Foreign)
        InvolvesDevice |=
            TargetFacts.Released || TargetFacts.IsRegistered ||
            (Target.MemorySpace != api::Space::Host && Target.MemorySpace != api::Space::Unknown);
      else
        InvolvesDevice |= Target.Kind != Object::Function &&
                          (Target.MemorySpace != api::Space::Host || TargetFacts.IsRegistered);
    });
  return InvolvesDevice || Entry->IsUserSupplied;
}

void DescribedCall::describe(State &Current, Operation &Op) {
  Op.Entry = Entry;
  Op.Library = Callee.Library;
  Op.Api = api::unversioned(Callee.Code.Name);
  Op.Arguments = Arguments;
  for (Argument &Arg : Op.Arguments)
    Arg.Merged = std::exchange(Arg.Actual.Number, Current.Constraints.resolve(Arg.Actual.Number));
  if (!Entry)
    return;
  Op.WrongTensorType = findTensorTypeClash(Current);
  Op.BringsContext = Entry->NeedsNoContextIf &&
                     evaluator(Current, Op.Arguments).holds(Entry->NeedsNoContextIf) != false;
  for (const api::Lifetime &Life : Entry->Lifetimes)
    describeLifetime(Current, Op, Life);
  for (const api::Operand &Operand : Entry->Operands)
    describeOperand(Current, Op, Operand);
  for (const api::Requirement &Rule : Entry->Requirements)
    if (evaluator(Current, Op.Arguments).holds(Rule.Condition) == false)
      Op.BrokenRules.push_back(
          {&Rule, &Op.Arguments[Rule.Position], any_of(Op.Uses, [&](const Use &End) {
             return End.Role == Use::CopyEnd && End.SideFrom == &Op.Arguments[Rule.Position];
           })});
  for (const api::Action &Action : Entry->Actions)
    describeAction(Current, Op, Action);
  CallData(Run, Current, Callee, Where, Op.Arguments).findFaults(Op);
  Evaluator Evaluate = evaluator(Current, Op.Arguments);
  submit(Current, Evaluate, &Op);
}

void DescribedCall::submit(State &Current, Evaluator &Evaluate, Operation *Op) {
  if (!Callee.Library && Entry->Actions.empty())
    return;
  std::optional<LaunchRequest> Request;
  for (Verb Kind : {Verb::Launch, Verb::LaunchPacked})
    if (const api::Action *Action = Callee.action(Kind))
      Request = launchRequest(Evaluate, *Action);
  Submission Call(Run, Current, Where, *Entry, Evaluate, Request ? &*Request : nullptr);
  if (Op)
    Call.describe(*Op);
  else
    Call.apply();
}

/// The pointee type of the pointer that receives the allocation, or null.
const ir::Type *DescribedCall::allocatedAs(const State &Current, const api::Lifetime &Life) {
  auto SizedPointee = [](const ir::Type *Address) {
    const ir::Type *Element = Address ? Address->pointee() : nullptr;
    return Element && Element->Size && Element->Kind != ir::Type::Void ? Element : nullptr;
  };
  if (Life.Position == api::ResultPosition)
    return SizedPointee(Where.Step->Site->ResultCastType);
  const Argument &Out = Arguments[Life.Position];
  Pointer Destination = locate(Current, Out.Actual);
  if (Destination.Target && Destination.Offset.constant() && Destination.Offset->Constant >= 0)
    if (const ir::Type *Pointee = SizedPointee(
            scalarAt(Destination.Target->Ty, static_cast<uint64_t>(Destination.Offset->Constant))))
      return Pointee;
  return Out.Syntax && Out.Syntax->UncastType ? SizedPointee(Out.Syntax->UncastType->Element)
                                              : nullptr;
}

/// The release of a null handle fails, which does no harm unless the program looks at its status.
/// It counts for an object's handle: a local one that is still null has been reported at its use.
static bool needsLiveHandle(Site Release, size_t Position) {
  const Flow &Shape = Release.Frame->Running->flow();
  const ir::Instruction &Call = *Release.Step;
  if (Call.Result == ir::None || Shape.users(Call.Result).empty())
    return false;
  for (Site Outer = Release; Outer; Outer = Outer.Frame->Caller)
    if (Outer.Frame->Running->Code.IsDestructor)
      return true;
  const ir::Instruction *Load =
      Position + 1 < Call.Operands.size() ? Shape.definition(Call.Operands[Position + 1]) : nullptr;
  return Load && Load->Code == ir::Opcode::Load && Load->Operands[0].Field;
}

void DescribedCall::describeLifetime(State &Current, Operation &Op, const api::Lifetime &Life) {
  const api::Resource &Kind = *Life.Resources.front();
  bool Creates = Life.Kind == api::Lifetime::Creates;
  if (Creates && Kind.IsMemory) {
    Evaluator Evaluate = evaluator(Current, Op.Arguments);
    Op.Allocated = Evaluate(Life.Bytes);
    Op.AllocatedBytes = Evaluate.source(Life.Bytes);
    Op.AllocatedAs = allocatedAs(Current, Life);
  }
  if (Life.Position == api::ResultPosition)
    return;
  const Argument &Arg = Op.Arguments[Life.Position];
  bool Releases = Life.Kind == api::Lifetime::Releases;
  bool MayBeNull = Life.MayBeNull || (Releases ? Entry->IsUserSupplied || Current.hasFailed() ||
                                                     !needsLiveHandle(Where, Life.Position)
                                               : !Creates && Kind.NullIsValid);
  Use &NewUse = Run.addUse(Current, Op,
                           {.Role = Creates    ? Use::Destination
                                    : Releases ? Use::Release
                                               : Use::Handle,
                            .Source = &Arg,
                            .Address = Arg.Actual,
                            .Writes = Creates,
                            .MayBeNull = MayBeNull,
                            .RequiredSide = Creates ? std::optional(Side::Host) : std::nullopt,
                            .Life = &Life});
  // Two consecutive calls that release the same value are a double free, even if its target is
  // unknown.
  bool ReleasesUnknown = Releases && !NewUse.Location.Target && !Arg.Actual.Number.constant();
  if (ReleasesUnknown && !Current.hasFailed() &&
      Current.LastReleased == Arguments[Life.Position].Actual.Number &&
      Current.LastRelease.Frame == Where.Frame && Current.LastRelease.Step != Where.Step &&
      Current.LastRelease.Frame->Running->callee(*Current.LastRelease.Step) == &Callee)
    NewUse.Released = Current.LastRelease;
  // Where the test of a status did not compile, we cannot see that a macro repeats its call only
  // after a failure.
  if (NewUse.Released && Where.Frame->Running->Code.HasErrors &&
      NewUse.Released.Step != Where.Step &&
      isSameMacroArgument(*NewUse.Released.Step->Site, *Where.Step->Site))
    NewUse.Released = {};
}

void DescribedCall::describeOperand(State &Current, Operation &Op, const api::Operand &Described) {
  Evaluator Evaluate = evaluator(Current, Op.Arguments);
  const Argument &Arg = Op.Arguments[Described.Position];
  Value Address = Evaluate(Described.Pointer);
  if (!Address.Number || Evaluate.holds(Described.When) != true ||
      (Arg.Declared && Arg.Declared->isAggregate() &&
       Described.Pointer.Kind == api::Expression::Parameter))
    return;

  Use NewUse{.Role = static_cast<Use::Roles>(Described.Role),
             .Source = &Arg,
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
    NewUse.MayBeNull |= any_of(Op.Uses, [&](const Use &Factor) {
      Term IsZero =
          Factor.Role == Use::Scalar ? Evaluate.zeroCondition(Factor.Described->Pointer) : Term();
      // The operators of `std::complex` have no bodies here, so what they assign is not known.
      const Object *Held = Factor.Role == Use::Scalar ? Factor.Location.Target : nullptr;
      if (Held && Held->Kind == Object::Local && Held->Ty->Canonical.starts_with("std::complex<") &&
          Mem.facts(Current, *Held).HasEscaped)
        return true;
      return IsZero && Current.Constraints.range(IsZero).High > 0;
    });
  if (Term RequiredSide = Evaluate.term(Described.Side);
      RequiredSide.is(api::HostSide) || RequiredSide.is(api::DeviceSide))
    NewUse.RequiredSide = RequiredSide.is(api::HostSide) ? Side::Host : Side::Device;
  const ir::Type *Element = Arg.Declared ? Arg.Declared->pointee() : nullptr;
  // The pointers of a batch are aligned for what they point to.
  if (Element && Described.PointerCount)
    Element = Element->pointee();
  bool IsAccessedOnDevice = Callee.Library && NewUse.RequiredSide == Side::Device &&
                            (NewUse.Reads || NewUse.Writes) && NewUse.Role == Use::Operand;
  if (!NewUse.Alignment && IsAccessedOnDevice && Element && Element->Align &&
      Described.Pointer.Kind == api::Expression::Parameter)
    NewUse.Alignment = Mem.constant(Element->Align);
  if (!Callee.Library && NewUse.RequiredSide == Side::Host)
    NewUse.Role = Use::HostAccess;
  if (!Described.PointerCount) {
    Run.addUse(Current, Op, NewUse);
    return;
  }

  // The operand is an array of device pointers, as in a batched call: add the array, then its
  // elements.
  Use List = NewUse;
  List.Writes = false;
  List.Alignment = {};
  List.Spans = {.Shape = api::Operand::Linear,
                .Rows = Evaluate.term(Described.PointerCount),
                .ElementSize = {Mem.constant(sizeof(void *))},
                .RowsFrom = Evaluate.source(Described.PointerCount)};
  Pointer First = Run.addUse(Current, Op, List).Location;
  NewUse.RequiredSide = Side::Device;
  NewUse.Via = First.Target;
  // The shape must be right whatever the pointers are.
  NewUse.Address = {Mem.terms().forgotten()};
  Run.addUse(Current, Op, NewUse);
  if (!First.Target || !First.Offset.constant() || !List.Spans.Rows)
    return;
  auto Begin = static_cast<int64_t>(First.Offset->Constant);
  auto Count = static_cast<int64_t>(
      std::clamp<Int>(Current.Constraints.range(List.Spans.Rows).Low, 1, limits::BatchPointers));
  for (const Cell &Slot : to_vector<4>(
           Mem.facts(Current, *First.Target).Content.overlapping(Begin, Begin + Count * 8)))
    if (Slot.Kind == Cell::Scalar && Slot.Stored.Number->HasAddress) {
      NewUse.Address = Slot.Stored;
      Run.addUse(Current, Op, NewUse);
    }
}

LaunchRequest DescribedCall::launchRequest(Evaluator &Evaluate, const api::Action &Action) {
  ArrayRef<api::Expression> Operands = Action.Arguments;
  LaunchRequest Request{.Where = Where, .Kernel = Evaluate.term(Operands[0])};
  if (Action.Kind == Verb::LaunchPacked) {
    Request.Form = LaunchRequest::PackedInHandle;
    Request.Stream = Evaluate.term(Operands[1]);
    return Request;
  }
  auto SizeArgument = [&](const api::Expression &E) {
    Argument Arg = Evaluate.source(E) ? *Evaluate.source(E) : Argument();
    Arg.Actual = Evaluate(E);
    return Arg;
  };
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Request.Config.Grid[Axis] = SizeArgument(Operands[ir::LaunchGrid + Axis]);
    Request.Config.Block[Axis] = SizeArgument(Operands[ir::LaunchBlock + Axis]);
  }
  Request.Config.SharedBytes = SizeArgument(Operands[ir::LaunchSharedBytes]);
  Request.Stream = Evaluate.term(Operands[ir::LaunchStream]);
  bool IsPacked = Evaluate.term(Operands[ir::LaunchFirstArgument]).is(0) &&
                  !Evaluate.term(Operands[ir::LaunchFirstArgument + 1]).is(0);
  Request.Form = IsPacked ? LaunchRequest::PackedInBuffer : LaunchRequest::Addresses;
  Request.List = Evaluate.term(Operands[ir::LaunchFirstArgument + IsPacked]);
  Request.Config.List = Evaluate.source(Operands[ir::LaunchFirstArgument + IsPacked]);
  if (Entry->IsVariadic) {
    Request.Form = LaunchRequest::Forwarded;
    for (const Argument &Given : drop_begin(Arguments, Entry->Params.size()))
      Request.References.push_back(&Given);
  }
  Request.Attributes = Evaluate.term(Operands[ir::LaunchFirstArgument + 2]);
  Request.AttributeCount = Evaluate.term(Operands[ir::LaunchFirstArgument + 3]);
  return Request;
}

void DescribedCall::describeAction(State &Current, Operation &Op, const api::Action &Action) {
  Evaluator Evaluate = evaluator(Current, Op.Arguments);
  switch (Action.Kind) {
  case Verb::Launch:
  case Verb::LaunchPacked:
    return describeLaunch(Run, Current, launchRequest(Evaluate, Action), Op);
  case Verb::Lookup:
    Op.Lookup = lookUpKernel(Run, Current, Where, Evaluate.term(Action.Arguments[1]),
                             Evaluate.term(Action.Arguments[2]))
                    .Failure;
    if (Op.Lookup)
      Op.Lookup->From = Evaluate.source(Action.Arguments[2]);
    return;
  case Verb::Elapsed:
    for (const api::Expression &Event : Action.Arguments)
      if (const Object *EventObject = locate(Current, Evaluate(Event)).Target)
        if (const Work *Pending = Streams(Mem, Current).pending(Run.Splitter, EventObject))
          Op.Mistimed = Pending;
    return;
  case Verb::Clock:
    // A timer that another function started may be meant to measure the host.
    if (Current.Clock && Where.inUserCode() &&
        Current.Clock.inUserCode().Frame == Where.inUserCode().Frame &&
        Current.Clock.inUserCode().Step->Where.Line < Where.inUserCode().Step->Where.Line)
      Op.Mistimed = Streams(Mem, Current).pending(Run.Splitter, nullptr);
    return;
  default:
    return;
  }
}

} // namespace cudalint::analysis
