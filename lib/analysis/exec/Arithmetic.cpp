#include "analysis/exec/Arithmetic.h"

#include "analysis/algebra/Sizes.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

using ir::Operator;

/// The tag that a sum or a product of the two keeps. An overflow outranks a mere suspicion.
static const Mark *inheritedTag(const Value &A, const Value &B) {
  const Mark *Kept = nullptr;
  for (const Mark *Tag : {A.Tag, B.Tag})
    if (Tag && is_contained({Mark::Overflow, Mark::WidenedLate, Mark::OneBasedIndex}, Tag->Kind) &&
        (!Kept || Kept->Kind == Mark::WidenedLate))
      Kept = Tag;
  return Kept;
}

/// A narrowed extent stays in a product, and in the pointer that this moves.
static const Mark *narrowedExtentIn(const Value &A, const Value &B) {
  return A.mark(Mark::NarrowedExtent) ? A.Tag : B.mark(Mark::NarrowedExtent);
}

Value multiply(const Value &A, const Value &B) {
  return {A.Number * B.Number,
          A.SizeOf && B.SizeOf ? mixedSizes()
          : A.SizeOf           ? A.SizeOf
                               : B.SizeOf,
          inheritedTag(A, B) ? inheritedTag(A, B) : narrowedExtentIn(A, B)};
}

/// Compares a merged pointer arm by arm, so that the result constrains the condition that chose it:
/// for `P = C ? Buffer : nullptr`, `P == nullptr` becomes `!C`.
static Term isZeroByCases(Term Difference) {
  const auto *Part = find_if(Difference->Parts, [](const Monomial &Summand) {
    return Summand.Variable->Kind == Atom::Choice && Summand.Variable->Self->HasAddress;
  });
  if (Part == Difference->Parts.end() || Difference->Weight > 24)
    return isZero(Difference);
  const Atom &Choice = *Part->Variable;
  auto IsZeroAssuming = [&](bool Holds) {
    return isZeroByCases(Difference.map([&](const Atom &Candidate) {
      return Candidate.Kind == Atom::Choice && Candidate.Args[0] == Choice.Args[0]
                 ? Candidate.Args[Holds ? 1 : 2]
                 : Candidate.Self;
    }));
  };
  Term IfTrue = IsZeroAssuming(true);
  Term IfFalse = IsZeroAssuming(false);
  if (IfTrue != IfFalse && IfTrue.constant() && IfFalse.constant())
    return IfTrue.is(1) ? Choice.Args[0] : negation(Choice.Args[0]);
  return choice(Choice.Args[0], IfTrue, IfFalse);
}

namespace {

/// Evaluates one Compute instruction.
class OperatorEvaluator {
public:
  OperatorEvaluator(Memory &Mem, State &Current, Site Where, Value A, Value B)
      : Mem(Mem), Current(Current), Where(Where), Step(*Where.Step), A(A), B(B) {}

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
      return fitToType(add(), false);
    if (A.Number->HasAddress || B.Number->HasAddress)
      return lowBits();
    if (Step.Op == Operator::Mul)
      return fitToType(multiply(asSigned(A, B), asSigned(B, A)), true);
    return fitToType(nonlinear(), Step.Op == Operator::ShiftLeft);
  }

private:
  bool areConstant() const { return A.Number.constant() && B.Number.constant(); }

  /// A result that is not modelled. The same operation on the same operands gives the same term.
  Term opaque(Interval Bounds, Certainty Confidence = Certainty::Forgotten) {
    return Mem.uninterpreted(1 + static_cast<unsigned>(Step.Op) +
                                 32 * (Step.Ty->Size * 16 + Step.Ty->Kind),
                             A.Number, B.Number, Bounds, Confidence);
  }

  Value escapeOperands() {
    Mem.escape(Current, A.Number);
    Mem.escape(Current, B.Number);
    return Mem.unknown(Step.Ty, Certainty::Forgotten);
  }

  /// An alignment test, such as `Address % 16` or `Address & 15`, does not make the pointer escape.
  Value lowBits() {
    Int Modulus = B.Number.constant().value_or(0) + (Step.Op == Operator::And);
    bool IsAlignmentTest = (Step.Op == Operator::And || Step.Op == Operator::Rem) && Modulus >= 2 &&
                           AllocationAlignment % Modulus == 0;
    if (!IsAlignmentTest)
      return escapeOperands();
    Pointer Location = Mem.locate(Current, A.Number);
    std::optional<Int> Remainder = Location.Target && Location.Target->isAlignedByCuda()
                                       ? residue(Location.Offset, Modulus)
                                       : std::nullopt;
    return {Remainder ? Mem.constant(*Remainder) : opaque({0, Modulus - 1})};
  }

