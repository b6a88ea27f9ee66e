// What the words on a described call's parameters do to the state.
#include "analysis/exec/DescribedCall.h"
#include "analysis/queries/Extents.h"
#include "analysis/state/Collected.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint::analysis {

using api::Verb;

/// `x.y` for `(void **)&x.y`; empty if the text is no address of something.
static StringRef addressedName(const Argument &Given) {
  StringRef Text = Given.Written ? Given.Written->Text : "";
  size_t Ampersand = Text.find('&');
  StringRef Name = Ampersand == StringRef::npos ? "" : Text.drop_front(Ampersand + 1).trim();
  while (Name.count(')') > Name.count('(') && Name.consume_back(")"))
    Name = Name.rtrim();
  return Name;
}

void DescribedCall::apply(State &In) {
  if (Callee.Library && Callee.Library->BindsContext) {
    In.Driver = Presence::Present;
    if (!Entry || !Entry->NeedsNoContext)
      In.Context = Presence::Present;
  }
  Mem.escape(In, ResultAddress);
  if (!Entry)
    return applyUndescribed(In);

  std::deque<Argument> Values = Arguments;
  Evaluator Evaluate = evaluator(In, Values);
  Evaluate.Result = {Status};
  if (Entry->ReturnsOneBasedIndex)
    Evaluate.Result = {Mem.terms().symbol({0, INT32_MAX}, Certainty::Unseen), nullptr,
                       Mem.keep(Mark{Mark::OneBasedIndex, Where})};
  for (const api::Operand &Each : Entry->Operands)
    applyOperand(In, Evaluate, Each);
  if (Entry->IsVariadic && !Callee.action(Verb::Print))
    for (const Argument &Each : drop_begin(Arguments, Entry->Params.size()))
      if (Each.Given.Number->HasAddress)
        writeUnknown(In, locate(In, Each.Given), {}, Each.Declared);
  for (const api::Lifetime &Each : Entry->Lifetimes)
    if (Each.Kind == api::Lifetime::Creates)
      (Each.Position == api::ResultPosition ? Evaluate.Result : Values[Each.Position].Given) =
          create(In, Evaluate, Each);
  for (const api::Action &Each : Entry->Actions)
    act(In, Evaluate, Each);
  for (const api::Lifetime &Each : Entry->Lifetimes)
    if (Each.Kind == api::Lifetime::Releases)
      release(In, Arguments[Each.Position].Given.Number);
  In.Result = Evaluate.Result;
}

/// It may wait, bind a context, write through its pointers and take over what it is given.
void DescribedCall::applyUndescribed(State &In) {
  In.Queue.clear();
  In.HasOneContext = false;
  if (In.Context == Presence::Absent)
    In.Context = Presence::Unknown;
  for (const Argument &Each : Arguments) {
    const ir::Type *Pointee = Each.Declared->pointee();
    Pointer At = locate(In, Each.Given);
    if (At.Target && At.Target->isHandle())
      Mem.edit(In, *At.Target).HasEscaped = true;
    else if (Pointee && Pointee->IsConst)
      Mem.lend(In, Each.Given.Number, Receiver::Harmless);
    else
      Mem.escape(In, Each.Given.Number);
  }
  In.Result = {Status};
}

void DescribedCall::writeUnknown(State &In, Pointer To, Term Bytes, const ir::Type *Declared) {
  const ir::Type *Pointee = Declared ? Declared->pointee() : nullptr;
  bool IsOneThing = Pointee && Pointee->Size > 1 && To.Target &&
                    To.Target->Where == api::Space::Host &&
                    (To.Target->Kind != Object::Resource &&
                     !(To.Target->Ty && To.Target->Ty->Kind == ir::Type::Array));
  if (!Bytes && IsOneThing)
    Bytes = Mem.constant(Pointee->Size);
  // The call may have read a pointer that it overwrites.
  if (To.Target && Bytes && Bytes.constant() && To.Offset.constant())
    Mem.forget(
        In, *To.Target, static_cast<int64_t>(To.Offset->Constant),
        static_cast<int64_t>(std::min<Int>(To.Offset->Constant + Bytes->Constant, FarOffset)));
  Mem.fill(In, To, Bytes, Mem.unknownBytes(Certainty::Unseen, Where));
}

void DescribedCall::writeScalar(State &In, Evaluator &Evaluate, const api::Operand &Described,
                                Pointer To) {
  const Argument &Out = Arguments[Described.Position];
  const ir::Type *Ty = Out.Declared ? Out.Declared->pointee() : nullptr;
  if (Out.Declared && !Ty)
    Ty = Out.Declared->IsReference ? Out.Declared->Element : nullptr;
  if (!Ty || !Ty->isScalar())
    return writeUnknown(In, To, {}, Out.Declared);
  Value Written = Evaluate(Described.Yields);
  if (!Written.Number && Ty->Kind == ir::Type::Integer) {
    Term Least = Described.IsOneBasedIndex ? Mem.constant(0) : Evaluate.term(Described.AtLeast);
    Interval Bounds = boundsOf(*Ty);
    if (Least && In.On.range(Least).Low < Bounds.High)
      Bounds.Low = std::max(Bounds.Low, In.On.range(Least).Low);
    Written.Number = Mem.terms().symbol(Bounds, Certainty::Unseen, addressedName(Out));
    if (Ty->IsEnum && Described.Yields.Kind == api::Expression::Field)
      In.AskedMode = Written.Number;
    if (Least && !Least.constant())
      In.On = In.On.assuming(isAtMost(Least, Written.Number)).value_or(In.On);
  }
  if (!Written.Number)
    Written = Mem.unknown(Ty, Certainty::Unseen, addressedName(Out));
  if (Described.IsOneBasedIndex)
    Written.Past = Mem.keep(Mark{Mark::OneBasedIndex, Where});
  Mem.store(In, To, Written, *Ty, Where);
}

