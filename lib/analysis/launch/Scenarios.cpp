#include "analysis/launch/Scenarios.h"

#include "analysis/kernel/Hardware.h"
#include "analysis/queries/Witnesses.h"
#include "analysis/solver/Repair.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

/// Every GPU's pitches are multiples of this.
constexpr Int PitchAlignment = 512;
/// No GPU lets a block have more shared memory.
constexpr Int MaxSharedBytes = 227 << 10;

void addSymbols(Term Value, SymbolSet &Into) {
  if (Value)
    Value.findAtom([&](const Atom &Part) {
      if (isVariable(Part))
        Into.insert(&Part);
      return false;
    });
}

SymbolSet symbolsOf(Term Value) {
  SymbolSet Symbols;
  addSymbols(Value, Symbols);
  return Symbols;
}

/// The newest symbol in its size, if the call that allocated it also gave out a number.
static const Atom *pitchOf(const LaunchValues::Input &Given) {
  Site Origin = Given.Bytes && Given.Target ? Given.Target->Origin : Site();
  const Routine *Allocator = Origin ? Origin.Frame->Running->callee(*Origin.Step) : nullptr;
  if (!Allocator || !Allocator->Entry ||
      none_of(Allocator->Entry->Operands,
              [](const api::Operand &Output) { return static_cast<bool>(Output.AtLeast); }))
    return nullptr;
  SymbolSet Symbols = symbolsOf(Given.Bytes);
  return Symbols.empty() ? nullptr : *std::ranges::max_element(Symbols, {}, &Atom::Id);
}

static bool testsUnseenValueAfter(Path Constraints, const Atom &Oldest) {
  auto IsUnseen = [&](const Atom &Part) {
    return Part.Kind == Atom::Symbol && Part.Id > Oldest.Id && Part.Meaning != Atom::Status &&
           Part.Self->Confidence != Certainty::Free;
  };
  for (std::optional<Path::Entry> Step = Constraints.newest(); Step; Step = Step->Before.newest())
    if (!Step->Arms && Step->Condition.findAtom(IsUnseen))
      return true;
  return false;
}

Scenarios::Scenarios(const LaunchValues &Values, ArrayRef<KernelInput> Inputs) {
  SmallVector<Term> Sizes;
  LaunchValues::forEachTerm(Values, [&](Term Value) {
    if (!Value || Value.constant())
      return;
    Sizes.push_back(Value);
    addSymbols(Value, Symbols);
    for (const Monomial &Part : Value->Parts)
      Degree = std::max(Degree, Part.Variable->Factors.size());
    Value.findAtom([&](const Atom &Part) {
      if (Part.Kind == Atom::ShiftLeft || Part.Kind == Atom::ShiftRight)
        addSymbols(Part.Args[1], Exponents);
      return false;
    });
  });
  if (!Sizes.empty())
    OfPath = conditionsOn(Values.Constraints, Sizes);
  MayHaveUnseenLimit =
      !Symbols.empty() &&
      testsUnseenValueAfter(Values.Constraints, **std::ranges::min_element(Symbols, {}, &Atom::Id));

  // A long one sums up a whole `switch` that is over, and all values get past it by some arm.
  erase_if(OfPath.Operands, [](const Formula &Clause) {
    constexpr size_t Longest = 12;
    size_t Length = 0;
    Clause.forEachCondition([&](Term) { ++Length; });
    return Length > Longest;
  });

  Conditions = OfPath;
  Terms &Pool = Values.Case.pool();
  auto Require = [&](Term Condition) {
    if (!Condition.is(1))
      Conditions.Operands.push_back(Formula::holds(Condition));
  };
  auto RequireWithin = [&](Term Value, Interval Allowed) {
    if (!Value)
      return;
    Require(isAtMost(Pool.constant(Allowed.Low), Value));
    Require(isAtMost(Value, Pool.constant(Allowed.High)));
  };
  // Nearly all are counts, for which a negative value would be a false witness.
  for (const Atom *Symbol : Symbols)
    if (Symbol->Bounds.High >= 0)
      Require(isAtMost(Pool.constant(0), Symbol->Self));
  Term Threads = Pool.constant(1);
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    RequireWithin(Values.Grid[Axis], {1, MaxGrid[Axis]});
    RequireWithin(Values.Block[Axis], {1, MaxBlock[Axis]});
    addSymbols(Values.Block[Axis], OfBlock);
    Threads = Values.Block[Axis] ? Threads * Values.Block[Axis] : Threads;
  }
  for (Term Size : Sizes)
    Size.findAtom([&](const Atom &Part) {
      const Atom *Total = Part.Kind == Atom::Div ? Part.Args[0].atom() : nullptr;
      if (Total && isVariable(*Total) && !OfBlock.contains(Total) && !Part.Args[1].constant())
        Quotients.insert(&Part);
      return false;
    });
  RequireWithin(Threads, {1, MaxThreads});
  RequireWithin(Values.SharedBytes, {0, MaxSharedBytes});
  for (auto [Given, Input] : zip(Values.Inputs, Inputs)) {
    if (Input.Ty->Kind == ir::Type::Integer && Given.Number && !Given.Number.constant())
      RequireWithin(Given.Number, boundsOf(*Input.Ty));
    if (Given.Bytes)
      Require(isPositive(Given.Bytes));
    if (const Atom *Pitch = pitchOf(Given); Pitch && Pitches.insert(Pitch))
      Require(isZero(apply(Atom::Rem, Pitch->Self, Pool.constant(PitchAlignment))));
  }
}

