// Finds a thread that reads or writes a vector at an address that is not aligned for it.
#include "analysis/algebra/Sizes.h"
#include "analysis/launch/LaunchChecker.h"

using namespace llvm;

namespace cudalint::analysis {

static Trial tryLaunch(LaunchChecker &Checker, const KernelAccess &Access, ConcreteLaunch &Launch) {
  Int Alignment = Access.Alignment;
  LaunchValues::Input Given = Checker.given(*Access.Target);
  bool HasKnownStart =
      Access.Target->isShared() || (Given.Target && Given.Target->isAlignedByCuda());
  std::optional<Int> Start = Given.Target ? Launch.valueOf(Given.Number) : Int(0);
  auto Find = [&](bool IsAligned) {
    return Launch.findThread(Access.When, Access.Offset, [&](SomeThread &Thread) {
      Term Offset = Thread(Access.Offset) + Start.value_or(0);
      std::optional<Int> Always = residue(Offset, Alignment);
      Term Rest =
          Always ? Launch.constant(*Always) : apply(Atom::Rem, Offset, Launch.constant(Alignment));
      return SmallVector<Term, 2>{IsAligned ? isZero(Rest) : isNonZero(Rest)};
    });
  };
  std::optional<SomeThread> Thread = Find(/*IsAligned=*/false);
  // Wherever the buffer begins, it cannot suit two threads that differ.
  if (!Thread || (!(HasKnownStart && Start) && !Find(/*IsAligned=*/true)))
    return {};
  std::optional<Int> Offset = Thread->valueOf(Access.Offset);
  if (!Offset || !Launch.keepsToWidths(*Thread, Access))
    return {.IsTelling = false};
  KernelFault Fault = Checker.faultAt(KernelFault::Misaligned, Access, Launch, *Thread);
  Fault.Index = Start.value_or(0) + *Offset;
  Fault.Extent = Alignment;
  return {Fault};
}

/// Whether the fault stays when each of the host's sizes is a multiple of the alignment.
static bool failsWithRoundSizes(LaunchChecker &Checker, const KernelAccess &Access,
                                const SymbolSet &Open) {
  // A share of a size, as `bytes / gridDim.x`, is round only if the size is rounder still.
  if (Access.Offset.findAtom([&](const Atom &Part) {
        return Part.Kind == Atom::Div && !variesInLaunch(Part.Self) &&
               !Checker.hostSymbols(Part.Args[0]).empty();
      }))
    return false;
  ConcreteLaunch *Launch = Checker.launchFor(Scenario::PowerOfTwo);
  auto IsRound = [&](const Atom *Size) {
    return Launch->valueOf(Size->Self).value_or(1) % Access.Alignment == 0;
  };
  return Launch && all_of(Open, IsRound) && tryLaunch(Checker, Access, *Launch).Fault;
}

void findMisalignments(LaunchChecker &Checker) {
  for (const KernelAccess &Access : Checker.Kernel.Accesses) {
    const Buffer &Target = *Access.Target;
    Int Alignment = Access.Alignment;
    // A scalar in global memory may be a member of a packed record, which is read byte by byte.
    bool IsVector = Access.Where.Step->Code == ir::Opcode::Copy;
    if (!(IsVector && Target.Kind == Buffer::Argument) && !Target.isShared())
      continue;
    // A pointer that is misaligned for the parameter's own type is reported at the launch.
    Term Start = Checker.given(Target).Number;
    const ir::Type *Pointee = Target.Kind == Buffer::Argument
                                  ? Checker.Kernel.Inputs[Target.Input].Ty->pointee()
                                  : nullptr;
    bool IsStartChecked = !Start || (Pointee && Pointee->Align >= Access.Alignment) ||
                          residue(Start, Alignment) == Int(0);
    if (IsStartChecked && Access.Offset.stride() % Alignment == 0 &&
        Access.Offset->Constant % Alignment == 0)
      continue;

    Limiters Limits = findLimiters(Access.Offset, Access.When);
    SymbolSet Open = Checker.hostSymbols(Access.Offset, Limits.Own);
    addSymbols(Start, Open);
    Pattern Found = Checker.findPattern(
        Open, [&](ConcreteLaunch &Launch) { return tryLaunch(Checker, Access, Launch); });
    if (Found.Kind == Pattern::Always && !Open.empty() &&
        !failsWithRoundSizes(Checker, Access, Open))
      Found.Kind = Pattern::WhenRagged;
    // Rows whose length is a multiple of the vector's are a usual, unspoken demand on the caller.
    // Arrays that are carved out of shared memory are not.
    bool IsCarvedOut = Found.Kind == Pattern::WhenRagged &&
                       Target.isIn(ir::Global::DynamicShared) && !IsVector &&
                       Checker.areInputs(Open);
    if (Found.Kind != Pattern::Always && !IsCarvedOut)
      continue;
    Found.Example.IsCertain =
        !IsCarvedOut && Checker.areInputs(Checker.hostSymbols(Access.Offset, Limits.Others));
    return Checker.report(std::move(Found.Example), Open);
  }
}

} // namespace cudalint::analysis
