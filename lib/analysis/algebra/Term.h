// Integers, conditions and addresses as polynomials over atoms. Equal terms are the same pointer.
#pragma once

#include "analysis/algebra/Interval.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Allocator.h"

namespace cudalint::analysis {

struct Atom;
class Terms;

/// How far the values that a symbol can take are independent of everything else.
enum class Certainty : uint8_t {
  /// An input: any value within its bounds can occur.
  Free,
  /// Set by code that we did not see, which may tie it to other values.
  Unseen,
  /// The analysis gave up on it. It may well equal another term.
  Forgotten,
};

struct Monomial {
  Int Coefficient;
  const Atom *Variable;

  bool operator==(const Monomial &) const = default;
};

/// Caches a result for the last two versions of a path's constraints; two, because a merge
/// alternates between two paths.
template <typename T> class Memo {
public:
  template <typename Function> T get(uint32_t Version, Function Compute) {
    for (bool Slot : {false, true})
      if (Versions[Slot] == Version)
        return Results[Newest = Slot];
    T Result = Compute();
    Newest = !Newest;
    Versions[Newest] = Version;
    return Results[Newest] = Result;
  }

private:
  T Results[2] = {};
  uint32_t Versions[2] = {};
  bool Newest = false;
};

struct Polynomial {
  Int Constant;
  /// In order of Atom::Id.
  llvm::ArrayRef<Monomial> Parts;
  Terms *Pool;
  const Polynomial *NextInBucket;
  uint32_t Id;
  /// The number of atoms in its expression tree.
  uint32_t Weight;
  /// The certainty of its least certain symbol.
  Certainty Confidence;
  bool HasChoice;
  bool HasAddress;
  /// Allocated on the first query about a term that is more than a symbol.
  struct QueryCache {
    Memo<Interval> Range;
    Memo<const Polynomial *> Resolved;
  } mutable *Cache = nullptr;
};

/// A handle to an interned polynomial. A null Term usually means "not known".
class Term {
public:
  Term() = default;
  explicit Term(const Polynomial *Node) : Node(Node) {}

  explicit operator bool() const { return Node != nullptr; }
  bool operator==(const Term &) const = default;
  const Polynomial *operator->() const { return Node; }
  Terms &pool() const { return *Node->Pool; }

  std::optional<Int> constant() const {
    return Node->Parts.empty() ? std::optional(Node->Constant) : std::nullopt;
  }
  bool is(Int Value) const { return Node && Node->Parts.empty() && Node->Constant == Value; }
  /// The atom, if the term is exactly one atom; else null.
  const Atom *atom() const {
    bool IsAtom = Node->Constant == 0 && Node->Parts.size() == 1 && Node->Parts[0].Coefficient == 1;
    return IsAtom ? Node->Parts[0].Variable : nullptr;
  }
  /// The greatest common divisor of the coefficients; 0 for a constant.
  Int stride() const;
  /// Calls Visit on every atom, those within others too, until it returns true.
  const Atom *findAtom(llvm::function_ref<bool(const Atom &)> Visit) const;
  /// Replaces each top-level atom. Does not descend into the arguments of operations.
  Term map(llvm::function_ref<Term(const Atom &)> Replace) const;
  /// The bounds that follow from those of its atoms.
  Interval bounds(llvm::function_ref<Interval(const Atom &)> BoundsOf) const;
  Interval bounds() const;

private:
  const Polynomial *Node = nullptr;
};

/// A variable of the polynomials: a symbol, an address, or an operation that is not linear.
struct Atom {
  enum Kinds : uint8_t {
    Symbol,
    /// Where the object `Subject` begins.
    Address,
    /// Of two or more atoms that are no products.
    Product,
    /// As C computes them, on Args[0] and Args[1].
    Div,
    Rem,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
    /// Predicates on Args[0], with the value 1 or 0.
    NonNegative,
    IsZero,
    /// Args[0] ? Args[1] : Args[2].
    Choice,
  };
  /// What a symbol stands for, where that matters. The Subject of a Downloaded integer is the
  /// `Site` of the copy that brought it from the device; of a tensor's size, its `Measure`.
  enum Meanings : uint8_t { Plain, Status, Uninitialized, Downloaded, OfTensor };

