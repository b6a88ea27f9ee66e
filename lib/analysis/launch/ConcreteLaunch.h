// A launch whose sizes are all numbers, and questions about its threads.
#pragma once

#include "analysis/launch/KernelFault.h"
#include "analysis/launch/LaunchValues.h"

namespace cudalint::analysis {

class ConcreteLaunch;

/// The questions that one launch has put to the solver.
struct QuestionBudget {
  unsigned Asked = 0, Unanswered = 0;
};

/// One thread of a launch, which is any of them until it is pinned or found.
class SomeThread {
public:
  explicit SomeThread(ConcreteLaunch &Launch) : Launch(&Launch) {}

  /// Fixes one of the kernel's coordinates or counters, even beyond the launch's shape.
  SomeThread &pin(Term Variable, Int Number);
  /// A term of the kernel's, as it is in this thread.
  Term operator()(Term Value);
  /// The value of a term of the kernel's; nothing if that depends on data. A variable that is
  /// neither pinned nor found is 0.
  std::optional<Int> valueOf(Term Value);
  KernelFault::Position position();

private:
  friend class ConcreteLaunch;
  Term variable(const Atom &Part);

  ConcreteLaunch *Launch;
  llvm::SmallDenseMap<const Atom *, Term, 8> Variables;
  Assignment Found;
};

/// The goal that any thread meets.
inline llvm::SmallVector<Term, 2> noGoal(SomeThread &) { return {}; }

class ConcreteLaunch {
public:
  /// How a condition on data is read.
  enum class Reading : uint8_t {
    /// As false, so a thread that is found is there whatever the data.
    Surely,
    /// As true, so if none is found there is none.
    Possibly,
  };
  /// Gives the conditions that the thread must meet, in terms of its own.
  using Goal = llvm::function_ref<llvm::SmallVector<Term, 2>(SomeThread &)>;

  ConcreteLaunch(const AccessSummary &Kernel, const LaunchValues &Values, Assignment Sizes,
                 QuestionBudget &Budget);

  /// The value of one of the host's terms, which may be null.
  std::optional<Int> valueOf(Term OfHost) const {
    return OfHost ? Sizes.evaluate(OfHost) : std::nullopt;
  }
  Term constant(Int Number) { return Pool.constant(Number); }

  /// A thread like `Start` that gets to the guard and meets the goal. `Subject` is the term of the
  /// kernel's that the goal is about.
  std::optional<SomeThread> findThread(SomeThread Start, const Guard *When, Term Subject,
                                       Reading Data, Goal Wanted);
  std::optional<SomeThread> findThread(const Guard *When, Term Subject, Goal Wanted) {
    return findThread(SomeThread(*this), When, Subject, Reading::Surely, Wanted);
  }
  /// Two threads that may both get to the guard, differ in one of `Coordinates`, and agree in each
  /// of `Shared`.
  std::optional<std::pair<SomeThread, SomeThread>>
  findTwoThreads(const Guard *When, llvm::ArrayRef<Term> Coordinates, llvm::ArrayRef<Term> Shared);
  /// Whether the integers of a thread that was found fit their types on the way to the access.
  bool keepsToWidths(SomeThread &Thread, const KernelAccess &Access);

  const Assignment Sizes;
  /// 1 on an axis whose size is not known, as only its first index surely exists.
  Triple Grid = {1, 1, 1}, Block = {1, 1, 1};

private:
  friend class SomeThread;
  Term inputOf(const KernelInput &Input);
  Formula formulaOf(const Guard *Last, const Guard *First, SomeThread &Thread, Reading Data);
  std::optional<Assignment> solveFor(Formula Conditions, llvm::ArrayRef<Term> Goals);
  std::optional<SomeThread> tryShifts(const SomeThread &Start, const Guard *When,
                                      llvm::ArrayRef<Term> Counters, Reading Data, Goal Wanted,
                                      unsigned &Tried);

  const AccessSummary &Kernel;
  const LaunchValues &Values;
  QuestionBudget &Budget;
  Terms Pool;
};

} // namespace cudalint::analysis
