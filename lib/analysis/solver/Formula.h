// Conditions joined by "and" and "or", and the values of symbols that may satisfy them.
#pragma once

#include "analysis/algebra/Term.h"

#include <vector>

namespace cudalint::analysis {

/// A term would do, but one is forgotten once it grows past a few dozen atoms.
struct Formula {
  enum Kinds : uint8_t { Holds, All, Any };

  Kinds Kind = All;
  /// For Holds: it is not zero.
  Term Condition;
  std::vector<Formula> Operands;

  static Formula holds(Term Condition) { return {Holds, Condition}; }
  /// Visits each condition, in order.
  void forEachCondition(llvm::function_ref<void(Term)> Visit) const;
  /// Appends numbers that are the same only for the same formula.
  void addKey(std::vector<uint32_t> &Key) const;
};

/// Whether the solver chooses its value: a symbol or an address.
inline bool isVariable(const Atom &Part) { return Part.Kind < Atom::Product; }

/// The values of some variables.
class Assignment {
public:
  void set(const Atom &Variable, Int Value) {
    Values[&Variable] = Value;
    Evaluated.clear();
  }
  void add(const Assignment &Other) { Values.insert(Other.Values.begin(), Other.Values.end()); }
  bool has(const Atom &Variable) const { return Values.contains(&Variable); }

  bool operator==(const Assignment &Other) const { return Values == Other.Values; }

  /// Nothing if a variable has no value, or if C leaves the result undefined.
  std::optional<Int> evaluate(Term Value) const;
  bool satisfies(const Formula &Conditions) const;

private:
  std::optional<Int> evaluate(const Atom &Part) const;
  std::optional<Int> operate(const Atom &Part) const;

  llvm::SmallDenseMap<const Atom *, Int, 4> Values;
  /// The results of long operations. Steps such as `x |= x >> 1` each use the last result twice.
  mutable llvm::DenseMap<const Atom *, Int> Evaluated;
};

} // namespace cudalint::analysis
