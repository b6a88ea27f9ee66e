// Finds a thread whose index does not fit the 32 bits that it is computed in.
#include "analysis/launch/LaunchChecker.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

/// A witness must fit in the memory of a GPU that is in common use.
constexpr Int GpuBytes = Int(80) << 30;

static std::optional<KernelFault> tryLaunch(LaunchChecker &Checker, const KernelAccess &Access,
                                            ConcreteLaunch *Launch) {
  const Widening &Index = *Access.Index;
  Int Capacity =
      Launch ? Launch->valueOf(Checker.given(*Access.Target).Bytes).value_or(GpuBytes) : 0;
  Int Greatest = boundsOf(*Index.Ty).High;
  if (Capacity > GpuBytes || Capacity <= Greatest)
    return std::nullopt;
  std::optional<SomeThread> Thread =
      Launch->findThread(Access.When, Index.Number, [&](SomeThread &Candidate) {
        Term Number = Candidate(Index.Number), Offset = Candidate(Access.Offset);
        return SmallVector<Term, 2>{
            isLess(Launch->constant(Greatest), Number),
            isLess(isExact(Offset) ? Offset : Number * Access.Bytes, Launch->constant(Capacity))};
      });
  if (!Thread)
    return std::nullopt;
  KernelFault Fault = Checker.faultAt(KernelFault::Overflow, Index.Where, *Launch, *Thread);
  Fault.Index = Thread->valueOf(Index.Number).value_or(0);
  Fault.Narrow = Index.Ty;
  return Fault;
}

/// Sizes that were loaded as `size_t` are summed or multiplied in 32 bits. Nothing bounds them, so
/// there are no values to show.
static bool findNarrowedData(LaunchChecker &Checker, const KernelAccess &Access) {
  const Widening &Index = *Access.Index;
  bool Grows = any_of(Index.Number->Parts, [](const Monomial &Part) {
    Sources From = sourcesOf(Part.Variable->Self);
    return hasAny(From, Sources::NarrowedData) &&
           (hasAny(From, Sources::Accumulator) || Part.Variable->Kind == Atom::Product);
  });
  ConcreteLaunch *Launch = Grows ? Checker.launchFor(Scenario::Equal) : nullptr;
  Term Bytes = Checker.given(*Access.Target).Bytes;
  if (!Launch || (Bytes && Bytes.constant() && Bytes->Constant <= boundsOf(*Index.Ty).High))
    return false;
  SomeThread First(*Launch);
  KernelFault Fault = Checker.faultAt(KernelFault::NarrowedData, Index.Where, *Launch, First);
  Fault.Narrow = Index.Ty;
  Checker.report(std::move(Fault), {});
  return true;
}

/// Whether the block's index is multiplied by a tensor's stride that the host has narrowed.
static bool scalesByNarrowedExtent(const LaunchChecker &Checker, Term Index) {
  auto IsNarrowed = [&](const Atom *Factor) {
    const KernelInput *Input = Checker.Kernel.inputOf(*Factor);
    return Input && Checker.Values.Inputs[Input - Checker.Kernel.Inputs.data()].IsNarrowed;
  };
  return any_of(Index->Parts, [&](const Monomial &Part) {
    return any_of(Part.Variable->Factors, IsNarrowed) &&
           mentions(Part.Variable->Self, ir::Coordinate::BlockIdx);
  });
}

static bool findOverflow(LaunchChecker &Checker, const KernelAccess &Access) {
  const Widening &Index = *Access.Index;
  SymbolSet Open = Checker.hostSymbols(Index.Number, findLimiters(Index.Number, Access.When).Own);
  if (Open.empty()) {
    std::optional<KernelFault> Fault =
        tryLaunch(Checker, Access, Checker.launchFor(Scenario::Equal));
    if (Fault) {
      Fault->IsCertain = true;
      Checker.report(std::move(*Fault), Open);
    }
    return Fault.has_value();
  }
  if ((Index.Kind == Widening::Plain && !scalesByNarrowedExtent(Checker, Index.Number)) ||
      any_of(Open, [](const Atom *Size) { return !isExact(Size->Self); }))
    return false;
  using enum Scenario;
  for (Scenario Kind : {WrapsInFours, WrapsInThrees, WrapsInTwos, WrapsAlone})
    if (std::optional<KernelFault> Fault = tryLaunch(Checker, Access, Checker.launchFor(Kind))) {
      Fault->Kind =
          Index.Kind == Widening::LateProduct ? KernelFault::LateWidening : KernelFault::Narrowing;
      Checker.report(std::move(*Fault), Open);
      return true;
    }
  return false;
}

void findOverflows(LaunchChecker &Checker) {
  DenseSet<uint32_t> Tried;
  for (const KernelAccess &Access : Checker.Kernel.Accesses) {
    bool IsNew = Access.Index && Access.Target->isGlobal() &&
                 Access.Target->Kind != Buffer::Variable &&
                 Tried.insert(Access.Index->Number->Id).second;
    // The other indices of a kernel are mostly made of the first that wraps.
    if (IsNew && (findNarrowedData(Checker, Access) || findOverflow(Checker, Access)))
      return;
  }
}

} // namespace cudalint::analysis
