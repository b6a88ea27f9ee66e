// Integer arithmetic in device code.
//
// A term equals C's value modulo the width of its type. That is enough for sums and products. Each
// other operation notes that its operands must fit, which a witness is later held to.
#include "analysis/kernel/KernelExecutor.h"
#include "analysis/state/Value.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

using ir::Operator;

static bool hasSubtraction(Term Number) {
  return Number->Constant < 0 ||
         any_of(Number->Parts, [](const Monomial &Part) { return Part.Coefficient < 0; });
}

/// Whether it is the passes of a loop times the launch's shape, as `i += blockDim.x` comes to.
static bool isSumOfStrides(const Atom &Product) {
  auto Is = [](KernelSymbol::Kinds Kind) {
    return [=](const Atom *Factor) { return symbolOf(*Factor) && symbolOf(*Factor)->Kind == Kind; };
  };
  return count_if(Product.Factors, Is(KernelSymbol::Counter)) == 1 &&
         count_if(Product.Factors, Is(KernelSymbol::Coordinate)) + 1 == std::ssize(Product.Factors);
}

static bool hasProduct(Term Number) {
  return any_of(Number->Parts, [](const Monomial &Part) {
    return Part.Variable->Kind == Atom::Product && !isSumOfStrides(*Part.Variable);
  });
}

/// Whether an input of 64 bits makes it large. A divisor does not.
static bool growsWithWideInput(const AccessSummary &Summary, Term Number) {
  return Number && any_of(Number->Parts, [&](const Monomial &Part) {
           return any_of(Part.Variable->Factors, [&](const Atom *Factor) {
             if (const KernelInput *Input = Summary.inputOf(*Factor))
               return Input->Ty->Size == 8;
             bool Divides = Factor->Kind == Atom::Div || Factor->Kind == Atom::Rem;
             return any_of(ArrayRef(Factor->Args).take_front(Divides ? 1 : std::size(Factor->Args)),
                           [&](Term Operand) { return growsWithWideInput(Summary, Operand); });
           });
         });
}

/// Whether the program itself asks for the wider type. The front end converts an index to `long` at
/// the place where it scales and adds it.
static bool isWrittenWidening(const Flow &Graph, const ir::Instruction &Conversion) {
  return !Conversion.Ty->IsSigned || any_of(Graph.users(Conversion.Result), [&](Point Place) {
    const ir::Instruction &User = Graph.at(Place);
    return User.Code != ir::Opcode::Compute || User.Where.Line != Conversion.Where.Line ||
           User.Where.Column != Conversion.Where.Column;
  });
}

/// Of two parts of an index, the one that is likelier to wrap.
static const Widening *likelier(const Widening *A, const Widening *B) {
  if (!A || !B)
    return A ? A : B;
  auto Rank = [](const Widening *Part) {
    return std::tuple(Part->Kind != Widening::Plain,
                      hasAny(sourcesOf(Part->Number), Sources::Block), Part->Number->Weight);
  };
  return Rank(A) >= Rank(B) ? A : B;
}

Term KernelExecutor::number(const Datum &Value, const ir::Type &Ty) {
  return Value.Number ? Value.Number : Symbols.opaque(Value.From, boundsOf(Ty), Value.Origin);
}

Term KernelExecutor::inRange(Term Number, const ir::Type &Ty, const Guard *When) {
  Interval Allowed = boundsOf(Ty);
  if (Number->HasAddress || Allowed.contains(Number.bounds()))
    return Number;
  if (Number.constant())
    return Symbols.constant(wrap(Number->Constant, Allowed));
  // `threadIdx.x - 1 < n` is false in thread 0, and programs rely on that.
  if (Allowed.Low == 0 && Number.bounds().Low < 0 && hasSubtraction(Number))
    Number = choice(apply(Atom::NonNegative, Number), Number, Number + (Allowed.High + 1));
  if (isRecording() && isExact(Number))
    Summary.Fits.push_back({Number, Allowed, When});
  return Number;
}

Term KernelExecutor::compare(Operator Op, Term Left, Term Right, const ir::Type &Ty,
                             const Guard *When) {
  Term A = inRange(Left, Ty, When), B = inRange(Right, Ty, When);
  if (Op == Operator::Equal || Op == Operator::NotEqual)
    return (Op == Operator::Equal ? isZero : isNonZero)(A - B);
  Comparison Test{A, B, Op == Operator::Less};
  Term Holds = (Test.IsStrict ? isLess : isAtMost)(A, B);
  Comparisons[Holds->Id] = Test;
  Comparisons[negation(Holds)->Id] = Test.negated();
  return Holds;
}