  /// The algebra holds distinct objects to be at distinct addresses. But unknown code can name a
  /// function or a global, so a test such as `backend->release == releaseOnGpu` may well be true.
  Term areEqual(Term Left, Term Right) const {
    if (mayBeOurs(Right, Left))
      std::swap(Left, Right);
    if (!mayBeOurs(Left, Right))
      return isZeroByCases(Left - Right);
    if (const Atom *Merged = Left.atom(); Merged && Merged->Kind == Atom::Choice)
      return choice(Merged->Args[0], areEqual(Merged->Args[1], Right),
                    areEqual(Merged->Args[2], Right));
    return isNonZero(Mem.uninterpreted(static_cast<unsigned>(Operator::Equal), Left, Right,
                                       Interval::boolean(), Certainty::Unseen));
  }

  /// Whether the first may come from unknown code, and the second is a function's or a global's
  /// address.
  bool mayBeOurs(Term Address, Term Named) const {
    bool MayBeForeign = false;
    forEachTarget(Address,
                  [&](const Object &Target) { MayBeForeign |= Target.Kind == Object::Foreign; });
    if (!MayBeForeign || !Named->HasAddress || Current.Constraints.range(Address).High == 0)
      return false;
    const Object *Target = Mem.locate(Current, Named).Target;
    return Target && (Target->Kind == Object::Function || Target->Kind == Object::Global);
  }