  Interval Bounds;
  Term Self;
  Term Args[3];
  /// Of a product; any other atom is its own only factor.
  llvm::ArrayRef<const Atom *> Factors;
  llvm::StringRef Name;
  /// What the analysis knows of an address or a symbol with a meaning.
  const void *Subject = nullptr;
  uint32_t Id = 0;
  Kinds Kind = Symbol;
  Meanings Meaning = Plain;

  bool isOperation() const { return Kind > Product; }
  bool isBoolean() const { return Interval::boolean().contains(Bounds); }
};

/// The bounds of an operation's result, from those of its arguments.
Interval boundsOfOperation(Atom::Kinds Kind, Interval A, Interval B);

/// Makes and owns terms.
class Terms {
public:
  Term constant(Int Value) {
    if (Value < 0 || Value >= Int(std::size(SmallConstants)))
      return polynomial(Value, {});
    Term &Cached = SmallConstants[static_cast<size_t>(Value)];
    return Cached ? Cached : Cached = polynomial(Value, {});
  }
  Term symbol(Interval Bounds, Certainty Level, llvm::StringRef Name = {},
              Atom::Meanings Meaning = Atom::Plain, const void *Subject = nullptr);
  Term forgotten(Interval Bounds = {}) { return symbol(Bounds, Certainty::Forgotten); }
  /// An address that cannot be null is that of an object which overlaps no other.
  Term address(const void *Object, bool MayBeNull, Certainty Level);
  /// The number of atoms so far. Later ones have an Id at least this great.
  uint32_t atomCount() const { return AtomCount; }

  /// Parts must be in order, and have no coefficient of 0.
  Term polynomial(Int Constant, llvm::ArrayRef<Monomial> Parts);
  const Atom *product(const Atom *A, const Atom *B);
  const Atom *product(llvm::ArrayRef<const Atom *> Factors);
  /// Interns the operation without simplifying it; see `apply`.
  Term operation(Atom::Kinds Kind, Term A, Term B = {}, Term C = {});

  /// A fresh version number for a path's constraints. Version 1 is the empty set.
  uint32_t newVersion() { return ++LastVersion; }
  Polynomial::QueryCache &cacheFor(Term Value) {
    if (!Value->Cache)
      Value->Cache = new (Arena.Allocate<Polynomial::QueryCache>()) Polynomial::QueryCache();
    return *Value->Cache;
  }

private:
  Atom &makeAtom(Atom::Kinds Kind, Interval Bounds, Certainty Level);

  llvm::BumpPtrAllocator Arena;
  llvm::DenseMap<uint64_t, const Polynomial *> Polynomials;
  llvm::DenseMap<llvm::ArrayRef<const Atom *>, const Atom *> Products;
  llvm::DenseMap<std::tuple<unsigned, uint32_t, uint32_t, uint32_t>, Term> Operations;
  uint32_t AtomCount = 0;
  uint32_t PolynomialCount = 0;
  uint32_t LastVersion = 1;
  Term SmallConstants[257];
};

Term operator+(Term A, Term B);
Term operator-(Term A, Term B);
Term operator*(Term A, Term B);
Term operator*(Term A, Int Factor);
inline Term operator+(Term A, Int B) {
  return B == 0 ? A : A.pool().polynomial(A->Constant + B, A->Parts);
}
inline Term operator-(Term A, Int B) { return A + -B; }
inline Term operator-(Term A) { return A * -1; }

/// An operation on one to three terms, simplified.
Term apply(Atom::Kinds Kind, Term A, Term B = {}, Term C = {});
/// A / B if B divides each part of A, else nothing.
Term exactQuotient(Term A, Term B);

// Conditions are terms that are 0 or 1.
inline Term isZero(Term A) { return apply(Atom::IsZero, A); }
inline Term negation(Term Condition) { return -Condition + 1; }
inline Term isNonZero(Term A) { return negation(isZero(A)); }
inline Term isAtMost(Term A, Term B) { return apply(Atom::NonNegative, B - A); }
inline Term isLess(Term A, Term B) { return isAtMost(A + 1, B); }
inline Term isPositive(Term A) { return apply(Atom::NonNegative, A - 1); }
inline Term choice(Term Condition, Term IfTrue, Term IfFalse) {
  return apply(Atom::Choice, Condition, IfTrue, IfFalse);
}

} // namespace cudalint::analysis
