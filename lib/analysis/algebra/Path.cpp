#include "analysis/algebra/Path.h"

#include "llvm/ADT/STLExtras.h"

#include <queue>

using namespace llvm;

namespace cudalint::analysis {

/// A guard remembers this many joins, and an assumption replays this many of their steps, so that
/// a function with many branches on one flag stays linear.
constexpr size_t MaxJoinsPerGuard = 4;
constexpr unsigned MaxReplayedSteps = 64;

namespace {

/// A term as Factor * Core + Constant.
struct Scaled {
  Term Core;
  Int Factor;
  Int Constant;

  explicit Scaled(Term Sum)
      : Factor(Sum->Parts[0].Coefficient < 0 ? -Sum.stride() : Sum.stride()),
        Constant(Sum->Constant) {
    if (Sum->Parts.size() == 1)
      Core = Sum->Parts[0].Of->Self;
    else
      Core = exactQuotient(Sum - Constant, Sum.pool().constant(Factor));
  }
};

} // namespace

/// Answers questions from a set of ranges.
class Bounder {
public:
  explicit Bounder(const PathArena::Knowledge &Known)
      : Ranges(Known.Ranges), Version(Known.Version) {}

  Interval range(Term Value) const {
    if (Value->Parts.empty())
      return Interval::point(Value->Constant);
    if (const Atom *Only = Value.atom())
      return range(*Only);
    if (Value->Parts.size() == 1)
      return Value.bounds([&](const Atom &Part) { return range(Part); });
    return Value.pool().answersAbout(Value).Range.get(Version, [&] { return rangeOfSum(Value); });
  }

private:
  Interval rangeOfSum(Term Value) const {
    Interval Bounds = Value.bounds([&](const Atom &Part) { return range(Part); });
    Scaled Form(Value);
    if (const Interval *Known = Ranges.find(Form.Core->Id))
      Bounds = Bounds.meet(*Known * Interval::point(Form.Factor) + Interval::point(Form.Constant));
    return Bounds.meet(rangeFromLowerBounds(Value));
  }

  Interval range(const Atom &Part) const {
    if (Part.Kind < Atom::Product) {
      const Interval *Known = Ranges.find(Part.Self->Id);
      return Known ? *Known : Part.Bounds;
    }
    return Part.Self.pool().answersAbout(Part.Self).Range.get(
        Version, [&] { return rangeOfCompound(Part); });
  }

  Interval rangeOfCompound(const Atom &Part) const {
    const Interval *Known = Ranges.find(Part.Self->Id);
    if (Known && Known->single())
      return *Known;
    Interval Bounds = Known ? *Known : Part.Bounds;
    if (Part.Kind == Atom::Product) {
      Interval Product = Interval::point(1);
      for (const Atom *Factor : Part.Factors)
        Product = Product * range(*Factor);
      return Bounds.meet(Product);
    }
    Interval First = range(Part.Args[0]);
    if (Part.Kind != Atom::Choice)
      return Bounds.meet(
          boundsOfOperation(Part.Kind, First, Part.Args[1] ? range(Part.Args[1]) : Interval()));
    if (First.single())
      return Bounds.meet(range(Part.Args[First.Low != 0 ? 1 : 2]));
    return Bounds.meet(range(Part.Args[1]).hull(range(Part.Args[2])));
  }

  /// Intervals lose that the n of n*n - n is one number. Written in n's excess over its least
  /// value, a term whose coefficients have one sign is bounded by its constant.
  Interval rangeFromLowerBounds(Term Value) const {
    auto Positive = [](const Monomial &Part) { return Part.Coefficient > 0; };
    auto HasOneSign = [&](Term Sum) {
      return all_of(Sum->Parts, Positive) || none_of(Sum->Parts, Positive);
    };
    if (HasOneSign(Value) ||
        none_of(Value->Parts, [](const Monomial &Part) { return Part.Of->Kind == Atom::Product; }))
      return {};
    for (const Monomial &Part : Value->Parts)
      if (any_of(Part.Of->Factors, [&](const Atom *Factor) { return range(*Factor).Low < 0; }))
        return {};
    Term Shifted = Value.map(
        [&](const Atom &Part) { return Part.Self + (Part.isBoolean() ? 0 : range(Part).Low); });
    if (Shifted->Parts.empty() || !HasOneSign(Shifted) ||
        Shifted.findAtom([&](const Atom &Part) { return Part.Bounds == Interval(); }))
      return {};
    return Positive(Shifted->Parts[0]) ? Interval::atLeast(Shifted->Constant)
                                       : Interval::atMost(Shifted->Constant);
  }