void DescribedCall::applyOperand(State &In, Evaluator &Evaluate, const api::Operand &Described) {
  Term Address = Evaluate.term(Described.Pointer);
  if (!Address || !Address->HasAddress || Evaluate.holds(Described.When) == false)
    return;
  Pointer At = Mem.locate(In, Address);
  if (!At.Target)
    return Described.Writes || Callee.Library ? Mem.escape(In, Address) : void();
  if (At.Target->Where != api::Space::Host && At.Target->Kind != Object::Foreign) {
    Facts &Known = Mem.edit(In, *At.Target);
    Known.Uploaded = {};
    Known.WasRead |= Described.Reads && !Described.IsInfo;
    Known.IsVolatile |= !Described.Reads && !Described.Writes;
    if (Described.IsInfo && !Known.InfoFrom && At.Target->Kind == Object::Resource)
      Known.InfoFrom = Where;
  }
  if (!Described.Writes || Described.PointerCount)
    return;
  if (Described.Yields || Described.AtLeast || Described.IsOneBasedIndex)
    return writeScalar(In, Evaluate, Described, At);
  bool IsWrittenByAction = any_of(Entry->Actions, [&](const api::Action &Each) {
    return (Each.What == Verb::Copy || Each.What == Verb::Fill) &&
           Evaluate.holds(Each.When) == true &&
           locate(In, Evaluate(Each.Arguments[0])).Target == At.Target;
  });
  if (IsWrittenByAction)
    return;
  Extent Spans = Evaluate.extent(Described);
  writeUnknown(In, At, bytesOf(Spans, In.On),
               Spans.Shape == api::Operand::Unsized ? Arguments[Described.Position].Declared
                                                    : nullptr);
}

Value DescribedCall::create(State &In, Evaluator &Evaluate, const api::Lifetime &Life) {
  const api::Resource &Kind = *Life.Resources.front();
  const Argument *Out = Life.Position == api::ResultPosition ? nullptr : &Arguments[Life.Position];
  Pointer To = Out ? locate(In, Out->Given) : Pointer();
  if (Out && Out->Given.Number.is(0))
    return Out->Given;

  Object Made{.Bytes = Evaluate(Life.Bytes),
              .Ty = Kind.IsMemory ? allocatedAs(In, Life) : nullptr,
              .Family = &Kind,
              .Origin = Where,
              .Status = Status};
  if (Made.Bytes.Past)
    Made.Bytes = {};
  if (Out)
    Made.Name = To.Target && To.Target->Kind <= Object::Global && To.Target->Ty->isScalar()
                    ? To.Target->Name
                    : addressedName(*Out);
  if (Out && Out->Written && To.Target && isCollected(*To.Target))
    Made.Name = Out->Written->Text;
  const Object &Added = Mem.create(In, std::move(Made));
  if (Kind.MustRelease)
    Run.Owned.push_back(&Added);
  In.HasReacted |= In.hasFailed();
  if (!Out) {
    Mem.drop(In, Added.Base, Where);
    return {Added.Base};
  }
  static const ir::Type Address{
      .Kind = ir::Type::Pointer, .Size = sizeof(void *), .Name = "void *"};
  const ir::Type *Declared = Out->Declared ? Out->Declared->pointee() : nullptr;
  Mem.store(In, To, {Added.Base},
            Declared && Declared->isScalar() && !Kind.IsMemory ? *Declared : Address, Where);
  return {Added.Base};
}

void DescribedCall::release(State &In, Term Address) {
  Pointer At = Mem.locate(In, Address);
  if (!At.Target || !At.Offset.is(0) ||
      (At.Target->Kind != Object::Resource && At.Target->Kind != Object::Foreign))
    return Mem.escape(In, Address);
  In.HasReacted |= In.hasFailed();
  erase_if(In.Queue, [&](const Work &Each) { return Each.Target == At.Target; });
  Facts &Known = Mem.edit(In, *At.Target);
  Contents Held = std::exchange(Known.Holds, Contents(Mem.unknownBytes(Certainty::Forgotten)));
  Known.Live = Mem.constant(0);
  Known.Dead = Mem.constant(1);
  Known.Released = At.Target->SomeRelease = Where;
  Known.ReleaseStatus = Status;
  bool HadEscaped = Known.HasEscaped || At.Target->Kind == Object::Foreign;
  Held.forEachHeld([&](Term Each) {
    if (HadEscaped)
      Mem.escape(In, Each);
    else
      Mem.drop(In, Each, Where);
  });
}

} // namespace cudalint::analysis