Int Scenarios::preferred(Scenario Kind, const Atom &Symbol) const {
  struct Scale {
    std::array<Int, 4> Primes, LargePrimes;
    Int PowerOfTwo, Multiple, Vast;
  };
  // The more factors a size has, the smaller each must be for an `int` to hold it.
  static constexpr Scale Scales[] = {
      {{1031, 1543, 2063, 2579}, {20011, 26003, 32003, 38011}, 4096, 15360, 100'000'007},
      {{1031, 1543, 2063, 2579}, {20011, 26003, 32003, 38011}, 4096, 15360, 20011},
      {{131, 197, 263, 331}, {521, 647, 773, 907}, 512, 960, 521},
      {{37, 43, 53, 61}, {101, 113, 131, 151}, 128, 96, 101}};
  const Scale &Numbers = Scales[std::min(Degree, std::size(Scales)) - 1];
  const auto *Place = find(Symbols, &Symbol);
  // A symbol that only the path mentions, a pitch and an exponent are best small.
  if (Place == Symbols.end() || isPitch(Symbol))
    return isPitch(Symbol) ? 1 : OtherStart;
  if (Exponents.contains(&Symbol))
    return Kind >= Scenario::LargeEqual && Kind <= Scenario::LargeFalling ? 14 : 12;
  size_t Rank = (Place - Symbols.begin()) % 4;
  size_t Reversed = (Symbols.end() - Place - 1) % 4;
  switch (Kind) {
  case Scenario::Equal:
    return Numbers.Primes[0];
  case Scenario::Rising:
    return Numbers.Primes[Rank];
  case Scenario::Falling:
    return Numbers.Primes[Reversed];
  case Scenario::LargeEqual:
    return Numbers.LargePrimes[0];
  case Scenario::LargeRising:
    return Numbers.LargePrimes[Rank];
  case Scenario::LargeFalling:
    return Numbers.LargePrimes[Reversed];
  case Scenario::PowerOfTwo:
    return Numbers.PowerOfTwo;
  case Scenario::Multiple:
    return Numbers.Multiple;
  case Scenario::OneThread:
    return OfBlock.contains(&Symbol) ? 1 : Numbers.Primes[0];
  case Scenario::Tiny:
    return 3;
  case Scenario::Vast:
    return Numbers.Vast;
  case Scenario::WrapsAlone:
    return 5'000'000'000;
  case Scenario::WrapsInTwos:
    return 70'000;
  case Scenario::WrapsInThrees:
    return 1700;
  case Scenario::WrapsInFours:
    return 260;
  }
  return 1;
}