  const IntMap<Interval> &Ranges;
  uint32_t Version;
};

/// Adds one fact to a path's knowledge, with what follows from it. Each method returns false on a
/// contradiction.
class ConstraintPropagator {
public:
  explicit ConstraintPropagator(PathArena::Knowledge &Known) : Known(Known) {}

  bool restrict(Term Value, Interval Wanted) {
    if (Value->Parts.empty())
      return Wanted.contains(Value->Constant);
    Scaled Form(Value);
    Interval Before = range(Form.Core);
    Interval Allowed = (Wanted + Interval::point(-Form.Constant)).dividedExactly(Form.Factor);
    Interval After = Before.meet(Allowed);
    if (After.isEmpty())
      return false;
    if (After == Before)
      return true;
    if (After.single() && !Interval::boolean().contains(Before) &&
        range(isZero(Form.Core - After.Low)).High == 0)
      return false;
    Known.Ranges[Form.Core->Id] = After;
    Known.Version = Value.pool().newVersion();
    const Atom *Part = Form.Core.atom();
    if (!Part)
      return true;
    Known.Failures += Part->Meaning == Atom::Status && Before.contains(0) && !After.contains(0);
    return descend(*Part, After) && (!After.single() || resume(Form.Core));
  }

  /// Whether Condition can hold when every status in it is a success.
  static bool allowsSuccess(PathArena::Knowledge Known, Term Condition) {
    ConstraintPropagator Trial(Known);
    Condition.findAtom([&](const Atom &Part) {
      return Part.Meaning == Atom::Status && !Trial.restrict(Part.Self, Interval::point(0));
    });
    return Trial.settle(Condition, true);
  }

  bool watch(const PathArena::Step &Join) {
    if (range(Join.Condition).single())
      return replay(Join);
    auto &Joins = Known.Joins[Scaled(Join.Condition).Core->Id];
    if (Joins.size() == MaxJoinsPerGuard)
      Joins.erase(Joins.begin());
    Joins.push_back(&Join);
    return true;
  }

private:
  Interval range(Term Value) const { return Bounder(Known).range(Value); }
  bool settle(Term Condition, bool Holds) { return restrict(Condition, Interval::point(Holds)); }

  bool descend(const Atom &Part, Interval Bounds) {
    Term A = Part.Args[0];
    Term B = Part.Args[1];
    switch (Part.Kind) {
    case Atom::NonNegative:
      return restrict(A, Bounds.Low == 1 ? Interval::atLeast(0) : Interval::atMost(-1));
    case Atom::IsZero:
      return Bounds.Low == 1 ? restrict(A, Interval::point(0)) : excludeZero(A);
    case Atom::Min:
      return restrict(A, Interval::atLeast(Bounds.Low)) &&restrict(B,
                                                                   Interval::atLeast(Bounds.Low));
    case Atom::Max:
      return restrict(A, Interval::atMost(Bounds.High)) &&restrict(B,
                                                                   Interval::atMost(Bounds.High));
    case Atom::Product:
      return Bounds.Low < 1 ||
             all_of(Part.Factors, [&](const Atom *Factor) { return excludeZero(Factor->Self); });
    case Atom::Choice:
      return narrowChoice(
          Part, [&](Term Arm) { return !range(Arm).meet(Bounds).isEmpty(); },
          [&](Term Arm) { return restrict(Arm, Bounds); });
    default:
      return true;
    }
  }

  /// Decides a choice if only one arm is possible, and then constrains that arm.
  bool narrowChoice(const Atom &Choice, function_ref<bool(Term)> IsPossible,
                    function_ref<bool(Term)> Constrain) {
    Interval Guard = range(Choice.Args[0]);
    bool MayBeFirst = Guard.High == 1 && IsPossible(Choice.Args[1]);
    bool MayBeSecond = Guard.Low == 0 && IsPossible(Choice.Args[2]);
    if (MayBeFirst == MayBeSecond)
      return MayBeFirst;
    return settle(Choice.Args[0], MayBeFirst) && Constrain(Choice.Args[MayBeFirst ? 1 : 2]);
  }

