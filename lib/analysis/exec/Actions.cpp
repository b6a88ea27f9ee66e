// What the statements of an entry do to the state.
#include "analysis/exec/DescribedCall.h"
#include "analysis/exec/Lookups.h"
#include "analysis/queries/Extents.h"
#include "analysis/state/Streams.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

using api::Verb;

/// A handle holds what it keeps from here down, clear of its fields.
constexpr int64_t FirstKeptOffset = -(int64_t(1) << 20);

/// The tables' POPPED.
constexpr Int PoppedContext = -1;

/// Whether it is safer to do this than to leave it, when its `when` cannot be told.
static bool appliesInDoubt(Verb What) {
  return is_contained({Verb::Set, Verb::Keep, Verb::Escape, Verb::Register, Verb::WaitStream,
                       Verb::WaitDevice, Verb::WaitEvent, Verb::Order, Verb::Capture, Verb::Init,
                       Verb::SetContext, Verb::TrustPageable, Verb::AllowShared},
                      What);
}

void DescribedCall::act(State &In, Evaluator &Evaluate, const api::Action &Action) {
  std::optional<bool> Holds = Evaluate.holds(Action.When);
  if (!Holds.value_or(appliesInDoubt(Action.What)))
    return;
  SmallVector<Value, 4> Values;
  if (Action.What == Verb::Set)
    Values = {Evaluate(Action.Arguments[0].Operands[0]),
              Holds ? Evaluate(Action.Arguments[1]) : Value()};
  else
    for (const api::Expression &Each : Action.Arguments)
      Values.push_back(Evaluate(Each));
  actOnMemory(In, Evaluate, Action, Values);
  actOnStreams(In, Evaluate, Action, Values);
  actOnProcess(In, Evaluate, Action, Values);
  actOnCode(In, Evaluate, Action, Values);
}

void DescribedCall::actOnMemory(State &In, Evaluator &Evaluate, const api::Action &Action,
                                ArrayRef<Value> Values) {
  Pointer First = Values.empty() ? Pointer() : locate(In, Values[0]);
  const Object *Target = First.Target;
  switch (Action.What) {
  case Verb::Set:
    if (Target && Values[1].Number && !isUninitialized(Values[1].Number))
      return Mem.store(In, First + Evaluator::fieldOffset(Action.Arguments[0].Value), Values[1],
                       Evaluator::fieldType(), Where);
    if (Target)
      return Mem.fill(In, First + Evaluator::fieldOffset(Action.Arguments[0].Value),
                      Mem.constant(8), Mem.unknownBytes(Certainty::Forgotten));
    Mem.escape(In, Values[0].Number);
    return Mem.escape(In, Values[1].Number);
  case Verb::Return:
    Evaluate.Result = Values[0].Number ? Values[0]
                                       : Mem.unknown(Callee.Code.Returns, Certainty::Free,
                                                     Mem.save(Callee.Code.Name + "()"));
    return;
  case Verb::Copy: {
    Pointer From = locate(In, Values[1]);
    bool WasUntouched = Target && Mem.facts(In, *Target).Holds.isUntouched();
    Mem.copy(In, First, From, Values[2].Number, Where);
    if (WasUntouched && Target->Where == api::Space::Device && From.Target &&
        From.Target->Where != api::Space::Device)
      Mem.edit(In, *Target).Uploaded = Where;
    return;
  }
  case Verb::Fill:
    return Mem.fill(In, First, Values[2].Number,
                    Values[1].Number.is(0) && (!Target || Target->Where != api::Space::Device)
                        ? Cell{.Kind = Cell::Zero, .Written = Where}
                        : Mem.unknownBytes(Certainty::Forgotten, Where));
  case Verb::Keep:
    if (!Target || !Values[1].Number)
      return Mem.escape(In, Values[1].Number);
    forEachTarget(Values[1].Number,
                  [&](const Object &Kept) { Mem.edit(In, Kept).IsVolatile |= !Kept.isHandle(); });
    return Mem.store(
        In, First + (FirstKeptOffset - 8 * Int(Mem.facts(In, *Target).Holds.cells().size())),
        Values[1], Evaluator::fieldType(), Where);
  case Verb::Escape:
    if (Action.Arguments[0].Kind == api::Expression::Unknown)
      Mem.reviveForeign(In);
    return Mem.escape(In, Values[0].Number);
  case Verb::Register:
    if (Target)
      Mem.edit(In, *Target).IsRegistered = true;
    // It may be any memory that we have lost track of.
    In.TrustsPageable |= !Target || Target->Base->Known == Certainty::Forgotten;
    return;
  case Verb::Concat:
    if (auto Left = Mem.text(In, Values[0].Number), Right = Mem.text(In, Values[1].Number);
        Left && Right)
      Evaluate.Result = {Mem.string((*Left + *Right).str()).Base};
    return;
  case Verb::Length:
    if (std::optional<StringRef> Text = Mem.text(In, Values[0].Number))
      Evaluate.Result = {Mem.constant(Text->size())};
    else
      Evaluate.Result = {Mem.terms().forgotten({0, INT64_MAX})};
    return;
  default:
    return;
  }
}