bool Scenarios::isRefused() const {
  return any_of(Conditions.Operands,
                [](const Formula &Clause) { return Clause.Condition && Clause.Condition.is(0); });
}

std::optional<Assignment> Scenarios::choose(Scenario Kind) const {
  return chooseNear([&](const Atom &Symbol) { return preferred(Kind, Symbol); });
}

/// A launch may count the matrices of a batch as `total / (rows * columns)`. With like values for
/// all three there is at most one, and a loop over them never gets to its second pass.
static void enlargeTotals(ArrayRef<const Atom *> Quotients, Assignment &Sizes) {
  constexpr Int Several = 4;
  for (const Atom *Quotient : Quotients) {
    std::optional<Int> Count = Sizes.evaluate(Quotient->Self);
    std::optional<Int> Divisor = Sizes.evaluate(Quotient->Args[1]);
    const Atom &Total = *Quotient->Args[0].atom();
    if (Count && Divisor && *Count < Several && *Divisor > 0 &&
        *Divisor <= Total.Bounds.High / Several)
      Sizes.set(Total, Several * *Divisor);
  }
}

std::optional<Assignment> Scenarios::chooseForBlock(Int Side, bool AreEqual) const {
  auto Usual = [&](const Atom &Symbol) {
    Int Factor = AreEqual || Exponents.contains(&Symbol)
                     ? 1
                     : 1 + (find(Symbols, &Symbol) - Symbols.begin()) % 5;
    return OfBlock.contains(&Symbol) ? Side : Factor * preferred(Scenario::PowerOfTwo, Symbol);
  };
  if (!Quotients.empty()) {
    Assignment Sizes;
    for (const Atom *Symbol : Symbols)
      Sizes.set(*Symbol, std::clamp(Usual(*Symbol), Symbol->Bounds.Low, Symbol->Bounds.High));
    enlargeTotals(Quotients.getArrayRef(), Sizes);
    if (std::optional<Assignment> Enlarged = chooseNear([&](const Atom &Symbol) {
          return Sizes.evaluate(Symbol.Self).value_or(Usual(Symbol));
        }))
      return Enlarged;
  }
  return chooseNear(Usual);
}

std::optional<Assignment> Scenarios::chooseForPartialPass(Int Side) const {
  return chooseNear([&](const Atom &Symbol) {
    return OfBlock.contains(&Symbol)     ? Side
           : Exponents.contains(&Symbol) ? preferred(Scenario::PowerOfTwo, Symbol)
                                         : Side + Side / 2;
  });
}

std::optional<Assignment> Scenarios::chooseNear(function_ref<Int(const Atom &)> Wanted) const {
  auto Preferred = [&](const Atom &Symbol) {
    return std::clamp(Wanted(Symbol), Symbol.Bounds.Low, Symbol.Bounds.High);
  };
  std::optional<Assignment> Values = repair(Conditions, Preferred, Symbols.getArrayRef());
  for (const Atom *Symbol : Symbols)
    if (Values && !Values->has(*Symbol))
      Values->set(*Symbol, Preferred(*Symbol));
  return Values;
}

void Scenarios::addRelated(SymbolSet &Known) const {
  SymbolSet Related;
  for (const Formula &Clause : OfPath.Operands) {
    SymbolSet Compared = symbolsOf(Clause.Condition);
    // That a sum or a product fits its type, or the GPU's memory, ties no size to another.
    const Atom *Test = Clause.Condition && !Clause.Condition.atom()
                           ? negation(Clause.Condition).atom()
                       : Clause.Condition ? Clause.Condition.atom()
                                          : nullptr;
    bool IsOneSided =
        Test && Test->Kind == Atom::NonNegative &&
        all_of(Test->Args[0]->Parts, [](const Monomial &Part) { return Part.Coefficient > 0; });
    if (!IsOneSided && any_of(Compared, [&](const Atom *Symbol) { return Known.contains(Symbol); }))
      Related.insert_range(Compared);
  }
  Known.insert_range(Related);
}

} // namespace cudalint::analysis