  bool excludeZero(Term Value) {
    Interval Bounds = range(Value);
    if (Bounds.Low == 0 || Bounds.High == 0)
      return restrict(Value, Bounds.Low == 0 ? Interval::atLeast(1) : Interval::atMost(-1));
    const Atom *Choice = Value->Parts.size() == 1 ? Value->Parts[0].Of : nullptr;
    if (!Choice || Choice->Kind != Atom::Choice)
      return true;
    auto With = [&](Term Arm) { return Arm * Value->Parts[0].Coefficient + Value->Constant; };
    return narrowChoice(
        *Choice, [&](Term Arm) { return range(With(Arm)) != Interval::point(0); },
        [&](Term Arm) { return settle(isZero(With(Arm)), false); });
  }

  bool resume(Term Guard) {
    const auto *Waiting = Known.Joins.find(Guard->Id);
    if (!Waiting)
      return true;
    SmallVector<const PathArena::Step *, MaxJoinsPerGuard> Joins(Waiting->begin(), Waiting->end());
    Known.Joins.erase(Guard->Id);
    return all_of(reverse(Joins), [&](const PathArena::Step *Join) { return replay(*Join); });
  }

  /// Learns again what was known on the side of a join that its guard now names.
  bool replay(const PathArena::Step &Join) {
    const PathArena::Step *At = range(Join.Condition).Low == 1 ? Join.IfTrue : Join.IfFalse;
    for (; At != Join.Before && Replayed < MaxReplayedSteps; At = At->Before) {
      ++Replayed;
      if (!(At->IfTrue ? watch(*At) : settle(At->Condition, true)))
        return false;
    }
    return true;
  }

