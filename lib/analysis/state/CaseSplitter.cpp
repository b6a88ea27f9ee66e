#include "analysis/state/CaseSplitter.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

const Atom *openChoice(Path Constraints, Term Value, function_ref<bool(const Atom &)> Accept) {
  if (!Value || !Value->HasChoice)
    return nullptr;
  for (const Monomial &Part : Value->Parts)
    for (const Atom *Factor : Part.Variable->Factors) {
      ArrayRef<Term> Inner = Factor->Args;
      if (Factor->Kind == Atom::Choice) {
        std::optional<Int> Guard = Constraints.range(Inner[0]).single();
        if (!Guard && Accept(*Factor))
          return Factor;
        Inner = Guard ? Inner.slice(*Guard != 0 ? 1 : 2, 1) : ArrayRef<Term>();
      }
      for (Term Argument : Inner)
        if (const Atom *Nested = openChoice(Constraints, Argument, Accept))
          return Nested;
    }
  return nullptr;
}

void CaseSplitter::addFinishedCall(uint32_t FirstAtom, uint32_t EndAtom) {
  while (!FinishedCalls.empty() && FinishedCalls.back().first >= FirstAtom)
    FinishedCalls.pop_back();
  FinishedCalls.emplace_back(FirstAtom, EndAtom);
}

bool CaseSplitter::isFromFinishedCall(const Atom &Choice) const {
  auto Call = partition_point(FinishedCalls, [&](auto Atoms) { return Atoms.second <= Choice.Id; });
  return Call != FinishedCalls.end() && Call->first <= Choice.Id;
}

bool CaseSplitter::isTrusted(Path Constraints, const Atom &Choice) const {
  Term Guard = Choice.Args[0];
  // A function has both arms for the sake of all its callers, and this one may know which it gets:
  //
  //   float *allocate() { return settings.useGpu ? onDevice() : onHost(); }
  //
  // A test of a pointer is only a precaution, as in `if (data) release(data);`.
  auto IsAddress = [](const Atom &Part) { return Part.Kind == Atom::Address; };
  bool MayBeKnownToCaller = Guard->Confidence == Certainty::Unseen && isFromFinishedCall(Choice) &&
                            !Guard.findAtom(IsAddress);
  return Guard->Confidence != Certainty::Forgotten && !MayBeKnownToCaller &&
         !Constraints.mayHaveDecided(Choice);
}

SmallVector<Path, 2> CaseSplitter::split(Path Constraints, const Atom &Choice) const {
  SmallVector<Path, 2> Arms;
  for (Term Condition : {Choice.Args[0], negation(Choice.Args[0])})
    if (std::optional<Path> Arm =
            SkippedLoops.contains(Condition->Id) ? std::nullopt : Constraints.assuming(Condition))
      Arms.push_back(*Arm);
  return Arms;
}

bool CaseSplitter::canHappen(Path Constraints, Term Condition, unsigned Depth) const {
  if (std::optional<Int> Constant = Constraints.range(Condition).single())
    return *Constant != 0;
  const Atom *Choice = openChoice(Constraints, Condition, [&](const Atom &Candidate) {
    return isTrusted(Constraints, Candidate);
  });
  return Choice && Depth < limits::CaseDepth &&
         any_of(
             split(Constraints, *Choice),
             [&](Path Arm) { return canHappen(Arm, Condition, Depth + 1); });
}

} // namespace cudalint::analysis
