// Inspects the shapes, the sizes and the sides of the memory that a call is given.

#include "confirm/inspect/Inspect.h"

using namespace llvm;
using cudalint::api::Operand;

namespace cudalint::confirm {
namespace {

Observation inspectExtent(const LiveCall &Live, const LiveOperand &Op) {
  if (!Op.Span)
    return hidden("the log does not give the extent of {0}", Op.Name);
  const Memory *Region = Op.Region;
  if (Region && Region->isFromCuda()) {
    // The driver may count a whole pool, or all of a module's variables, as one allocation.
    const Resource *Allocation = Live.Resources.memoryAround(Op.Address);
    bool IsSized = Allocation && !Allocation->Releaser && Allocation->Bytes;
    uint64_t Capacity = IsSized ? std::min(Region->remainingBytes(),
                                           Allocation->Value + Allocation->Bytes - Op.Address)
                                : Region->remainingBytes();
    if (*Op.Span > Capacity)
      return faulty("{0} needs {1} bytes, has {2}", Op.Name, *Op.Span, Capacity);
    if (!IsSized)
      return hidden(
          "{0} needs {1} bytes and has at most {2}, but the probe did not see it allocated",
          Op.Name, *Op.Span, Capacity);
    return right("{0} needs {1} bytes and has {2}", Op.Name, *Op.Span, Capacity);
  }
  if (const std::optional<Crash> &CrashInfo = Live.Event.CrashInfo)
    if (uint64_t CrashOffset = CrashInfo->Address - Op.Address;
        CrashOffset && CrashOffset < *Op.Span)
      return faulty("{0} needs {1} bytes, has at most {2}", Op.Name, *Op.Span, CrashOffset);
  return hidden("{0} needs {1} bytes, but the driver does not know the size of {2}", Op.Name,
                *Op.Span, Region ? Region->title() : "that memory");
}

Observation inspectLeading(const LiveCall &Live, const LiveOperand &Op) {
  Number Rows = Live.evaluate(Op.Rule.Rows), Leading = Live.evaluate(Op.Rule.Leading);
  std::string Name = Live.nameOf(Op.Rule.Leading, "the leading dimension");
  if (!Rows || !Leading)
    return hidden("the log does not give the shape of {0}", Op.Name);
  if (*Leading < *Rows)
    return faulty("{0} is {1}, but {2} needs at least {3}", Name, *Leading, Op.Name, *Rows);
  if (Op.Rule.PointerCount && *Leading > *Rows)
    return hidden("the matrices of {0} are listed in device memory", Op.Name);
  return right("{0} is {1} where {2} is the least", Name, *Leading, *Rows);
}

/// Whether the span is 1/2, 1/4, 1/8 or 1/16 of the allocation, or short of it by a multiple of
/// 2^32. That is how a byte count looks if it lacks a `sizeof`, or has overflowed 32 bits.
bool looksLikeMiscountedBytes(const LiveOperand &Op) {
  uint64_t Capacity = Op.Region->remainingBytes(), Span = *Op.Span;
  return Span < Capacity &&
         ((Capacity - Span) % (uint64_t{1} << 32) == 0 ||
          (Span && Capacity % Span == 0 && is_contained({2U, 4U, 8U, 16U}, Capacity / Span)));
}

Observation inspectSide(const LiveCall &Live, const LiveOperand &Op, StringRef HostReason,
                        StringRef DeviceReason) {
  Number Side = Live.evaluate(Op.Rule.Side);
  if (!Side)
    return hidden("the log does not tell on which side {0} belongs", Op.Name);
  if (!Op.Region || Op.Region->Space == Memory::Unmapped)
    return hidden("{0} is {1}, which is in no allocation", Op.Name, hex(Op.Address));
  Memory::Spaces Space = Op.Region->Space;
  // A kernel can access pinned memory, but for a copy's direction it counts as host memory.
  bool IsOnHost =
      Space == Memory::Pageable || (Space == Memory::Pinned && Op.Rule.Role == Operand::CopyEnd);
  bool IsOnWrongSide =
      Side == api::HostSide ? Space == Memory::Device : Side == api::DeviceSide && IsOnHost;
  if (IsOnWrongSide)
    return faulty("{0} is {1}, but {2}", Op.Name, Op.Region->title(),
                  Side == api::HostSide ? HostReason : DeviceReason);
  return right("{0} is {1}", Op.Name, Op.Region->title());
}

Observation inspectKernelPointers(const Call &Event) {
  for (auto [Index, Parameter] : enumerate(Event.Parameters))
    for (uint64_t Word : Parameter.words())
      if (const Memory *Region = Event.memoryAt(Word); Region && Region->Space == Memory::Pageable)
        return faulty("the kernel's parameter {0} holds {1}, which is pageable host memory",
                      Index + 1, hex(Word));
  if (!Event.showsAllArguments())
    return hidden("the log does not give all of the kernel's arguments");
  return plausible("none of the kernel's {0} parameters points to pageable memory",
                   Event.Parameters.size());
}

Observation inspectRequirements(const CallContext &Ctx) {
  const LiveCall &Live = Ctx.Call;
  auto IsNamed = [&](const api::Requirement &Rule) { return Rule.Position == Ctx.Position; };
  bool ByName = any_of(Live.Entry.Requirements, IsNamed);
  Observation Result;
  for (const api::Requirement &Rule : Live.Entry.Requirements) {
    if (ByName && !IsNamed(Rule))
      continue;
    Number Holds = Live.evaluate(Rule.Condition), Value = Live.argument(Rule.Position);
    std::string Name = Live.nameOf(Rule.Position);
    if (!Holds || !Value) {
      Result |= hidden("the log does not tell whether {0} is allowed", Name);
      continue;
    }
    std::string ValueText = *Value > UINT32_MAX ? hex(*Value) : std::to_string(*Value);
    Result |= *Holds ? right("{0} is {1}", Name, ValueText)
                     : faulty("{0} is {1}, but {2}", Name, ValueText, Rule.Message);
  }
  return Result;
}

/// An empty observation means that nothing was inspected, which does not prove the call right.
Observation orHidden(Observation Result, StringRef Missing) {
  return Result.Text.empty() ? hidden("the call has no {0} that the probe can see", Missing)
                             : Result;
}

} // namespace

Observation inspectLeadingDimension(const CallContext &Ctx) {
  Observation Result;
  for (const LiveOperand &Op : Ctx.Call.operands(Ctx.Position)) {
    if (Op.Rule.Shape == Operand::Matrix)
      Result |= inspectLeading(Ctx.Call, Op);
    else if (Op.Rule.Shape == Operand::Vector && Op.Span && !Op.HasGaps)
      Result |= right("{0} is packed", Op.Name);
    bool IsStrided = Op.Rule.Shape >= Operand::Vector || Op.Rule.BatchCount;
    if (Op.HasGaps || (IsStrided && !Op.Span))
      Result |= inspectExtent(Ctx.Call, Op);
  }
  return orHidden(Result, "leading dimension or stride");
}

Observation inspectBufferSize(const CallContext &Ctx) {
  Observation Result;
  for (const api::Lifetime &Life : Ctx.Call.Entry.Lifetimes)
    if (Number Bytes = Ctx.Call.evaluate(Life.Bytes))
      Result |= *Bytes < 0 ? faulty("it asks for {0} bytes", static_cast<uint64_t>(*Bytes))
                           : hidden("it allocates {0} bytes, and only their use shows whether "
                                    "that is enough",
                                    *Bytes);
  for (const LiveOperand &Op : Ctx.Call.operands(Ctx.Position)) {
    if (Op.Rule.Shape == Operand::Unsized || Op.Rule.Role == Operand::Scalar)
      continue;
    Observation Extent = inspectExtent(Ctx.Call, Op);
    if (Extent.State == Observation::Right && Op.Rule.InBytes && looksLikeMiscountedBytes(Op))
      Extent = hidden("it covers {0} of the {1} bytes of {2}, and the probe cannot tell how many "
                      "were meant",
                      *Op.Span, Op.Region->remainingBytes(), Op.Name);
    Result |= Extent;
    if (Op.Rule.PointerCount)
      Result |= hidden("the matrices of {0} are listed in device memory", Op.Name);
  }
  return orHidden(Result, "extent");
}

Observation inspectElementType(const CallContext &Ctx) {
  if (Observation Size = inspectBufferSize(Ctx); Size.State == Observation::Faulty)
    return Size;
  Observation Result = hidden("memory does not carry the type of its elements");
  // A descriptor takes its type on to the calls that use it.
  for (const api::Lifetime &Life : Ctx.Call.Entry.Lifetimes)
    if (Life.Kind == api::Lifetime::Creates && !Life.Resources.front()->IsMemory)
      Result.TaintedValue = Ctx.Call.argument(Life.Position).value_or(0);
  return Result;
}

Observation inspectArgumentValue(const CallContext &Ctx) {
  Observation Result = inspectRequirements(Ctx);
  for (auto [Position, Parameter] : enumerate(Ctx.Call.Entry.Params))
    if (Number Value = Ctx.Call.argument(Position); Value && Parameter.IsFillPattern)
      Result |= hidden("'{0}' arrives as the integer {1}, and the probe cannot see what it was "
                       "converted from",
                       Parameter.Name, *Value);
  return orHidden(Result, "restricted value");
}

Observation inspectPointerMode(const CallContext &Ctx) {
  Observation Result;
  for (const LiveOperand &Op : Ctx.Call.operands(Ctx.Position))
    if (Op.Rule.Role == Operand::Scalar)
      Result |= inspectSide(Ctx.Call, Op, "the pointer mode is HOST", "the pointer mode is DEVICE");
  return orHidden(Result, "scalar");
}

Observation inspectMemorySpace(const CallContext &Ctx) {
  constexpr int64_t InvalidSymbol = 13;
  const Call &Event = Ctx.Call.Event;
  if (Ctx.Call.action(api::Verb::Launch))
    return inspectKernelPointers(Event);
  Observation Result;
  for (const LiveOperand &Op : Ctx.Call.operands(Ctx.Position)) {
    if (Op.Rule.Role == Operand::Symbol)
      Result |= Event.Result.Value == InvalidSymbol
                    ? faulty("{0} is {1}, which is no device variable", Op.Name, hex(Op.Address))
                : Event.hasSucceeded()
                    ? right("{0} was accepted", Op.Name)
                    : hidden("only success shows that {0} is a device variable", Op.Name);
    else if (Op.Rule.Role != Operand::Scalar)
      Result |= inspectSide(Ctx.Call, Op, "the host uses it", "the GPU uses it");
    if (Op.Rule.PointerCount)
      Result |= hidden("the pointers in {0} are in device memory", Op.Name);
  }
  return orHidden(Result, "memory");
}

Observation inspectCopyDirection(const CallContext &Ctx) {
  Observation Result;
  for (const LiveOperand &Op : Ctx.Call.operands(std::nullopt))
    if (Op.Rule.Role == Operand::CopyEnd)
      Result |= inspectSide(Ctx.Call, Op, "the copy takes it for the host's",
                            "the copy takes it for the device's");
  if (Observation Kind = inspectRequirements(Ctx); Kind.State == Observation::Faulty)
    Result |= Kind;
  return orHidden(Result, "source or destination");
}

} // namespace cudalint::confirm
