#include "analysis/exec/Arithmetic.h"

#include "analysis/algebra/Sizes.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

using ir::Operator;

Value multiply(const Value &A, const Value &B) {
  return {A.Number * B.Number,
          A.SizeOf && B.SizeOf ? mixedSizes()
          : A.SizeOf           ? A.SizeOf
                               : B.SizeOf,
          A.Past ? A.Past : B.Past};
}

static Int wrap(Int Number, Interval Into) {
  Int Count = Into.High - Into.Low + 1;
  return Number - floorDiv(Number - Into.Low, Count) * Count;
}

/// Pointers that are chosen between are compared arm by arm, so that the answer decides the choice.
static Term isZeroByCases(Term Gap) {
  const auto *Part = find_if(Gap->Parts, [](const Monomial &Each) {
    return Each.Of->Kind == Atom::Choice && Each.Of->Self->HasAddress;
  });
  if (Part == Gap->Parts.end() || Gap->Weight > 24)
    return isZero(Gap);
  const Atom &Choice = *Part->Of;
  auto Given = [&](bool Holds) {
    return isZeroByCases(Gap.map([&](const Atom &Each) {
      return Each.Kind == Atom::Choice && Each.Args[0] == Choice.Args[0] ? Each.Args[Holds ? 1 : 2]
                                                                         : Each.Self;
    }));
  };
  Term IfTrue = Given(true);
  Term IfFalse = Given(false);
  if (IfTrue != IfFalse && IfTrue.constant() && IfFalse.constant())
    return IfTrue.is(1) ? Choice.Args[0] : negation(Choice.Args[0]);
  return choice(Choice.Args[0], IfTrue, IfFalse);
}

namespace {

class Computation {
public:
  Computation(Memory &Mem, State &In, Site Where, Value A, Value B)
      : Mem(Mem), In(In), Where(Where), Step(*Where.At), A(A), B(B) {}

  Value run() {
    if (Step.Op == Operator::Convert)
      return convert();
    bool IsFloat = Step.Operands[0].Ty->Kind == ir::Type::Float;
    if (Step.Op >= Operator::Equal)
      return {IsFloat && Step.Op >= Operator::Less && !areConstant()
                  ? opaque(Interval::boolean(), Certainty::Unseen)
                  : compare()};
    if (IsFloat)
      return {floating()};
    if (Step.Op == Operator::Add || Step.Op == Operator::Sub)
      return fit(add(), false);
    if (A.Number->HasAddress || B.Number->HasAddress)
      return lowBits();
    if (Step.Op == Operator::Mul)
      return fit(multiply(asSigned(A, B), asSigned(B, A)), true);
    return fit(nonlinear(), Step.Op == Operator::ShiftLeft);
  }

private:
  bool areConstant() const { return A.Number.constant() && B.Number.constant(); }

  Term opaque(Interval Bounds, Certainty Known = Certainty::Forgotten) {
    return Mem.uninterpreted(1 + static_cast<unsigned>(Step.Op) +
                                 32 * (Step.Ty->Size * 16 + Step.Ty->Kind),
                             A.Number, B.Number, Bounds, Known);
  }

  Value lose() {
    Mem.escape(In, A.Number);
    Mem.escape(In, B.Number);
    return Mem.unknown(Step.Ty, Certainty::Forgotten);
  }

  /// A test of an address's alignment loses no pointer.
  Value lowBits() {
    Int Modulus = B.Number.constant().value_or(0) + (Step.Op == Operator::And);
    if ((Step.Op != Operator::And && Step.Op != Operator::Rem) || Modulus < 2 ||
        AllocationAlignment % Modulus != 0)
      return lose();
    Pointer At = Mem.locate(In, A.Number);
    std::optional<Int> Past =
        At.Target && At.Target->isAlignedByCuda() ? residue(At.Offset, Modulus) : std::nullopt;
    return {Past ? Mem.constant(*Past) : opaque({0, Modulus - 1})};
  }

  Term compare() const {
    switch (Step.Op) {
    case Operator::Equal:
      return isZeroByCases(A.Number - B.Number);
    case Operator::NotEqual:
      return negation(isZeroByCases(A.Number - B.Number));
    case Operator::Less:
      return isLess(A.Number, B.Number);
    default:
      return isAtMost(A.Number, B.Number);
    }
  }

