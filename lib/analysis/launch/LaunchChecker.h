// Holds a kernel's accesses against one case of a launch.
#pragma once

#include "analysis/launch/ConcreteLaunch.h"
#include "analysis/launch/Scenarios.h"

#include <map>

namespace cudalint::analysis {

/// The conditions that limit a value in a kernel.
struct Limiters {
  /// The coordinates and counters of the value, and those that its guard ties to them.
  SymbolSet Variables;
  /// The conditions on those variables, and the guard's others.
  llvm::SmallVector<const Guard *> Own, Others;
};

Limiters findLimiters(Term Value, const Guard *When);
/// Whether the term has `threadIdx` or `blockIdx` of any axis in it.
bool mentions(Term Value, ir::Coordinate Variable);
/// The innermost place on the way to a site where a finding or a note may stand; empty if none.
KernelFault::Place placeToShow(const DeviceSite &Where);
/// The quotient in a size of the grid that is rounded up, as in `(n + 255) / 256`; or null.
const Atom *findRoundedQuotient(Term GridSize);

/// What one scenario shows. A fault whose witness needs an integer to wrap shows nothing.
struct Trial {
  std::optional<KernelFault> Fault;
  bool IsTelling = true;
};

/// For which values of its sizes something fails.
struct Pattern {
  enum Kinds : uint8_t {
    Never,
    /// Only where two of them differ.
    WhenUnequal,
    /// Not where they are multiples of the block.
    WhenRagged,
    Always,
  };

  Kinds Kind = Never;
  KernelFault Example;
};

class LaunchChecker {
public:
  LaunchChecker(const AccessSummary &Kernel, const LaunchValues &Values, const Scenarios &Sizes)
      : Kernel(Kernel), Symbols(Kernel.Symbols), Values(Values), Sizes(Sizes) {}

  /// Null if the scenario cannot happen.
  ConcreteLaunch *launchFor(Scenario Kind);
  /// Tries the scenarios that tell the patterns apart. `Open` are the host's symbols that matter.
  Pattern findPattern(const SymbolSet &Open, llvm::function_ref<Trial(ConcreteLaunch &)> Try);

  /// Adds the host's symbols that a term of the kernel's depends on, through the launch's shape and
  /// through its arguments. Either set may be null.
  void addHostSymbols(Term Value, SymbolSet *OfShape, SymbolSet *OfArguments) const;
  SymbolSet hostSymbols(Term Value, llvm::ArrayRef<const Guard *> Conditions = {}) const;
  /// Whether the program's user may choose each of them.
  bool areInputs(const SymbolSet &Open) const;
  /// What the launch gives for a buffer; empty if it is no argument.
  LaunchValues::Input given(const Buffer &Target) const;

  /// A fault at a place, in a thread that was found.
  KernelFault faultAt(KernelFault::Kinds Kind, DeviceSite Where, ConcreteLaunch &Launch,
                      SomeThread &Thread) const;
  KernelFault faultAt(KernelFault::Kinds Kind, const KernelAccess &Access, ConcreteLaunch &Launch,
                      SomeThread &Thread) const;
  void report(KernelFault Fault, const SymbolSet &Open);

  const AccessSummary &Kernel;
  const KernelSymbols &Symbols;
  const LaunchValues &Values;
  const Scenarios &Sizes;
  QuestionBudget Budget;
  std::vector<KernelFault> Faults;

private:
  std::map<Scenario, ConcreteLaunch *> Chosen;
  /// Scenarios with the same numbers share one.
  std::deque<ConcreteLaunch> Launches;
};

// Each adds to `Faults`, and has a file of its own.

void findOverruns(LaunchChecker &Checker);
void findSlipsInGuards(LaunchChecker &Checker);
void findMisalignments(LaunchChecker &Checker);
void findOverflows(LaunchChecker &Checker);
void findUndoneWork(LaunchChecker &Checker);
void findFaultyLoops(LaunchChecker &Checker);

/// Fills in the variable and the bound of the guard that an access lacks, if one would mend it.
/// `Count` is the number of elements, in the host's terms.
void suggestGuard(const LaunchChecker &Checker, const KernelAccess &Access, Term Count,
                  KernelFault &Fault);

} // namespace cudalint::analysis
