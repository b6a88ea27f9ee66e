// Inspects the shapes, the sizes and the sides of the memory that a call is given.

#include "confirm/inspect/Inspect.h"

using namespace llvm;
using cudalint::api::Operand;

namespace cudalint::confirm {
namespace {

Observation inspectExtent(const LiveCall &Live, const LiveOperand &Given) {
  if (!Given.Span)
    return hidden("the log does not give the extent of {0}", Given.Name);
  const Memory *Place = Given.Place;
  if (Place && Place->isFromCuda()) {
    // The driver may count a whole pool, or all of a module's variables, as one allocation.
    const Resource *Known = Live.Held.memoryAround(Given.Address);
    bool IsSized = Known && !Known->Releaser && Known->Bytes;
    uint64_t Room = IsSized ? std::min(Place->room(), Known->Value + Known->Bytes - Given.Address)
                            : Place->room();
    if (*Given.Span > Room)
      return faulty("{0} needs {1} bytes, has {2}", Given.Name, *Given.Span, Room);
    if (!IsSized)
      return hidden(
          "{0} needs {1} bytes and has at most {2}, but the probe did not see it allocated",
          Given.Name, *Given.Span, Room);
    return right("{0} needs {1} bytes and has {2}", Given.Name, *Given.Span, Room);
  }
  if (const std::optional<Crash> &Crashed = Live.Made.Crashed)
    if (uint64_t Reached = Crashed->Address - Given.Address; Reached && Reached < *Given.Span)
      return faulty("{0} needs {1} bytes, has at most {2}", Given.Name, *Given.Span, Reached);
  return hidden("{0} needs {1} bytes, but the driver does not know the size of {2}", Given.Name,
                *Given.Span, Place ? Place->title() : "that memory");
}

Observation inspectLeading(const LiveCall &Live, const LiveOperand &Given) {
  Number Rows = Live.evaluate(Given.Rule.Rows), Leading = Live.evaluate(Given.Rule.Leading);
  std::string Name = Live.nameOf(Given.Rule.Leading, "the leading dimension");
  if (!Rows || !Leading)
    return hidden("the log does not give the shape of {0}", Given.Name);
  if (*Leading < *Rows)
    return faulty("{0} is {1}, but {2} needs at least {3}", Name, *Leading, Given.Name, *Rows);
  if (Given.Rule.PointerCount && *Leading > *Rows)
    return hidden("the matrices of {0} are listed in device memory", Given.Name);
  return right("{0} is {1} where {2} is the least", Name, *Leading, *Rows);
}

/// As the bytes of a copy do when they count elements, or have overflowed.
bool coversOneWidth(const LiveOperand &Given) {
  uint64_t Room = Given.Place->room(), Span = *Given.Span;
  return Span < Room &&
         ((Room - Span) % (uint64_t{1} << 32) == 0 ||
          (Span && Room % Span == 0 && is_contained({2U, 4U, 8U, 16U}, Room / Span)));
}

Observation inspectSide(const LiveCall &Live, const LiveOperand &Given, StringRef HostReason,
                        StringRef DeviceReason) {
  Number Side = Live.evaluate(Given.Rule.Side);
  if (!Side)
    return hidden("the log does not tell on which side {0} belongs", Given.Name);
  if (!Given.Place || Given.Place->Space == Memory::Unmapped)
    return hidden("{0} is {1}, which is in no allocation", Given.Name, hex(Given.Address));
  Memory::Spaces Space = Given.Place->Space;
  // A kernel reaches pinned memory, but a copy's kind still calls it the host's.
  bool IsOnHost =
      Space == Memory::Pageable || (Space == Memory::Pinned && Given.Rule.Role == Operand::CopyEnd);
  if (Side == api::HostSide ? Space == Memory::Device : Side == api::DeviceSide && IsOnHost)
    return faulty("{0} is {1}, but {2}", Given.Name, Given.Place->title(),
                  Side == api::HostSide ? HostReason : DeviceReason);
  return right("{0} is {1}", Given.Name, Given.Place->title());
}

Observation inspectKernelPointers(const Call &Made) {
  for (auto [Index, Parameter] : enumerate(Made.Parameters))
    for (uint64_t Word : Parameter.words())
      if (const Memory *Place = Made.memoryAt(Word); Place && Place->Space == Memory::Pageable)
        return faulty("the kernel's parameter {0} holds {1}, which is pageable host memory",
                      Index + 1, hex(Word));
  if (!Made.showsAllArguments())
    return hidden("the log does not give all of the kernel's arguments");
  return plausible("none of the kernel's {0} parameters points to pageable memory",
                   Made.Parameters.size());
}

Observation inspectRequirements(const Visit &Seen) {
  const LiveCall &Live = Seen.Call;
  auto IsNamed = [&](const api::Requirement &Rule) { return Rule.Position == Seen.Position; };
  bool ByName = any_of(Live.Rules.Requirements, IsNamed);
  Observation Result;
  for (const api::Requirement &Rule : Live.Rules.Requirements) {
    if (ByName && !IsNamed(Rule))
      continue;
    Number Holds = Live.evaluate(Rule.Condition), Value = Live.argument(Rule.Position);
    std::string Name = Live.nameOf(Rule.Position);
    if (!Holds || !Value) {
      Result |= hidden("the log does not tell whether {0} is allowed", Name);
      continue;
    }
    std::string Shown = *Value > UINT32_MAX ? hex(*Value) : std::to_string(*Value);
    Result |= *Holds ? right("{0} is {1}", Name, Shown)
                     : faulty("{0} is {1}, but {2}", Name, Shown, Rule.Message);
  }
  return Result;
}

/// Nothing to look at is no proof that the call is right.
Observation orHidden(Observation Result, StringRef Missing) {
  return Result.Text.empty() ? hidden("the call has no {0} that the probe can see", Missing)
                             : Result;
}

} // namespace

Observation inspectLeadingDimension(const Visit &Seen) {
  Observation Result;
  for (const LiveOperand &Given : Seen.Call.operands(Seen.Position)) {
    if (Given.Rule.Shape == Operand::Matrix)
      Result |= inspectLeading(Seen.Call, Given);
    else if (Given.Rule.Shape == Operand::Vector && Given.Span && !Given.HasGaps)
      Result |= right("{0} is packed", Given.Name);
    bool IsStrided = Given.Rule.Shape >= Operand::Vector || Given.Rule.BatchCount;
    if (Given.HasGaps || (IsStrided && !Given.Span))
      Result |= inspectExtent(Seen.Call, Given);
  }
  return orHidden(Result, "leading dimension or stride");
}

Observation inspectBufferSize(const Visit &Seen) {
  Observation Result;
  for (const api::Lifetime &Life : Seen.Call.Rules.Lifetimes)
    if (Number Bytes = Seen.Call.evaluate(Life.Bytes))
      Result |= *Bytes < 0 ? faulty("it asks for {0} bytes", static_cast<uint64_t>(*Bytes))
                           : hidden("it allocates {0} bytes, and only their use shows whether "
                                    "that is enough",
                                    *Bytes);
  for (const LiveOperand &Given : Seen.Call.operands(Seen.Position)) {
    if (Given.Rule.Shape == Operand::Unsized || Given.Rule.Role == Operand::Scalar)
      continue;
    Observation Extent = inspectExtent(Seen.Call, Given);
    if (Extent.State == Observation::Right && Given.Rule.InBytes && coversOneWidth(Given))
      Extent = hidden("it covers {0} of the {1} bytes of {2}, and the probe cannot tell how many "
                      "were meant",
                      *Given.Span, Given.Place->room(), Given.Name);
    Result |= Extent;
    if (Given.Rule.PointerCount)
      Result |= hidden("the matrices of {0} are listed in device memory", Given.Name);
  }
  return orHidden(Result, "extent");
}

Observation inspectElementType(const Visit &Seen) {
  if (Observation Size = inspectBufferSize(Seen); Size.State == Observation::Faulty)
    return Size;
  Observation Result = hidden("memory does not carry the type of its elements");
  // A descriptor takes its type on to the calls that use it.
  for (const api::Lifetime &Life : Seen.Call.Rules.Lifetimes)
    if (Life.Kind == api::Lifetime::Creates && !Life.Resources.front()->IsMemory)
      Result.Culprit = Seen.Call.argument(Life.Position).value_or(0);
  return Result;
}

Observation inspectArgumentValue(const Visit &Seen) {
  Observation Result = inspectRequirements(Seen);
  for (auto [Position, Parameter] : enumerate(Seen.Call.Rules.Params))
    if (Number Value = Seen.Call.argument(Position); Value && Parameter.IsFillPattern)
      Result |= hidden("'{0}' arrives as the integer {1}, and the probe cannot see what it was "
                       "converted from",
                       Parameter.Name, *Value);
  return orHidden(Result, "restricted value");
}

Observation inspectPointerMode(const Visit &Seen) {
  Observation Result;
  for (const LiveOperand &Given : Seen.Call.operands(Seen.Position))
    if (Given.Rule.Role == Operand::Scalar)
      Result |=
          inspectSide(Seen.Call, Given, "the pointer mode is HOST", "the pointer mode is DEVICE");
  return orHidden(Result, "scalar");
}

Observation inspectMemorySpace(const Visit &Seen) {
  constexpr int64_t InvalidSymbol = 13;
  const Call &Made = Seen.Call.Made;
  if (Seen.Call.action(api::Verb::Launch))
    return inspectKernelPointers(Made);
  Observation Result;
  for (const LiveOperand &Given : Seen.Call.operands(Seen.Position)) {
    if (Given.Rule.Role == Operand::Symbol)
      Result |=
          Made.Result.Value == InvalidSymbol
              ? faulty("{0} is {1}, which is no device variable", Given.Name, hex(Given.Address))
          : Made.hasSucceeded()
              ? right("{0} was accepted", Given.Name)
              : hidden("only success shows that {0} is a device variable", Given.Name);
    else if (Given.Rule.Role != Operand::Scalar)
      Result |= inspectSide(Seen.Call, Given, "the host uses it", "the GPU uses it");
    if (Given.Rule.PointerCount)
      Result |= hidden("the pointers in {0} are in device memory", Given.Name);
  }
  return orHidden(Result, "memory");
}

Observation inspectCopyDirection(const Visit &Seen) {
  Observation Result;
  for (const LiveOperand &Given : Seen.Call.operands(std::nullopt))
    if (Given.Rule.Role == Operand::CopyEnd)
      Result |= inspectSide(Seen.Call, Given, "the copy takes it for the host's",
                            "the copy takes it for the device's");
  if (Observation Kind = inspectRequirements(Seen); Kind.State == Observation::Faulty)
    Result |= Kind;
  return orHidden(Result, "source or destination");
}

} // namespace cudalint::confirm