  Term floating() {
    Term Exact;
    if (areConstant() && Step.Op <= Operator::Div)
      Exact = Step.Op == Operator::Add   ? A.Number + B.Number
              : Step.Op == Operator::Sub ? A.Number - B.Number
              : Step.Op == Operator::Mul ? A.Number * B.Number
                                         : exactQuotient(A.Number, B.Number);
    // A float holds whole numbers exactly up to here.
    constexpr Int Limit = 1 << 24;
    return Exact && Interval{-Limit, Limit}.contains(Exact.bounds()) ? Exact : opaque({});
  }

  /// Unsigned arithmetic with a huge constant is arithmetic with a negative one.
  Value asSigned(Value Operand, const Value &Other) const {
    bool Wraps = Step.Ty->Size == 8 || (Step.Op == Operator::Add && !Step.Ty->IsSigned);
    if (Wraps && Operand.Number.constant() && !Other.Number.constant())
      Operand.Number =
          Mem.constant(wrap(Operand.Number->Constant, Interval::ofWidth(Step.Ty->Size * 8, true)));
    return Operand;
  }

  Value add() {
    Term Left = asSigned(A, B).Number;
    Term Right = asSigned(B, A).Number;
    Value Sum{Step.Op == Operator::Add ? Left + Right : Left - Right};
    if (!Sum.Number->HasAddress && Left->HasAddress != Right->HasAddress)
      return lose();
    bool IsPointer = Step.Ty->Kind == ir::Type::Pointer;
    if (!IsPointer && (A.SizeOf || B.SizeOf))
      Sum.SizeOf = A.SizeOf == B.SizeOf || Right.is(0) ? A.SizeOf
                   : Left.is(0)                        ? B.SizeOf
                                                       : mixedSizes();
    if (const Mark *Past = A.Past ? A.Past : B.Past) {
      // An index stays 1-based in a pointer until something is taken off it.
      bool Indexes =
          IsPointer && Step.Op == Operator::Add && (Past == B.Past || Right.bounds().Low >= 0);
      Sum.Past = (Past->Kind == Mark::Overflow ? !IsPointer : Indexes) ? Past : nullptr;
    }
    return Sum;
  }

  Value nonlinear() const {
    static constexpr Atom::Kinds Kinds[] = {Atom::Div,        Atom::Rem,    Atom::BitAnd,
                                            Atom::BitOr,      Atom::BitXor, Atom::ShiftLeft,
                                            Atom::ShiftRight, Atom::Min,    Atom::Max};
    Value Result{apply(Kinds[static_cast<int>(Step.Op) - static_cast<int>(Operator::Div)], A.Number,
                       B.Number)};
    // Bytes divided by the size of an element are a count again.
    if (Step.Op == Operator::Div ? A.SizeOf && !B.SizeOf : A.SizeOf || B.SizeOf)
      Result.SizeOf = mixedSizes();
    return Result;
  }

  /// Arithmetic is taken not to overflow, unless it must.
  Value fit(Value Exact, bool MarksOverflow) {
    Interval Allowed = boundsOf(*Step.Ty);
    Interval Possible = Exact.Number.bounds();
    if (Allowed.contains(Possible) || Exact.Number->HasAddress)
      return Exact;
    if (MarksOverflow)
      Possible = In.On.range(Exact.Number);
    bool IsNarrow = Step.Ty->Size < 4;
    if (Allowed.contains(Possible) || (!Allowed.meet(Possible).isEmpty() && !IsNarrow))
      return Exact;
    Value Wrapped = Exact;
    Wrapped.Number =
        Possible.single() ? Mem.constant(wrap(Possible.Low, Allowed)) : opaque(Allowed);
    if (MarksOverflow && Possible.Low > Allowed.High && Step.Ty->Size == 4 && !Exact.Past)
      Wrapped.Past = Mem.keep(Mark{Mark::Overflow, Where, Exact.Number, Step.Ty});
    return Wrapped;
  }

  Value convert() {
    const ir::Type &From = *Step.Operands[0].Ty;
    const ir::Type &To = *Step.Ty;
    if (To.Kind == ir::Type::Bool)
      return {isNonZero(A.Number)};
    if (A.Number->HasAddress || isUninitialized(A.Number))
      return A;
    bool IsFromFloat = From.Kind == ir::Type::Float;
    if (IsFromFloat != (To.Kind == ir::Type::Float) && !A.Number.constant())
      return {opaque(boundsOf(To)), A.SizeOf ? mixedSizes() : nullptr};
    return fit(A, !IsFromFloat);
  }

  Memory &Mem;
  State &In;
  Site Where;
  const ir::Instruction &Step;
  Value A, B;
};

} // namespace

Value compute(Memory &Mem, State &In, Site Where, Value A, Value B) {
  return Computation(Mem, In, Where, A, B).run();
}

} // namespace cudalint::analysis
