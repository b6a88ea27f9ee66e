// Works the table's expressions out on the numbers of one call.

#include "confirm/log/LiveCall.h"

#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using cudalint::api::Expression;
using cudalint::api::Verb;

namespace cudalint::confirm {
namespace {

Number apply(Expression::Kinds Operator, int64_t Left, int64_t Right) {
  bool CanDivide = Right != 0 && (Right != -1 || Left != INT64_MIN);
  switch (Operator) {
  case Expression::Add:
    return checkedAdd(Left, Right);
  case Expression::Sub:
    return checkedSub(Left, Right);
  case Expression::Mul:
    return checkedMul(Left, Right);
  case Expression::Div:
    return CanDivide ? Number(Left / Right) : std::nullopt;
  case Expression::Rem:
    return CanDivide ? Number(Left % Right) : std::nullopt;
  case Expression::BitAnd:
    return Left & Right;
  case Expression::Min:
    return std::min(Left, Right);
  case Expression::Max:
    return std::max(Left, Right);
  case Expression::Equal:
    return Left == Right;
  case Expression::NotEqual:
    return Left != Right;
  case Expression::Less:
    return Left < Right;
  case Expression::LessEqual:
    return Left <= Right;
  case Expression::And:
    return Left && Right;
  case Expression::Or:
    return Left || Right;
  default:
    return std::nullopt;
  }
}

bool hasPartIn(const api::Operand &Rule, unsigned Position) {
  return any_of(std::array{&Rule.Rows, &Rule.Columns, &Rule.Leading, &Rule.BatchCount,
                           &Rule.BatchStride, &Rule.ElementSize, &Rule.ElementType},
                [&](const Expression *Term) { return mentions(*Term, Position); });
}

} // namespace

bool mentions(const Expression &Term, unsigned Position) {
  return (Term.Kind == Expression::Parameter && Term.Value == Position) ||
         any_of(Term.Operands, [&](const Expression &Part) { return mentions(Part, Position); });
}

Number LiveCall::argument(unsigned Position) const {
  if (Position >= Made.Arguments.size())
    return Position == api::ResultPosition ? Number() : 0;
  auto [Value, PointeeSize] = Made.Arguments[Position];
  for (const api::Lifetime &Life : Rules.Lifetimes)
    if (Value && Life.Kind == api::Lifetime::Creates && Life.Position == Position)
      return load(Made.Outputs, *Value, PointeeSize);
  return Value;
}

Number LiveCall::sizeOfType(Number Type) const {
  for (const api::DataType &Known : Table.dataTypes())
    if (Known.Value == Type && Known.Size)
      return Known.Size;
  return std::nullopt;
}

Number LiveCall::evaluate(const Expression &Term) const {
  if (Term.Kind == Expression::Constant)
    return Term.Value;
  if (Term.Kind == Expression::Parameter)
    return argument(Term.Value);
  return Term.Operands.empty() ? std::nullopt : combine(Term);
}

Number LiveCall::combine(const Expression &Term) const {
  Number First = evaluate(Term.Operands[0]);
  if (!First)
    return std::nullopt;
  switch (Term.Kind) {
  case Expression::Field:
    if (const Resource *Handle = Held.handle(*First))
      if (auto Found = Handle->Fields.find(Term.Value); Found != Handle->Fields.end())
        return Found->second;
    return std::nullopt;
  case Expression::Load:
  case Expression::LoadPointer: {
    uint64_t Size = Term.Kind == Expression::Load ? Term.Value : 8;
    std::optional<uint64_t> Written = load(Made.Outputs, *First, Size);
    return Written ? Written : load(Made.Inputs, *First, Size);
  }
  case Expression::SizeOfDataType:
    return sizeOfType(First);
  case Expression::OnDevice:
    if (const Memory *Place = Made.memoryAt(*First))
      return Place->Space == Memory::Device;
    return std::nullopt;
  case Expression::Abs:
    return *First < 0 ? checkedSub<int64_t>(0, *First) : First;
  case Expression::Select:
    return evaluate(Term.Operands[*First ? 1 : 2]);
  default:
    if (Term.Kind == (*First ? Expression::Or : Expression::And))
      return *First != 0;
    Number Second = evaluate(Term.Operands[1]);
    return Second ? apply(Term.Kind, *First, *Second) : std::nullopt;
  }
}

std::string LiveCall::nameOf(unsigned Position) const {
  return Position < Rules.Params.size() ? "'" + Rules.Params[Position].Name + "'" : "the result";
}

std::string LiveCall::nameOf(const Expression &Term, StringRef Fallback) const {
  return Term.Kind == Expression::Parameter ? nameOf(Term.Value) : Fallback.str();
}

Number LiveCall::elementSize(const api::Operand &Rule) const {
  if (Rule.InBytes)
    return 1;
  if (Rule.ElementSize)
    return evaluate(Rule.ElementSize);
  if (Rule.ElementType)
    return sizeOfType(evaluate(Rule.ElementType));
  if (Rule.Pointer.Kind == Expression::Parameter && Rule.Position < Made.Arguments.size())
    if (uint64_t Size = Made.Arguments[Rule.Position].PointeeSize)
      return Size;
  return std::nullopt;
}

void LiveCall::measure(LiveOperand &Operand) const {
  const api::Operand &Rule = Operand.Rule;
  if (Rule.PointerCount) {
    if (Number Count = evaluate(Rule.PointerCount); Count >= 0)
      Operand.Span = SaturatingMultiply<uint64_t>(*Count, sizeof(uint64_t));
    return;
  }
  Number Rows = evaluate(Rule.Rows), Size = elementSize(Rule);
  // A negative count of bytes is an enormous size_t. A negative dimension is refused.
  if (!Rows || !Size || *Size < 0 || (*Rows < 0 && !Rule.InBytes))
    return;
  uint64_t Elements = Rule.Shape == api::Operand::Vector ? 1 : *Rows;
  auto Repeat = [&](Number Count, Number Step) {
    if (!Count || !Step || *Count < 0)
      return false;
    uint64_t Distance = AbsoluteValue(*Step);
    Operand.HasGaps |= *Count > 1 && Distance > Elements;
    if (Elements)
      Elements = *Count ? SaturatingMultiplyAdd<uint64_t>(*Count - 1, Distance, Elements) : 0;
    return true;
  };
  if ((Rule.Shape == api::Operand::Vector && !Repeat(Rows, evaluate(Rule.Leading))) ||
      (Rule.Shape == api::Operand::Matrix &&
       !Repeat(evaluate(Rule.Columns), evaluate(Rule.Leading))) ||
      (Rule.BatchCount && !Repeat(evaluate(Rule.BatchCount), evaluate(Rule.BatchStride))))
    return;
  Operand.Span = SaturatingMultiply<uint64_t>(Elements, *Size);
}

std::vector<LiveOperand> LiveCall::operands(std::optional<unsigned> Position) const {
  auto IsNamed = [&](const api::Operand &Rule) { return Rule.Position == Position; };
  auto HasPart = [&](const api::Operand &Rule) { return Position && hasPartIn(Rule, *Position); };
  bool ByName = any_of(Rules.Operands, IsNamed), ByPart = any_of(Rules.Operands, HasPart);

  std::vector<LiveOperand> Found;
  for (const api::Operand &Rule : Rules.Operands) {
    Number Address = evaluate(Rule.Pointer);
    if ((ByName ? !IsNamed(Rule) : ByPart && !HasPart(Rule)) || !Address ||
        (Rule.When && evaluate(Rule.When) == 0) || (Rule.MayBeNull && Address == 0))
      continue;
    Found.push_back({Rule, nameOf(Rule.Pointer, "the memory of " + nameOf(Rule.Position)),
                     static_cast<uint64_t>(*Address), Made.memoryAt(*Address)});
    measure(Found.back());
  }
  return Found;
}

const api::Action *LiveCall::action(Verb What) const {
  for (const api::Action &Next : Rules.Actions)
    if (Next.What == What && (!Next.When || evaluate(Next.When) != 0))
      return &Next;
  return nullptr;
}

bool LiveCall::isGiven(uint64_t Value) const {
  return any_of(Made.Arguments,
                [&](const Call::Argument &Given) {
                  return Given.Value == static_cast<int64_t>(Value);
                }) ||
         any_of(Made.Parameters,
                [&](const KernelParameter &Given) { return is_contained(Given.words(), Value); });
}

bool LiveCall::queuesWork() const {
  return action(Verb::Queue) || action(Verb::Launch) || action(Verb::LaunchPacked) ||
         any_of(Rules.Operands, [&](const api::Operand &Rule) {
           return Rule.Writes && evaluate(Rule.Side) == api::DeviceSide;
         });
}

Number LiveCall::stream() const {
  for (auto [What, Index] : {std::pair{Verb::Queue, 0}, {Verb::LaunchPacked, 1}, {Verb::Launch, 8}})
    if (const api::Action *Found = action(What))
      return evaluate(Found->Arguments[Index]);
  return std::nullopt;
}

bool LiveCall::waitsFor(Number Stream) const {
  // In doubt it does, so that a later error is not blamed on work that may have ended.
  if (action(Verb::WaitDevice) || action(Verb::WaitEvent))
    return true;
  const api::Action *Wait = action(Verb::WaitStream);
  if (!Wait)
    return false;
  Number Waited = evaluate(Wait->Arguments[0]);
  if (!Waited || !Stream || Waited == Stream)
    return true;
  const Resource *Queue = Held.handle(*Stream);
  return Waited == 0 && !(Queue && Queue->IsNonBlocking);
}

void LiveCall::enterInto(Ledger &Book) const {
  for (const api::Lifetime &Life : Rules.Lifetimes) {
    Number Value = argument(Life.Position);
    if (!Value || *Value == 0)
      continue;
    const api::Resource *Kind = Life.Resources.front();
    if (Life.Kind == api::Lifetime::Releases)
      Book.release(*Value, Kind->IsMemory, Rules, Made);
    else if (Life.Kind == api::Lifetime::Creates)
      Book.add({Kind, static_cast<uint64_t>(*Value),
                static_cast<uint64_t>(std::max<int64_t>(evaluate(Life.Bytes).value_or(0), 0)),
                Made.Ended, &Rules, Made.Frames});
  }
  auto HandleOf = [&](const Expression &Term) {
    Number Value = evaluate(Term);
    return Value ? Book.handle(*Value) : nullptr;
  };
  auto ValueOf = [&](const api::Action &Action, unsigned Index) {
    return evaluate(Action.Arguments[Index]).value_or(0);
  };
  for (const api::Action &Next : Rules.Actions) {
    Number Happens = Next.When ? evaluate(Next.When) : 1;
    if (Happens == 0)
      continue;
    if (Next.What == Verb::Reset)
      Book.reset(Rules, Made);
    if (Next.What == Verb::SetParameter)
      Book.SetParameters[ValueOf(Next, 0)][ValueOf(Next, 1)] = ValueOf(Next, 3);
    if (Next.What == Verb::LaunchPacked)
      Book.SetParameters.erase(ValueOf(Next, 0));
    if (Next.What == Verb::NonBlocking)
      if (Resource *Stream = HandleOf(Next.Arguments[0]))
        Stream->IsNonBlocking = true;
    if (Next.What != Verb::Set)
      continue;
    const Expression &Field = Next.Arguments[0];
    Resource *Handle = HandleOf(Field.Operands[0]);
    if (Number Value = evaluate(Next.Arguments[1]); Handle && Happens && Value)
      Handle->Fields[Field.Value] = *Value;
    else if (Handle)
      Handle->Fields.erase(Field.Value);
  }
}

} // namespace cudalint::confirm