Datum KernelExecutor::convert(const Frame &Function, const ir::Instruction &Step,
                              const Guard *When) {
  const ir::Type &From = *Step.Operands[0].Ty, &To = *Step.Ty;
  Datum Value = operand(Function, Step.Operands[0]);
  if (From.Kind == ir::Type::Float || To.Kind == ir::Type::Float)
    return {.From = Value.sources(), .Origin = Value.origin()};
  if (To.Kind == ir::Type::Bool)
    return {Value.Number ? isNonZero(Value.Number) : number(Value, To)};
  if (Value.Number && Value.Number->HasAddress)
    return Value;
  // A `uint64_t` is as often a hash, or packed fields.
  bool Narrows = From.Size == 8 && To.Size == 4 && From.Name.contains("size_t");
  if (!isExact(Value.Number) && To.Size < From.Size)
    return {{},
            Value.sources() |
                (Narrows && !From.IsSigned && Value.origin() && Value.origin()->HasAddress
                     ? Sources::NarrowedData
                     : Sources::None),
            nullptr,
            Value.origin()};
  Value.Number = number(Value, From);
  if (Value.Number.constant())
    return {Symbols.constant(wrap(Value.Number->Constant, boundsOf(To)))};

  DeviceSite Where{&Step, &Function.Running, Function.Caller};
  auto Note = [&](Widening::Kinds Kind, const ir::Type &Narrow) {
    return &Summary.Widenings.emplace_back(Widening{Kind, Value.Number, &Narrow, Where});
  };
  bool IsNarrowed = Value.Index && Value.Index->Kind == Widening::Narrowed;
  if (Narrows && isRecording())
    Value.Index =
        growsWithWideInput(Summary, Value.Number) ? Note(Widening::Narrowed, To) : nullptr;
  if (To.Size <= From.Size)
    return Value;

  if (From.Size == 4 && isRecording() && !boundsOf(From).contains(Value.Number.bounds())) {
    bool IsLate = hasProduct(Value.Number) && isWrittenWidening(Function.Running.flow(), Step);
    Value.Index = Note(IsNarrowed ? Widening::Narrowed
                       : IsLate   ? Widening::LateProduct
                                  : Widening::Plain,
                       From);
  } else if (!IsNarrowed) {
    Value.Index = nullptr;
  }
  // An unsigned index that went below 0 is out of bounds by either reading, so it need not fit.
  Interval Allowed = boundsOf(From);
  if (From.Size >= 4)
    Allowed.Low = -Interval::Infinity;
  if (isRecording() && isExact(Value.Number) && !Allowed.contains(Value.Number.bounds()))
    Summary.Fits.push_back({Value.Number, Allowed, When});
  return Value;
}

Datum KernelExecutor::compute(const Frame &Function, const ir::Instruction &Step,
                              const Guard *When) {
  if (Step.Op == Operator::Convert)
    return convert(Function, Step, When);
  if (Step.Op > Operator::Convert)
    return {{}, Sources::Other};
  Datum A = operand(Function, Step.Operands[0]), B = operand(Function, Step.Operands[1]);
  const ir::Type &Ty = *Step.Operands[0].Ty;
  bool IsComparison = Step.Op >= Operator::Equal;
  bool HasNoTerm = Ty.Kind == ir::Type::Float || !Ty.isScalar() || (!A.Number && !B.Number);
  if (HasNoTerm || (IsComparison && !(A.Number && B.Number))) {
    Sources From = A.sources() | B.sources();
    Term Origin = finerOrigin(A.origin(), B.origin());
    if (!IsComparison)
      return {.From = From, .Origin = Origin};
    // As a test for zero, it shows which arm is that of equal values.
    if (Step.Op == Operator::Equal || Step.Op == Operator::NotEqual)
      return {(Step.Op == Operator::Equal ? isZero : isNonZero)(Symbols.opaque(From, {}, Origin))};
    return {Symbols.opaque(From, Interval::boolean(), Origin)};
  }
  Term Left = number(A, Ty), Right = number(B, *Step.Operands[1].Ty);
  if (IsComparison)
    return {compare(Step.Op, Left, Right, Ty, When)};

  bool IsOnAddress = Left->HasAddress || Right->HasAddress;
  if (IsOnAddress && Step.Op > Operator::Sub) {
    // A pointer that is rounded stays in its buffer; a test of its low bits is only a number.
    bool KeepsPointer =
        Step.Op == Operator::Or || (Step.Op == Operator::And && Right.bounds().High > INT32_MAX);
    return KeepsPointer ? blur({A, B}) : Datum{{}, A.sources() | B.sources()};
  }
  Term Result;
  if (Step.Op <= Operator::Mul) {
    // Unsigned arithmetic with a huge constant is arithmetic with a negative one.
    for (Term *Operand : {&Left, &Right})
      if (Operand->constant() && Step.Ty->Size >= 4)
        *Operand = Symbols.constant(
            wrap((*Operand)->Constant, Interval::ofWidth(Step.Ty->Size * 8, /*IsSigned=*/true)));
    Result = Step.Op == Operator::Add   ? Left + Right
             : Step.Op == Operator::Sub ? Left - Right
                                        : Left * Right;
  } else {
    Result = apply(atomOf(Step.Op), Step.Op == Operator::ShiftLeft ? Left : inRange(Left, Ty, When),
                   inRange(Right, *Step.Operands[1].Ty, When));
  }
  if (Result.constant() && Step.Ty->Kind == ir::Type::Integer)
    return {Symbols.constant(wrap(Result->Constant, boundsOf(*Step.Ty)))};
  // The term grew too large, and took its address with it.
  if (Result.atom() && Result.atom()->Kind == Atom::Symbol && !symbolOf(*Result.atom()))
    return blur({A, B});
  bool ScalesIndex = Step.Op <= Operator::Mul || Step.Op == Operator::ShiftLeft;
  return {Result, Sources::None, ScalesIndex ? likelier(A.Index, B.Index) : nullptr};
}

} // namespace cudalint::analysis
