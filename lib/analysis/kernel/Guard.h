// The condition under which a thread gets to a place in a kernel.
#pragma once

#include "analysis/algebra/Term.h"
#include "ir/Instruction.h"

#include <deque>

namespace cudalint::analysis {

/// `Left < Right`, or `Left <= Right`, as the program compares them.
struct Comparison {
  Term Left, Right;
  bool IsStrict = true;

  explicit operator bool() const { return static_cast<bool>(Left); }
  Comparison negated() const { return {Right, Left, !IsStrict}; }
};

/// One clause, and all those before it. Null always holds.
///
/// A `Path` will not do: it may accept what cannot happen, and a witness needs the exact condition.
struct Guard {
  const Guard *Before = nullptr;
  /// The clause is this condition, or else that one of `Arms` holds. Each goes on from `Before`.
  Term Condition;
  const Guard *Arms[2] = {};
  /// If the condition compares two integers for order, those.
  Comparison Test;
  /// Null for a clause that the executor adds itself.
  const ir::Instruction *Branch = nullptr;
  /// The first clause of the branch's other arm, and what tells this arm from that one.
  const Guard *Otherwise = nullptr;
  Term Selector;
  /// It decides how many passes a loop makes.
  bool IsLoopTest = false;
  /// The part of the ways on from `Before` that it admits, if each branch divides them evenly. Once
  /// the arms of a join add up to 1, all threads are together again.
  double Share = 1;
  unsigned Depth = 0;
};

/// Visits the clauses that `Last` has beyond `First`, the newest first.
inline void forEachClause(const Guard *Last, const Guard *First,
                          llvm::function_ref<void(const Guard &)> Visit) {
  for (; Last != First; Last = Last->Before)
    Visit(*Last);
}
/// Visits the conditions of a clause, those within its arms too.
void forEachCondition(const Guard &Clause, llvm::function_ref<void(const Guard &)> Visit);
/// The same, for all the clauses that `Last` has beyond `First`.
void forEachCondition(const Guard *Last, const Guard *First,
                      llvm::function_ref<void(const Guard &)> Visit);
/// The longest guard that both begin with.
const Guard *commonGuard(const Guard *A, const Guard *B);

/// Makes and owns guards.
class Guards {
public:
  /// Returns the guards under which `Clause.Condition` does and does not hold.
  std::pair<const Guard *, const Guard *> fork(Guard Clause);
  /// Adds a condition that has no other arm.
  const Guard *require(const Guard *Before, Term Condition, bool IsLoopTest = false);
  const Guard *either(const Guard *Before, const Guard *A, const Guard *B, bool IsLoopTest = false);

  struct Join {
    const Guard *Both;
    /// Holds under the first guard, and not under the second.
    Term Selector;
  };
  /// No thread may satisfy both.
  Join join(const Guard *A, const Guard *B, Terms &Pool);

private:
  Guard &add(Guard Clause);
  const Guard *addParts(Guard &Whole);

  std::deque<Guard> Clauses;
};

} // namespace cudalint::analysis
