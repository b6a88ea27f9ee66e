// Makes objects and unknown values, and gives each object its initial facts.
#include "analysis/Limits.h"
#include "analysis/program/Layout.h"
#include "analysis/state/Memory.h"
#include "analysis/stores/StoredValues.h"

#include "llvm/ADT/bit.h"

#include <cmath>

using namespace llvm;

namespace cudalint::analysis {

Object &Memory::add(Object Prototype, bool MayBeNull, Certainty Level) {
  Object &Added = Objects.emplace_back(std::move(Prototype));
  Added.Id = freshId();
  Added.Base = Pool.address(&Added, MayBeNull, Level);
  return Added;
}

const Object &Memory::local(const Routine &Function, uint32_t Index) {
  const ir::Local &Code = Function.Code.Locals[Index];
  const Object *&Cached = Named[&Code];
  if (!Cached)
    Cached = &add({.Kind = Object::Local,
                   .MemorySpace = api::Space::Host,
                   .Bytes = {Code.Ty->Size ? constant(Code.Ty->Size) : Term()},
                   .Ty = Code.Ty,
                   .Name = Code.Name,
                   .Declared = Code.Where,
                   .Code = &Function});
  return *Cached;
}

static api::Space spaceOf(const ir::Global &Code) {
  switch (Code.Space) {
  case ir::Global::Host:
    return api::Space::Host;
  case ir::Global::Managed:
    return api::Space::Managed;
  case ir::Global::Device:
  case ir::Global::Constant:
    return api::Space::Device;
  default:
    return api::Space::Unknown;
  }
}

const Object &Memory::global(Variable Declared) {
  if (const Object *Cached = Named.lookup(Declared.Code))
    return *Cached;
  bool IsLinked =
      Declared.Code->Linkage != ir::Function::Internal && !Declared.Code->Symbol.empty();
  const Object *&Cached = IsLinked ? Symbols[Declared.Code->Symbol] : Named[Declared.Code];
  if (!Cached) {
    Variable Defined =
        Program.definition(Declared, Main ? *Main : *Declared.Home).value_or(Declared);
    const ir::Global &Code = *Defined.Code;
    Cached = &add({.Kind = Object::Global,
                   .MemorySpace = Code.IsDefined ? spaceOf(Code) : api::Space::Unknown,
                   .Bytes = {Code.Ty->Size ? constant(Code.Ty->Size) : Term()},
                   .Ty = Code.Ty,
                   .Name = Code.Name,
                   .Declared = Code.Where,
                   .Static = Defined});
  }
  const Object *Result = Cached;
  Named[Declared.Code] = Result;
  return *Result;
}

const Object &Memory::string(StringRef Text, ir::Location Where) {
  auto [It, IsNew] = Strings.try_emplace(Text);
  if (IsNew)
    It->second = &add({.Kind = Object::String,
                       .MemorySpace = api::Space::Host,
                       .Declared = Where,
                       .Text = It->first()});
  return *It->second;
}

const Object &Memory::function(const Routine &Code) {
  const Routine &Target = Code.Definition ? *Code.Definition : Code;
  const Object *&Cached = Named[&Target];
  if (!Cached)
    Cached = &add({.Kind = Object::Function,
                   .Name = Target.Code.Name,
                   .Declared = Target.Code.Where,
                   .Code = &Target});
  return *Cached;
}

const Object &Memory::create(State &Current, Object Prototype) {
  Prototype.Kind = Object::Resource;
  Prototype.MemorySpace = Prototype.Family->MemorySpace;
  Prototype.Context = Current.ContextId;
  const Object &Added = add(std::move(Prototype));
  edit(Current, Added).Live = constant(1);
  return Added;
}

Value Memory::constant(const ir::Operand &Literal, const Unit &Home) {
  switch (Literal.Kind) {
  case ir::Operand::Integer: {
    bool IsUnsigned =
        Literal.Ty->Kind == ir::Type::Integer && !Literal.Ty->IsSigned && Literal.Value < 0;
    return {constant(Literal.Value + (IsUnsigned ? boundsOf(*Literal.Ty).High + 1 : 0)),
            Literal.SizeOf};
  }
  case ir::Operand::Float: {
    // A whole number is held as one, so that `beta == 0` is decided and `1e6` is a size.
    auto Number = bit_cast<double>(Literal.Value);
    if (std::abs(Number) < 1e15 && Number == std::floor(Number))
      return {constant(static_cast<int64_t>(Number))};
    return {uninterpreted(0, constant(Literal.Value), {},
                          Number > 0 ? Interval::atLeast(1) : Interval::atMost(-1))};
  }
  case ir::Operand::Global:
    return {global({&Home.Code.Globals[Literal.Index], &Home}).Base + Literal.Value};
  case ir::Operand::Function:
    return {function(Home.Routines[Literal.Index]).Base};
  case ir::Operand::String: {
    const ir::String &Code = Home.Code.Strings[Literal.Index];
    return {string(Code.Text, Code.Where.Begin).Base + Literal.Value};
  }
  default:
    return unknown(Literal.Ty, Certainty::Forgotten);
  }
}

Value Memory::unknown(const ir::Type *Ty, Certainty Level, StringRef Name) {
  if (Ty && Ty->Kind == ir::Type::Pointer)
    return {add({.Ty = Ty->Element, .Name = Name}, !Ty->IsReference, Level).Base};
  return {Pool.symbol(Ty ? boundsOf(*Ty) : Interval(), Level, Name)};
}

const Object &Memory::foreign(Object Prototype, Certainty Level) {
  Prototype.Context = ir::None;
  return add(std::move(Prototype), /*MayBeNull=*/true, Level);
}

Value Memory::someMemory(const api::Resource &Family, Site Origin, Certainty Level,
                         StringRef Name) {
  Object Prototype{
      .MemorySpace = Family.MemorySpace, .Name = Name, .Family = &Family, .Origin = Origin};
  return {foreign(std::move(Prototype), Level).Base};
}

void Memory::infer(const Object &Foreign, const StoredValue &Known, bool IsWhole, Term Bytes) {
  // The objects are this class's own, and what is added here holds on every path.
  auto &Target = const_cast<Object &>(Foreign);
  Target.Inferred = &Known;
  Target.MemorySpace = Known.MemorySpace;
  Target.Family = Known.Family;
  Target.Origin = Known.Origin;
  Target.Context = ir::None;
  Target.Bytes = {Bytes, IsWhole ? Known.SizeOf : nullptr};
  Target.MayBeInterior = Known.MayBeInterior || !IsWhole;
  Target.MayBePinned = Known.MayBePinned;
}

Value Memory::unknownIn(const Object *Holder, const ir::Type &Ty, Certainty Level, StringRef Name) {
  Value Loaded = unknown(&Ty, Level, Name);
  // An entry may load a global that no instruction does, as `cuLaunchKernel` does its arguments.
  if (Holder && Holder->Kind == Object::Global && Ty.Kind == ir::Type::Pointer && Name.empty())
    if (const StoredValue *Known = Program.stored().contentOf(*Holder->Static.Code);
        Known && !Known->IsRegistered && elementOf(Holder->Ty)->pointee())
      forEachTarget(Loaded.Number,
                    [&](const Object &Target) { infer(Target, *Known, /*IsWhole=*/true); });
  return Loaded;
}

Term Memory::uninterpreted(unsigned Key, Term A, Term B, Interval Bounds, Certainty Level) {
  Term &Cached = Uninterpreted[{Key, A->Id, B ? B->Id : 0}];
  if (!Cached)
    Cached = Pool.symbol(Bounds, Level);
  return Cached;
}

void Memory::addInitializer(Facts &To, Variable Defined) {
  To.Content.put({.Kind = Cell::Zero});
  for (const ir::Global::Datum &Datum : Defined.Code->Data) {
    auto Offset = static_cast<int64_t>(Datum.Offset);
    const ir::Type *Ty = Datum.Value.Ty;
    To.Content.put(
        {.Begin = Offset,
         .End = Offset + static_cast<int64_t>(Ty->isScalar() ? Ty->Size : sizeof(void *)),
         .Kind = Cell::Scalar,
         .Stored = constant(Datum.Value, *Defined.Home),
         .Ty = Ty});
  }
}

Facts Memory::initialFacts(const Object &Obj, bool UseInitializer) {
  Cell Everything = unknownBytes(std::max(Obj.Base->Confidence, Certainty::Unseen));
  if (Obj.Kind == Object::String)
    Everything = {.Kind = Cell::Text, .Stored = {Obj.Base}};
  else if (Obj.Kind == Object::Local || (Obj.Kind == Object::Resource && Obj.Family->IsMemory))
    Everything = {.Kind = Obj.Family && Obj.Family->IsZeroed ? Cell::Zero : Cell::Uninitialized};
  if (Obj.Kind == Object::Local && Obj.Bytes.Number)
    Everything = Everything.clipped(0, static_cast<int64_t>(Obj.Ty->Size));
  Facts Initial;
  Initial.Subject = &Obj;
  Initial.Content = Contents(Everything);
  Initial.Live = constant(Obj.Kind != Object::Resource);
  Initial.Dead = constant(0);
  if (Obj.Kind != Object::Global)
    return Initial;

  const ir::Global &Code = *Obj.Static.Code;
  Initial.IsVolatile = Obj.MemorySpace != api::Space::Host && Code.IsDefined && !Code.IsConstant;
  bool IsConstructedHere =
      Code.Constructor == ir::None || (Obj.Static.Home == Main && !Code.IsConstant);
  if (UseInitializer && Code.IsDefined && Code.HasData && IsConstructedHere &&
      Code.Data.size() <= limits::InitializerValues)
    addInitializer(Initial, Obj.Static);
  return Initial;
}

const Facts &Memory::facts(const State &Current, const Object &Obj) {
  if (const Facts *Changed = Current.Objects.find(Obj.Id))
    return *Changed;
  uint32_t Epoch = Obj.Kind == Object::Global && !Obj.Static.Code->IsConstant ? Current.Epoch : 0;
  std::unique_ptr<Facts> &Initial = Defaults[{Obj.Id, Epoch}];
  if (!Initial)
    Initial = std::make_unique<Facts>(initialFacts(Obj, Epoch == 0));
  return *Initial;
}

Facts &Memory::edit(State &Current, const Object &Obj) {
  // Look it up first: the map must not be read while it is being edited.
  const Facts &Before = facts(Current, Obj);
  if ((Obj.Kind == Object::Global || Obj.Kind == Object::Foreign || Before.HasEscaped) &&
      !Current.Shared.find(Obj.Id))
    Current.Shared[Obj.Id] = &Obj;
  if (Before.HasEscaped && Obj.Kind != Object::Foreign && !Current.Aliased.find(Obj.Id))
    Current.Aliased[Obj.Id] = &Obj;
  return Current.Objects.edit(Obj.Id, [&] { return Before; });
}

} // namespace cudalint::analysis