void DescribedCall::actOnStreams(State &In, Evaluator &Evaluate, const api::Action &Action,
                                 ArrayRef<Value> Values) {
  Streams Queues(Mem, In);
  switch (Action.What) {
  case Verb::Queue:
    Queues.advance(Values[0].Number);
    for (const api::Operand &Each : Entry->Operands) {
      Pointer At = locate(In, Evaluate(Each.Pointer));
      // A scalar on the host is done with when the call returns.
      bool IsLater =
          Each.Role != api::Operand::Scalar || Evaluate.term(Each.Side).is(api::DeviceSide);
      bool IsHostParameter =
          Each.Role == api::Operand::Plain && Evaluate.term(Each.Side).is(api::HostSide);
      if (At.Target && !At.Target->isHandle() && At.Target->Where != api::Space::Device &&
          IsLater && !IsHostParameter && (Each.Reads || Each.Writes) &&
          Evaluate.holds(Each.When) == true)
        Queues.add(Values[0].Number, {.Queued = Where,
                                      .Target = At.Target,
                                      .Offset = At.Offset,
                                      .Bytes = denseBytesOf(Evaluate.extent(Each), In.On),
                                      .Writes = Each.Writes && !Each.PointerCount});
    }
    if (In.Clock && none_of(Entry->Operands, [](const api::Operand &Each) {
          return Each.Role == api::Operand::CopyEnd || Each.Role == api::Operand::Symbol;
        }))
      Queues.add(Values[0].Number, {.Queued = Where});
    return;
  case Verb::WaitStream:
    return Queues.waitForStream(Values[0].Number);
  case Verb::WaitDevice:
    return Queues.waitForDevice();
  case Verb::WaitEvent:
    return Queues.waitForEvent(Values[0].Number);
  case Verb::Record:
    return Queues.record(Values[0].Number, Values[1].Number, Where);
  case Verb::Order:
    return Queues.order(Values[0].Number, Values[1].Number);
  case Verb::Elapsed:
    // It fails, and is reported, unless both events have passed.
    return Queues.waitForEvent(Values[1].Number);
  case Verb::NonBlocking:
    if (const Object *Stream = locate(In, Values[0]).Target)
      Mem.edit(In, *Stream).IsNonBlocking = true;
    return;
  case Verb::Capture:
    In.IsCapturing = !Values[1].Number.is(0);
    return;
  case Verb::Clock:
    erase_if(In.Queue, [](const Work &Each) { return !Each.Target; });
    In.Clock = Where;
    return;
  default:
    return;
  }
}

