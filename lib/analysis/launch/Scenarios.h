// Numbers for the sizes that a launch leaves open. With them, a kernel's indices are linear.
#pragma once

#include "analysis/launch/LaunchValues.h"
#include "analysis/solver/Formula.h"

#include "llvm/ADT/SetVector.h"

namespace cudalint::analysis {

using SymbolSet = llvm::SmallSetVector<const Atom *, 4>;

/// Adds the symbols of a term, which may be null.
void addSymbols(Term Value, SymbolSet &Into);
SymbolSet symbolsOf(Term Value);

/// A kind of values to try. Each moves to the nearest that the host's conditions allow.
enum class Scenario : uint8_t {
  /// Primes, which no block divides: all the same, and unequal in both orders.
  Equal,
  Rising,
  Falling,
  /// The same, but larger, which tells a fault from an input that is merely too small.
  LargeEqual,
  LargeRising,
  LargeFalling,
  /// A power of two, and a multiple of the other usual blocks.
  PowerOfTwo,
  Multiple,
  /// The least block, with primes for the other sizes.
  OneThread,
  /// Less than any limit that the host may set.
  Tiny,
  /// More than any usual grid has threads.
  Vast,
  /// So that a product of one, two, three or four of them just passes 32 bits.
  WrapsAlone,
  WrapsInTwos,
  WrapsInThrees,
  WrapsInFours,
};

class Scenarios {
public:
  Scenarios(const LaunchValues &Values, llvm::ArrayRef<KernelInput> Inputs);

  /// Whether CUDA refuses the launch whatever the values are, as for a grid of 0.
  bool isRefused() const;
  /// Starts the symbols that are no sizes from a larger value in all later choices. Moving one at a
  /// time cannot mend `(argc > 1 ? mode : 0) == 2` from an `argc` of 1. False if done before.
  bool startHigher() { return std::exchange(OtherStart, 64) == 1; }

  /// Nothing if no values of this kind were found with which the launch is made and accepted.
  std::optional<Assignment> choose(Scenario Kind) const;

  /// Values for a replay: `Side` for the sizes that the block is made of, and for the others a
  /// power of two, or different multiples of it.
  std::optional<Assignment> chooseForBlock(Int Side, bool AreEqual) const;
  /// The same, with the others at a block and a half, so that a loop over them ends within a block.
  std::optional<Assignment> chooseForPartialPass(Int Side) const;

  /// What the host's path says of the launch's symbols.
  const Formula &pathConditions() const { return OfPath; }
  /// Whether the path tests a value that is not followed, such as `log2(n)` or `isSmall(n)`, and
  /// that may have been computed from one of the symbols.
  bool mayHaveUnseenLimit() const { return MayHaveUnseenLimit; }
  /// Adds each symbol that one of those conditions compares with one that is in the set.
  void addRelated(SymbolSet &Symbols) const;
  /// Whether CUDA chose it, as the pitch of an allocation.
  bool isPitch(const Atom &Symbol) const { return Pitches.contains(&Symbol); }

private:
  Int preferred(Scenario Kind, const Atom &Symbol) const;
  std::optional<Assignment> chooseNear(llvm::function_ref<Int(const Atom &)> Wanted) const;

  Formula OfPath;
  /// Those, and that CUDA accepts the launch.
  Formula Conditions;
  SymbolSet Symbols, Pitches, Exponents, OfBlock;
  /// The divisions of one size by others.
  SymbolSet Quotients;
  /// The most symbols that one size is a product of.
  size_t Degree = 1;
  Int OtherStart = 1;
  bool MayHaveUnseenLimit = false;
};

} // namespace cudalint::analysis
