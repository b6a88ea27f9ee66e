// Makes objects and unknown values, and says how an object begins.
#include "analysis/state/Memory.h"

#include "llvm/ADT/bit.h"

#include <cmath>

using namespace llvm;

namespace cudalint::analysis {

/// A longer table of first values is data, not structure.
constexpr size_t MaxFirstValues = 256;

Object &Memory::add(Object Made, bool MayBeNull, Certainty Known) {
  Object &Added = Objects.emplace_back(std::move(Made));
  Added.Id = freshId();
  Added.Base = Pool.address(&Added, MayBeNull, Known);
  return Added;
}

const Object &Memory::local(const Routine &In, uint32_t Index) {
  const ir::Local &Code = In.Code.Locals[Index];
  const Object *&Known = Named[&Code];
  if (!Known)
    Known = &add({.Kind = Object::Local,
                  .Where = api::Space::Host,
                  .Bytes = {Code.Ty->Size ? constant(Code.Ty->Size) : Term()},
                  .Ty = Code.Ty,
                  .Name = Code.Name,
                  .Declared = Code.Where,
                  .Code = &In});
  return *Known;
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
  if (const Object *Known = Named.lookup(Declared.Code))
    return *Known;
  bool IsLinked =
      Declared.Code->Linkage != ir::Function::Internal && !Declared.Code->Symbol.empty();
  const Object *&Known = IsLinked ? Symbols[Declared.Code->Symbol] : Named[Declared.Code];
  if (!Known) {
    Variable Defined =
        Program.definition(Declared, Main ? *Main : *Declared.Home).value_or(Declared);
    const ir::Global &Code = *Defined.Code;
    Known = &add({.Kind = Object::Global,
                  .Where = Code.IsDefined ? spaceOf(Code) : api::Space::Unknown,
                  .Bytes = {Code.Ty->Size ? constant(Code.Ty->Size) : Term()},
                  .Ty = Code.Ty,
                  .Name = Code.Name,
                  .Declared = Code.Where,
                  .Static = Defined});
  }
  const Object *Found = Known;
  Named[Declared.Code] = Found;
  return *Found;
}

const Object &Memory::string(StringRef Text, ir::Location Where) {
  auto [Known, IsNew] = Strings.try_emplace(Text);
  if (IsNew)
    Known->second = &add({.Kind = Object::String,
                          .Where = api::Space::Host,
                          .Declared = Where,
                          .Text = Known->first()});
  return *Known->second;
}

const Object &Memory::function(const Routine &Code) {
  const Routine &Meant = Code.Definition ? *Code.Definition : Code;
  const Object *&Known = Named[&Meant];
  if (!Known)
    Known = &add({.Kind = Object::Function,
                  .Name = Meant.Code.Name,
                  .Declared = Meant.Code.Where,
                  .Code = &Meant});
  return *Known;
}

const Object &Memory::create(State &In, Object Made) {
  Made.Kind = Object::Resource;
  Made.Where = Made.Family->Where;
  Made.Context = In.ContextId;
  const Object &Added = add(std::move(Made));
  edit(In, Added).Live = constant(1);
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

Value Memory::unknown(const ir::Type *Ty, Certainty Known, StringRef Name) {
  if (Ty && Ty->Kind == ir::Type::Pointer)
    return {add({.Ty = Ty->Element, .Name = Name}, !Ty->IsReference, Known).Base};
  return {Pool.symbol(Ty ? boundsOf(*Ty) : Interval(), Known, Name)};
}

Value Memory::someMemory(const api::Resource &Family, Site Origin, Certainty Known,
                         StringRef Name) {
  Object Made{.Where = Family.Where,
              .Name = Name,
              .Family = &Family,
              .Origin = Origin,
              .Context = ir::None};
  return {add(std::move(Made), /*MayBeNull=*/true, Known).Base};
}

Value Memory::unknownIn(const Object *Holder, const ir::Type &Ty, Certainty Known, StringRef Name) {
  if (Holder && Holder->Kind == Object::Global && Ty.Kind == ir::Type::Pointer)
    if (auto [Kind, In, Call] = Program.soleAllocation(Holder->Static); Kind)
      return someMemory(*Kind, {Call, keep(Activation{In})}, Known, Name);
  return unknown(&Ty, Known, Name);
}

Term Memory::uninterpreted(unsigned Key, Term A, Term B, Interval Bounds, Certainty Known) {
  Term &Made = Uninterpreted[{Key, A->Id, B ? B->Id : 0}];
  if (!Made)
    Made = Pool.symbol(Bounds, Known);
  return Made;
}

void Memory::addFirstValue(Facts &To, Variable Defined) {
  To.Holds.put({.Kind = Cell::Zero});
  for (const ir::Global::Datum &Datum : Defined.Code->Data) {
    auto Offset = static_cast<int64_t>(Datum.Offset);
    const ir::Type *Ty = Datum.Value.Ty;
    To.Holds.put({.Begin = Offset,
                  .End = Offset + static_cast<int64_t>(Ty->isScalar() ? Ty->Size : sizeof(void *)),
                  .Kind = Cell::Scalar,
                  .Held = constant(Datum.Value, *Defined.Home),
                  .Ty = Ty});
  }
}

Facts Memory::firstFacts(const Object &Of, bool HasFirstValue) {
  Cell All = unknownBytes(std::max(Of.Base->Known, Certainty::Unseen));
  if (Of.Kind == Object::String)
    All = {.Kind = Cell::Text, .Held = {Of.Base}};
  else if (Of.Kind == Object::Local || (Of.Kind == Object::Resource && Of.Family->IsMemory))
    All = {.Kind = Of.Family && Of.Family->IsZeroed ? Cell::Zero : Cell::Uninitialized};
  if (Of.Kind == Object::Local && Of.Bytes.Number)
    All = All.clipped(0, static_cast<int64_t>(Of.Ty->Size));
  Facts First{.Of = &Of,
              .Holds = Contents(All),
              .Live = constant(Of.Kind != Object::Resource),
              .Dead = constant(0)};
  if (Of.Kind != Object::Global)
    return First;

  const ir::Global &Code = *Of.Static.Code;
  First.IsVolatile = Of.Where != api::Space::Host && Code.IsDefined && !Code.IsConstant;
  bool IsConstructedHere =
      Code.Constructor == ir::None || (Of.Static.Home == Main && !Code.IsConstant);
  if (HasFirstValue && Code.IsDefined && Code.HasData && IsConstructedHere &&
      Code.Data.size() <= MaxFirstValues)
    addFirstValue(First, Of.Static);
  return First;
}

const Facts &Memory::facts(const State &In, const Object &Of) {
  if (const Facts *Changed = In.Objects.find(Of.Id))
    return *Changed;
  uint32_t Epoch = Of.Kind == Object::Global && !Of.Static.Code->IsConstant ? In.Epoch : 0;
  std::unique_ptr<Facts> &First = Defaults[{Of.Id, Epoch}];
  if (!First)
    First = std::make_unique<Facts>(firstFacts(Of, Epoch == 0));
  return *First;
}

Facts &Memory::edit(State &In, const Object &Of) {
  // Made first, as looking at the map while it is being edited is not safe.
  const Facts &Before = facts(In, Of);
  if ((Of.Kind == Object::Global || Of.Kind == Object::Foreign || Before.HasEscaped) &&
      !In.Shared.find(Of.Id))
    In.Shared[Of.Id] = &Of;
  if (Before.HasEscaped && Of.Kind != Object::Foreign && !In.Aliased.find(Of.Id))
    In.Aliased[Of.Id] = &Of;
  return In.Objects.edit(Of.Id, [&] { return Before; });
}

} // namespace cudalint::analysis
