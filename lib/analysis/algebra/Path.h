// What the branches taken so far say about terms.
#pragma once

#include "analysis/algebra/IntMap.h"
#include "analysis/algebra/Term.h"

#include "llvm/ADT/SmallVector.h"

#include <deque>

namespace cudalint::analysis {

class Path;

/// Owns the steps of all paths.
class PathArena {
public:
  explicit PathArena(Terms &Pool) : Pool(Pool) { Steps.push_back({this}); }
  PathArena(const PathArena &) = delete;
  PathArena &operator=(const PathArena &) = delete;

  Path start();

private:
  friend class Path;
  friend class ConstraintPropagator;
  friend class Bounder;
  struct Step;

  struct Knowledge {
    /// By the Id of a term that has no constant and no common factor.
    IntMap<Interval> Ranges;
    /// Changes with `Ranges`.
    uint32_t Version = 1;
    /// By the Id of a guard: the joins that say more once it is decided.
    IntMap<llvm::SmallVector<const Step *, 2>> Joins;
    unsigned Failures = 0;
    /// How many atoms there were at the last condition, and at the last that was not Free. Tests of
    /// statuses do not count.
    uint32_t LastCondition = 0;
    uint32_t LastDoubt = 0;
  };

  /// A condition that was assumed, or a join of two paths that Condition tells apart.
  struct Step {
    PathArena *Owner = nullptr;
    const Step *Before = nullptr;
    unsigned Depth = 0;
    Term Condition;
    const Step *IfTrue = nullptr;
    const Step *IfFalse = nullptr;
    Knowledge Known;
  };

  Terms &Pool;
  std::deque<Step> Steps;
};

/// Free to copy. It errs only by taking a path for possible that is not.
class Path {
public:
  /// Goes on where Condition is not zero. Returns false, and stays as it was, if that cannot be.
  [[nodiscard]] bool assume(Term Condition);
  std::optional<Path> assuming(Term Condition) const {
    Path Copy = *this;
    return Copy.assume(Condition) ? std::optional(Copy) : std::nullopt;
  }

  Interval range(Term Value) const;
  /// The term with what is decided put in: known atoms, and the arm of each decided choice.
  Term resolve(Term Value) const;
  /// Whether the path has a condition on both a symbol of A and a symbol of B.
  bool relates(Term A, Term B) const;
  /// How many statuses it has found to be failures.
  unsigned failures() const { return Last->Known.Failures; }
  /// Whether the conditions met since the choice was made may, in ways that we cannot see, rule out
  /// one of its arms.
  bool mayHaveDecided(const Atom &Choice) const;

  struct Join;
  static Join join(Path A, Path B);
  /// Pairs of indices such that joining the second into the first, in turn, takes the paths that
  /// parted last first, and leaves one.
  static llvm::SmallVector<std::pair<size_t, size_t>> joinOrder(llvm::ArrayRef<Path> Paths);

private:
  friend class PathArena;
  friend class ConstraintPropagator;
  using Step = PathArena::Step;
  explicit Path(const Step *Last) : Last(Last) {}
  Term resolveAtoms(Term Value) const;

  const Step *Last;
};

struct Path::Join {
  Path Both;
  /// Holds on the first path and not on the second.
  Term Guard;
};

inline Path PathArena::start() { return Path(&Steps.front()); }

} // namespace cudalint::analysis
