#include "analysis/algebra/Term.h"

#include "analysis/Limits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

using namespace llvm;

namespace cudalint::analysis {

constexpr Int MaxCoefficient = Interval::Infinity >> 4;

Int Term::stride() const {
  Int Divisor = 0;
  for (const Monomial &Part : Node->Parts)
    Divisor = Divisor == 0 ? magnitude(Part.Coefficient)
                           : greatestCommonDivisor(Divisor, Part.Coefficient);
  return Divisor;
}

const Atom *Term::findAtom(function_ref<bool(const Atom &)> Visit) const {
  for (const Monomial &Part : Node->Parts)
    for (const Atom *Factor : Part.Variable->Factors) {
      if (Visit(*Factor))
        return Factor;
      for (Term Argument : Factor->Args)
        if (const Atom *Match = Argument ? Argument.findAtom(Visit) : nullptr)
          return Match;
    }
  return nullptr;
}

static Term addScaled(Term A, Term B, Int Factor);

Term Term::map(function_ref<Term(const Atom &)> Replace) const {
  if (const Atom *Single = atom(); Single && Single->Kind != Atom::Product)
    return Replace(*Single);
  Term Result = *this;
  for (const Monomial &Part : Node->Parts) {
    SmallVector<Term, limits::TermDegree> Factors;
    bool IsSame = true;
    for (const Atom *Factor : Part.Variable->Factors)
      IsSame &= Factors.emplace_back(Replace(*Factor)) == Factor->Self;
    if (IsSame)
      continue;
    Term Product = Factors.front();
    for (Term Factor : drop_begin(Factors))
      Product = Product * Factor;
    Result = addScaled(addScaled(Result, Part.Variable->Self, -Part.Coefficient), Product,
                       Part.Coefficient);
  }
  return Result;
}

Interval Term::bounds(function_ref<Interval(const Atom &)> BoundsOf) const {
  Interval Sum = Interval::point(Node->Constant);
  for (const Monomial &Part : Node->Parts) {
    Interval Bounds = BoundsOf(*Part.Variable);
    Sum = Sum + (Part.Coefficient == 1 ? Bounds : Bounds * Interval::point(Part.Coefficient));
  }
  return Sum;
}

Interval Term::bounds() const {
  if (const Atom *Single = atom())
    return Single->Bounds;
  return bounds([](const Atom &Part) { return Part.Bounds; });
}

Atom &Terms::makeAtom(Atom::Kinds Kind, Interval Bounds, Certainty Level) {
  struct Storage {
    Atom NewAtom;
    Polynomial Self;
    Monomial Part;
    const Atom *Factor;
  };
  auto *Block = new (Arena.Allocate<Storage>()) Storage();
  Block->Factor = &Block->NewAtom;
  Block->Part = {1, &Block->NewAtom};
  Block->Self = {0,       Block->Part,          this,
                 nullptr, ++PolynomialCount,    1,
                 Level,   Kind == Atom::Choice, Kind == Atom::Address};
  Block->NewAtom.Bounds = Bounds;
  Block->NewAtom.Self = Term(&Block->Self);
  Block->NewAtom.Factors = Block->Factor;
  Block->NewAtom.Id = AtomCount++;
  Block->NewAtom.Kind = Kind;
  return Block->NewAtom;
}

/// Adds the weight, certainty and flags of Part to Sum, which must still be under construction.
static void inheritProperties(Term Sum, Term Part) {
  auto &Node = const_cast<Polynomial &>(*Sum.operator->());
  Node.Weight += Part->Weight;
  Node.Confidence = std::max(Node.Confidence, Part->Confidence);
  Node.HasChoice |= Part->HasChoice;
  Node.HasAddress |= Part->HasAddress;
}

Term Terms::symbol(Interval Bounds, Certainty Level, StringRef Name, Atom::Meanings Meaning,
                   const void *Subject) {
  if (std::optional<Int> Constant = Bounds.single())
    return constant(*Constant);
  Atom &NewAtom = makeAtom(Atom::Symbol, Bounds, Level);
  NewAtom.Name = Name;
  NewAtom.Meaning = Meaning;
  NewAtom.Subject = Subject;
  return NewAtom.Self;
}

Term Terms::address(const void *Object, bool MayBeNull, Certainty Level) {
  Atom &NewAtom = makeAtom(Atom::Address, {MayBeNull ? 0 : 4096, Int(1) << 56}, Level);
  NewAtom.Subject = Object;
  return NewAtom.Self;
}

Term Terms::polynomial(Int Constant, ArrayRef<Monomial> Parts) {
  if (Constant == 0 && Parts.size() == 1 && Parts[0].Coefficient == 1)
    return Parts[0].Variable->Self;
  constexpr uint64_t Mixer = 0x9E3779B97F4A7C15;
  uint64_t Hash = static_cast<uint64_t>(Constant) * Mixer;
  uint32_t Weight = 0;
  bool IsHuge = magnitude(Constant) > MaxCoefficient;
  for (const Monomial &Part : Parts) {
    Hash = ((Hash ^ static_cast<uint64_t>(Part.Coefficient)) * Mixer + Part.Variable->Id) * Mixer;
    Weight += Part.Variable->Self->Weight;
    IsHuge |= magnitude(Part.Coefficient) > MaxCoefficient;
  }
  if (IsHuge || Weight > limits::TermWeight)
    return forgotten();

  // The shift keeps clear of the two keys that DenseMap reserves.
  const Polynomial *&Bucket = Polynomials[Hash >> 2];
  for (const Polynomial *Node = Bucket; Node; Node = Node->NextInBucket)
    if (Node->Constant == Constant && Node->Parts == Parts)
      return Term(Node);
  Bucket = new (Arena.Allocate<Polynomial>())
      Polynomial{Constant, Parts.copy(Arena), this,  Bucket, ++PolynomialCount,
                 0,        Certainty::Free,   false, false};
  for (const Monomial &Part : Parts)
    inheritProperties(Term(Bucket), Part.Variable->Self);
  return Term(Bucket);
}

const Atom *Terms::product(const Atom *A, const Atom *B) {
  SmallVector<const Atom *, limits::TermDegree> Factors;
  std::ranges::merge(A->Factors, B->Factors, std::back_inserter(Factors), {}, &Atom::Id, &Atom::Id);
  Factors.erase(
      llvm::unique(Factors, [](const Atom *X, const Atom *Y) { return X == Y && X->isBoolean(); }),
      Factors.end());
  return product(Factors);
}

const Atom *Terms::product(ArrayRef<const Atom *> Factors) {
  if (Factors.size() == 1)
    return Factors[0];
  if (const Atom *Cached = Products.lookup(Factors))
    return Cached;
  Interval Bounds = Interval::point(1);
  for (const Atom *Factor : Factors)
    Bounds = Bounds * Factor->Bounds;
  if (Factors.size() > limits::TermDegree)
    return &makeAtom(Atom::Symbol, Bounds, Certainty::Forgotten);
  Atom &NewAtom = makeAtom(Atom::Product, Bounds, Certainty::Free);
  NewAtom.Factors = Factors.copy(Arena);
  for (const Atom *Factor : Factors)
    inheritProperties(NewAtom.Self, Factor->Self);
  return Products[NewAtom.Factors] = &NewAtom;
}

Term Terms::operation(Atom::Kinds Kind, Term A, Term B, Term C) {
  auto IdOf = [](Term Argument) { return Argument ? Argument->Id : 0; };
  Term &Cached = Operations[{Kind, IdOf(A), IdOf(B), IdOf(C)}];
  if (Cached)
    return Cached;
  Interval Bounds = Kind == Atom::Choice
                        ? B.bounds().hull(C.bounds())
                        : boundsOfOperation(Kind, A.bounds(), B ? B.bounds() : Interval());
  if (A->Weight + (B ? B->Weight : 0) + (C ? C->Weight : 0) >= limits::TermWeight)
    return Cached = forgotten(Bounds);
  Atom &NewAtom = makeAtom(Kind, Bounds, Certainty::Free);
  llvm::copy(std::array{A, B, C}, NewAtom.Args);
  for (Term Argument : NewAtom.Args)
    if (Argument)
      inheritProperties(NewAtom.Self, Argument);
  // A test of a pointer is a number, and so is a count that it chooses.
  if (Kind == Atom::IsZero || Kind == Atom::NonNegative)
    const_cast<Polynomial &>(*NewAtom.Self.operator->()).HasAddress = false;
  return Cached = NewAtom.Self;
}

/// A + Factor * B.
static Term addScaled(Term A, Term B, Int Factor) {
  SmallVector<Monomial, 8> Sum;
  const Monomial *Left = A->Parts.begin();
  for (const Monomial &Right : B->Parts) {
    while (Left != A->Parts.end() && Left->Variable->Id < Right.Variable->Id)
      Sum.push_back(*Left++);
    Int Coefficient = Interval::multiply(Right.Coefficient, Factor);
    if (Left != A->Parts.end() && Left->Variable == Right.Variable)
      Coefficient += Left++->Coefficient;
    if (Coefficient != 0)
      Sum.push_back({Coefficient, Right.Variable});
  }
  Sum.append(Left, A->Parts.end());
  return A.pool().polynomial(A->Constant + Interval::multiply(B->Constant, Factor), Sum);
}

Term operator+(Term A, Term B) { return B.is(0) ? A : A.is(0) ? B : addScaled(A, B, 1); }
Term operator-(Term A, Term B) { return B.is(0) ? A : addScaled(A, B, -1); }
Term operator*(Term A, Int Factor) {
  return Factor == 1 ? A : addScaled(A.pool().constant(0), A, Factor);
}

Term operator*(Term A, Term B) {
  if (A->Parts.empty())
    return B * A->Constant;
  Term Product = A * B->Constant;
  for (const Monomial &Right : B->Parts) {
    Product = addScaled(Product, Right.Variable->Self,
                        Interval::multiply(A->Constant, Right.Coefficient));
    for (const Monomial &Left : A->Parts)
      Product = addScaled(Product, A.pool().product(Left.Variable, Right.Variable)->Self,
                          Interval::multiply(Left.Coefficient, Right.Coefficient));
  }
  return Product;
}

} // namespace cudalint::analysis