/// A context's resources go with it. Those of what may be another context are only no longer leaks.
void DescribedCall::abandonContext(State &In, bool IsReset) {
  SmallVector<const Object *> Affected;
  In.Objects.forEach([&](uint32_t, const Facts &Each) {
    if (Each.Of->Family && Each.Of->Family->DiesAtReset && !Each.Live.is(0))
      Affected.push_back(Each.Of);
  });
  for (const Object *Each : Affected) {
    Facts &Known = Mem.edit(In, *Each);
    Known.HasEscaped = true;
    if (IsReset && Each->Context == In.ContextId && In.ContextId != ir::None) {
      Known.Live = Mem.constant(0);
      Known.Dead = Mem.constant(1);
      Known.Released = Where;
      Known.ReleaseStatus = Status;
    }
  }
  In.Queue.clear();
}

static void setContext(Memory &Mem, State &In, Term Current) {
  bool IsPop = Current.is(PoppedContext);
  bool IsNone = Current.is(0) || (IsPop && In.HasOneContext);
  In.HasOneContext = Current && Current->HasAddress && In.Context == Presence::Absent;
  In.Context = IsNone ? Presence::Absent : Presence::Unknown;
  In.ContextId = Current && !IsPop ? Current->Id | 1U << 31 : Mem.freshId();
}

void DescribedCall::actOnProcess(State &In, Evaluator &Evaluate, const api::Action &Action,
                                 ArrayRef<Value> Values) {
  switch (Action.What) {
  case Verb::Reset:
    return abandonContext(In, true);
  case Verb::Init:
    In.Driver = Presence::Present;
    return;
  case Verb::SetContext:
    if (is_contained(
            map_range(Entry->Lifetimes, [](const api::Lifetime &Each) { return Each.Kind; }),
            api::Lifetime::Releases))
      abandonContext(In, false);
    return setContext(Mem, In, Values[0].Number);
  case Verb::TrustPageable:
    In.TrustsPageable = true;
    return;
  case Verb::Thread:
    ThreadFunction = Values[0];
    ThreadArgument = Values[1].Number ? Values[1] : Value{Mem.constant(0)};
    return;
  case Verb::Fork:
    Evaluate.Result = {Mem.terms().symbol({-1, INT32_MAX}, Certainty::Free, "fork()")};
    if (In.Driver == Presence::Present) {
      In.Forked = Where;
      In.ForkResult = Evaluate.Result.Number;
    }
    return;
  default:
    return;
  }
}

void DescribedCall::actOnCode(State &In, Evaluator &Evaluate, const api::Action &Action,
                              ArrayRef<Value> Values) {
  Pointer First = Values.empty() ? Pointer() : locate(In, Values[0]);
  auto SetImage = [&](DeviceImage Image) {
    if (First.Target)
      Mem.edit(In, *First.Target).Image = Image;
  };
  switch (Action.What) {
  case Verb::LoadImage:
  case Verb::LoadText:
  case Verb::WriteImage:
    return SetImage({loadImage(Run, In, Where, Values[1].Number, Action.What == Verb::LoadImage)});
  case Verb::Lookup:
    return SetImage(
        {nullptr, lookUpKernel(Run, In, Where, Values[1].Number, Values[2].Number).Kernel});
  case Verb::LoweredName:
    if (std::optional<StringRef> Symbol = loweredName(Run, In, Values[1].Number, Values[2].Number))
      Mem.store(In, First, {Mem.string(*Symbol).Base}, Evaluator::fieldType(), Where);
    return;
  case Verb::Launch:
  case Verb::LaunchPacked:
    return applyLaunch(Run, In, launchRequest(Evaluate, Action));
  case Verb::SetParameter:
    return setParameter(Mem, In, First.Target, Values[1].Number, Values[2].Number, Values[3].Number,
                        Where);
  case Verb::AllowShared:
    Run.AllowedLargeShared = true;
    return;
  default:
    return;
  }
}

} // namespace cudalint::analysis
