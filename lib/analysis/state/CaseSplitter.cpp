#include "analysis/state/CaseSplitter.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

const Atom *openChoice(Path On, Term Value, function_ref<bool(const Atom &)> Wanted) {
  if (!Value || !Value->HasChoice)
    return nullptr;
  for (const Monomial &Part : Value->Parts)
    for (const Atom *Factor : Part.Of->Factors) {
      ArrayRef<Term> Inner = Factor->Args;
      if (Factor->Kind == Atom::Choice) {
        std::optional<Int> Guard = On.range(Inner[0]).single();
        if (!Guard && Wanted(*Factor))
          return Factor;
        Inner = Guard ? Inner.slice(*Guard != 0 ? 1 : 2, 1) : ArrayRef<Term>();
      }
      for (Term Argument : Inner)
        if (const Atom *Found = openChoice(On, Argument, Wanted))
          return Found;
    }
  return nullptr;
}

bool CaseSplitter::isTrusted(Path On, const Atom &Choice) {
  return Choice.Args[0]->Known != Certainty::Forgotten && !On.mayHaveDecided(Choice);
}

SmallVector<Path, 2> CaseSplitter::split(Path On, const Atom &Choice) const {
  SmallVector<Path, 2> Arms;
  for (Term Condition : {Choice.Args[0], negation(Choice.Args[0])})
    if (std::optional<Path> Arm =
            SkippedLoops.contains(Condition->Id) ? std::nullopt : On.assuming(Condition))
      Arms.push_back(*Arm);
  return Arms;
}

bool CaseSplitter::canHappen(Path On, Term Condition, unsigned Depth) const {
  if (std::optional<Int> Only = On.range(Condition).single())
    return *Only != 0;
  const Atom *Choice =
      openChoice(On, Condition, [&](const Atom &Each) { return isTrusted(On, Each); });
  return Choice && Depth < MaxDepth &&
         any_of(split(On, *Choice), [&](Path Arm) { return canHappen(Arm, Condition, Depth + 1); });
}

} // namespace cudalint::analysis