  PathArena::Knowledge &Known;
  unsigned Replayed = 0;
};

bool Path::assume(Term Condition) {
  if (!Interval::boolean().contains(Condition.bounds()))
    Condition = isNonZero(Condition);
  Interval Before = range(Condition);
  if (Before.Low >= 1 || Before.High <= 0)
    return Before.Low >= 1;
  PathArena::Knowledge Known = Last->Known;
  if (!ConstraintPropagator(Known).restrict(Condition, Interval::point(1)))
    return false;
  if (!Condition.findAtom([](const Atom &Part) { return Part.Meaning == Atom::Status; })) {
    Known.LastCondition = Condition.pool().atomCount();
    if (Condition->Known != Certainty::Free)
      Known.LastDoubt = Known.LastCondition;
  } else if (Known.Failures == failures() &&
             !ConstraintPropagator::allowsSuccess(Last->Known, Condition)) {
    ++Known.Failures;
  }
  Last = &Last->Owner->Steps.emplace_back(
      Step{Last->Owner, Last, Last->Depth + 1, Condition, nullptr, nullptr, std::move(Known)});
  return true;
}

bool Path::mayHaveDecided(const Atom &Choice) const {
  bool IsInput = Choice.Args[0]->Known == Certainty::Free;
  return (IsInput ? Last->Known.LastDoubt : Last->Known.LastCondition) > Choice.Id;
}

Interval Path::range(Term Value) const { return Bounder(Last->Known).range(Value); }

Term Path::resolve(Term Value) const {
  if (Value->Parts.empty())
    return Value;
  if (Value->Weight == 1)
    return resolveAtoms(Value);
  return Term(Value.pool().answersAbout(Value).Resolved.get(
      Last->Known.Version, [&] { return resolveAtoms(Value).operator->(); }));
}

Term Path::resolveAtoms(Term Value) const {
  return Value.map([&](const Atom &Part) {
    if (std::optional<Int> Only = range(Part.Self).single())
      return Value.pool().constant(*Only);
    if (!Part.isOperation())
      return Part.Self;
    if (Part.Kind == Atom::Choice) {
      std::optional<Int> Guard = range(Part.Args[0]).single();
      if (Guard)
        return resolve(Part.Args[*Guard != 0 ? 1 : 2]);
      return choice(Part.Args[0], resolve(Part.Args[1]), resolve(Part.Args[2]));
    }
    if (Part.Kind == Atom::Min || Part.Kind == Atom::Max) {
      Interval Gap = range(Part.Args[0] - Part.Args[1]);
      if (Gap.Low >= 0 || Gap.High <= 0)
        return resolve(Part.Args[(Gap.Low >= 0) == (Part.Kind == Atom::Max) ? 0 : 1]);
    }
    // What the path knows of an operation is filed under that very atom.
    if (Last->Known.Ranges.find(Part.Self->Id))
      return Part.Self;
    Term A = resolve(Part.Args[0]);
    Term B = Part.Args[1] ? resolve(Part.Args[1]) : Term();
    return A == Part.Args[0] && B == Part.Args[1] ? Part.Self : apply(Part.Kind, A, B);
  });
}

bool Path::relates(Term A, Term B) const {
  auto Shares = [](Term Condition, Term Other) {
    return Condition.findAtom([&](const Atom &Part) {
      return Part.Kind == Atom::Symbol &&
             Other.findAtom([&](const Atom &Same) { return &Same == &Part; });
    });
  };
  SmallVector<std::pair<const Step *, const Step *>> Stretches{{Last, nullptr}};
  while (!Stretches.empty()) {
    auto [At, End] = Stretches.pop_back_val();
    for (; At != End && At->Condition; At = At->Before) {
      if (Shares(At->Condition, A) && Shares(At->Condition, B))
        return true;
      if (At->IfTrue)
        Stretches.append({{At->IfTrue, At->Before}, {At->IfFalse, At->Before}});
    }
  }
  return false;
}

Path::Join Path::join(Path A, Path B) {
  const Step *Common[2] = {A.Last, B.Last};
  const Step *First[2] = {nullptr, nullptr};
  Certainty Worst = Certainty::Free;
  while (Common[0] != Common[1]) {
    bool Side = Common[1]->Depth > Common[0]->Depth;
    First[Side] = std::exchange(Common[Side], Common[Side]->Before);
    Worst = std::max(Worst, First[Side]->Condition->Known);
  }
  const Step *Fork = Common[0];
  PathArena &Owner = *Fork->Owner;
  bool AreOpposite = First[0] && First[1] && !First[0]->IfTrue && !First[1]->IfTrue &&
                     First[0]->Condition == negation(First[1]->Condition);
  if (!First[0] && !First[1])
    Worst = Certainty::Forgotten;
  Term Guard = AreOpposite ? First[0]->Condition : Owner.Pool.symbol(Interval::boolean(), Worst);
  if (AreOpposite && First[0] == A.Last && First[1] == B.Last &&
      A.failures() == Fork->Known.Failures)
    return {Path(Fork), Guard};

  Step &Joined = Owner.Steps.emplace_back(
      Step{&Owner, Fork, Fork->Depth + 1, Guard, A.Last, B.Last, Fork->Known});
  ConstraintPropagator(Joined.Known).watch(Joined);
  Joined.Known.Failures = std::min(A.failures(), B.failures());
  return {Path(&Joined), Guard};
}

SmallVector<std::pair<size_t, size_t>> Path::joinOrder(ArrayRef<Path> Paths) {
  if (Paths.size() == 2)
    return {{0, 1}};
  // All paths walk back together, the deepest first, and join where they meet.
  SmallVector<std::pair<size_t, size_t>> Order;
  DenseMap<const Step *, size_t> Visitor;
  SmallVector<const Step *> At(Paths.size());
  std::priority_queue<std::pair<unsigned, size_t>> Deepest;
  auto Arrive = [&](size_t Index, const Step *Where) {
    auto [Earlier, IsFirst] = Visitor.try_emplace(Where, Index);
    At[Index] = Where;
    if (IsFirst)
      Deepest.emplace(Where->Depth, Index);
    else
      Order.emplace_back(Earlier->second, Index);
  };
  for (auto [Index, Each] : enumerate(Paths))
    Arrive(Index, Each.Last);
  while (Deepest.size() > 1) {
    size_t Index = Deepest.top().second;
    Deepest.pop();
    Arrive(Index, At[Index]->Before);
  }
  return Order;
}

} // namespace cudalint::analysis