  Term compare() const {
    switch (Step.Op) {
    case Operator::Equal:
      return areEqual(A.Number, B.Number);
    case Operator::NotEqual:
      return negation(areEqual(A.Number, B.Number));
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
      return escapeOperands();
    bool IsPointer = Step.Ty->Kind == ir::Type::Pointer;
    if (!IsPointer && (A.SizeOf || B.SizeOf))
      Sum.SizeOf = A.SizeOf == B.SizeOf || Right.is(0) ? A.SizeOf
                   : Left.is(0)                        ? B.SizeOf
                                                       : mixedSizes();
    if (const Mark *Tag = inheritedTag(A, B)) {
      // An index stays 1-based in a pointer until something is subtracted from it.
      bool Indexes =
          IsPointer && Step.Op == Operator::Add && (Tag == B.Tag || Right.bounds().Low >= 0);
      Sum.Tag = (Tag->Kind == Mark::OneBasedIndex ? Indexes : !IsPointer) ? Tag : nullptr;
    } else if (Sum.SizeOf == mixedSizes() && !(A.SizeOf && B.SizeOf)) {
      Sum.Tag = markPartlyScaled(Left, Right);
    } else if (IsPointer) {
      Sum.Tag = narrowedExtentIn(A, B);
    }
    return Sum;
  }

  /// The instruction of this very expression that computes an operand, if it is of this kind.
  const ir::Instruction *writtenAs(const ir::Operand &Operand, Operator Op) const {
    const Flow &Cfg = Where.Frame->Running->flow();
    const ir::Instruction *Inner = Cfg.definition(Operand);
    if (!Inner || Inner->Code != ir::Opcode::Compute)
      return nullptr;
    if (Inner->Op == Operator::Convert)
      return writtenAs(Inner->Operands[0], Op);
    return Inner->Op == Op ? Inner : nullptr;
  }

  /// Tags `sizeof(T) * a + b`, which may lack its parentheses. Only one operand has a `sizeof`.
  const Mark *markPartlyScaled(Term Left, Term Right) const {
    const Value &Scaled = A.SizeOf ? A : B;
    const ir::Operand &Written = Step.Operands[A.SizeOf ? 0 : 1];
    const ir::Type *Measured = Scaled.SizeOf;
    Term Count;
    if (const Mark *Earlier = Scaled.mark(Mark::PartlyScaled)) {
      Measured = Earlier->Ty;
      Count = writtenAs(Written, Earlier->Where.Step->Op) ? Earlier->Exact : Term();
    } else if (Measured->Size > 1 && writtenAs(Written, Operator::Mul)) {
      Count = exactQuotient(Scaled.Number, Mem.constant(Measured->Size));
    }
    if (!Count || Left->HasAddress || Right->HasAddress)
      return nullptr;
    (A.SizeOf ? Left : Right) = Count;
    Term Meant = Step.Op == Operator::Add ? Left + Right : Left - Right;
    return Mem.keep(Mark{Mark::PartlyScaled, Where, Meant, Measured});
  }

  Value nonlinear() const {
    // As with `&&` and `||`, a path that tests the result should learn of both conditions.
    bool AreConditions = Interval::boolean().contains(A.Number.bounds().hull(B.Number.bounds()));
    if (AreConditions && Step.Op == Operator::And)
      return {choice(A.Number, B.Number, Mem.constant(0))};
    if (AreConditions && Step.Op == Operator::Or)
      return {choice(A.Number, Mem.constant(1), B.Number)};
    Value Result{apply(atomOf(Step.Op), A.Number, B.Number)};
    // Bytes divided by the size of an element are a count again.
    if (Step.Op == Operator::Div ? A.SizeOf && !B.SizeOf : A.SizeOf || B.SizeOf)
      Result.SizeOf = mixedSizes();
    return Result;
  }

  /// Assumes that arithmetic does not overflow, unless no possible value fits the type. A type
  /// narrower than `int` wraps whenever it may.
  Value fitToType(Value Exact, bool MarksOverflow) {
    Interval Allowed = boundsOf(*Step.Ty);
    Interval Possible = Exact.Number.bounds();
    if (Allowed.contains(Possible) || Exact.Number->HasAddress)
      return Exact;
    if (MarksOverflow)
      Possible = Current.Constraints.range(Exact.Number);
    bool IsNarrow = Step.Ty->Size < 4;
    if (Allowed.contains(Possible) || (!Allowed.meet(Possible).isEmpty() && !IsNarrow))
      return Exact;
    Value Wrapped = Exact;
    Wrapped.Number =
        Possible.single() ? Mem.constant(wrap(Possible.Low, Allowed)) : opaque(Allowed);
    if (MarksOverflow && Possible.Low > Allowed.High && Step.Ty->Size == 4 &&
        !Exact.mark(Mark::Overflow) && !Exact.mark(Mark::OneBasedIndex))
      Wrapped.Tag = Mem.keep(Mark{Mark::Overflow, Where, Exact.Number, Step.Ty});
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
    Value Converted = fitToType(A, !IsFromFloat);
    if (Converted.mark(Mark::TensorExtent) && To.Size < 8)
      Converted.Tag = markNarrowedExtent();
    if ((!Converted.Tag || Converted.mark(Mark::NarrowedExtent)) && isWidenedLate())
      Converted.Tag = Mem.keep(Mark{Mark::WidenedLate, Where, A.Number, &From});
    return Converted;
  }

  /// Null if the path shows that it fits.
  const Mark *markNarrowedExtent() const {
    bool MayNotFit = Step.Ty->Kind == ir::Type::Integer && Step.Ty->Size == 4 &&
                     A.Number->Confidence != Certainty::Forgotten &&
                     Current.Constraints.range(A.Number).High > boundsOf(*Step.Ty).High;
    return MayNotFit && Where.inUserCode() == Where
               ? Mem.keep(Mark{Mark::NarrowedExtent, Where, A.Number, Step.Ty})
               : nullptr;
  }

  /// Whether a 32-bit product that may overflow is widened, in code which shows that it expects
  /// large sizes: by a cast, or by testing each factor against a limit that allows them.
  bool isWidenedLate() const {
    // A smaller constant, as in `3 * n`, overflows only if `n` is itself near the limit.
    constexpr Int LargeFactor = 1024;
    const ir::Type &From = *Step.Operands[0].Ty;
    bool Widens = From.Kind == ir::Type::Integer && From.Size == 4 &&
                  Step.Ty->Kind == ir::Type::Integer && Step.Ty->Size == 8;
    if (!Widens || A.Number->Confidence == Certainty::Forgotten || A.Number->HasChoice ||
        !writtenAs(Step.Operands[0], Operator::Mul) ||
        Current.Constraints.range(A.Number).High <= boundsOf(From).High)
      return false;
    // The range of a quotient or its like also narrows when only its operands are tested.
    auto HasTestedLimit = [&](const Atom *Factor) {
      return Factor->Kind == Atom::Symbol &&
             Current.Constraints.range(Factor->Self).High < Factor->Bounds.High / 2;
    };
    return any_of(A.Number->Parts, [&](const Monomial &Part) {
      ArrayRef<const Atom *> Factors = Part.Variable->Factors;
      return (Factors.size() > 1 || Part.Coefficient >= LargeFactor) &&
             (Step.IsExplicit || all_of(Factors, HasTestedLimit));
    });
  }

  Memory &Mem;
  State &Current;
  Site Where;
  const ir::Instruction &Step;
  Value A, B;
};

} // namespace

Value compute(Memory &Mem, State &Current, Site Where, Value A, Value B) {
  return OperatorEvaluator(Mem, Current, Where, A, B).run();
}

} // namespace cudalint::analysis
