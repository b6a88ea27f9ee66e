#include "analysis/solver/Formula.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

void Formula::forEachCondition(function_ref<void(Term)> Visit) const {
  if (Kind == Holds)
    Visit(Condition);
  for (const Formula &Operand : Operands)
    Operand.forEachCondition(Visit);
}

void Formula::addKey(std::vector<uint32_t> &Key) const {
  Key.push_back(Kind);
  Key.push_back(Kind == Holds ? Condition->Id : Operands.size());
  for (const Formula &Operand : Operands)
    Operand.addKey(Key);
}

std::optional<Int> Assignment::evaluate(const Atom &Part) const {
  if (isVariable(Part))
    return has(Part) ? std::optional(Values.at(&Part)) : std::nullopt;
  constexpr unsigned Long = 8;
  if (Part.Self->Weight < Long)
    return operate(Part);
  if (auto Known = Evaluated.find(&Part); Known != Evaluated.end())
    return Known->second;
  std::optional<Int> Result = operate(Part);
  if (Result)
    Evaluated[&Part] = *Result;
  return Result;
}

std::optional<Int> Assignment::operate(const Atom &Part) const {
  std::optional<Int> First = evaluate(Part.Args[0]);
  if (!First)
    return std::nullopt;
  if (Part.Kind == Atom::Choice)
    return evaluate(Part.Args[*First != 0 ? 1 : 2]);
  if (Part.Kind == Atom::NonNegative || Part.Kind == Atom::IsZero)
    return Part.Kind == Atom::IsZero ? *First == 0 : *First >= 0;
  std::optional<Int> Second = Part.Args[1] ? evaluate(Part.Args[1]) : Int(0);
  if (!Second)
    return std::nullopt;
  // The usual cases are worked out here, as making terms of the operands costs far more.
  if (*First >= 0 && *Second > 0)
    switch (Part.Kind) {
    case Atom::Div:
      return *First / *Second;
    case Atom::Rem:
      return *First % *Second;
    case Atom::BitAnd:
      return *First & *Second;
    case Atom::BitOr:
      return *First | *Second;
    case Atom::Min:
      return std::min(*First, *Second);
    case Atom::Max:
      return std::max(*First, *Second);
    case Atom::ShiftRight:
      if (*Second < 64)
        return *First >> *Second;
      break;
    default:
      break;
    }
  Terms &Pool = Part.Self.pool();
  return apply(Part.Kind, Pool.constant(*First), Part.Args[1] ? Pool.constant(*Second) : Term())
      .constant();
}

std::optional<Int> Assignment::evaluate(Term Value) const {
  Int Sum = Value->Constant;
  for (const Monomial &Part : Value->Parts) {
    Int Product = Part.Coefficient;
    for (const Atom *Factor : Part.Variable->Factors) {
      std::optional<Int> Number = evaluate(*Factor);
      if (!Number)
        return std::nullopt;
      Product = Interval::multiply(Product, *Number);
    }
    if (magnitude(Product) >= Interval::Infinity)
      return std::nullopt;
    Sum += Product;
  }
  return Sum;
}

bool Assignment::satisfies(const Formula &Conditions) const {
  auto Satisfies = [&](const Formula &Operand) { return satisfies(Operand); };
  if (Conditions.Kind == Formula::Holds)
    return evaluate(Conditions.Condition).value_or(0) != 0;
  return Conditions.Kind == Formula::All ? all_of(Conditions.Operands, Satisfies)
                                         : any_of(Conditions.Operands, Satisfies);
}

} // namespace cudalint::analysis
