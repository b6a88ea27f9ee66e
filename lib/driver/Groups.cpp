#include "driver/Groups.h"

#include "support/Nearest.h"

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace cudalint::driver {

Linker::Linker(const Units &Parsed) {
  for (const Unit &Next : make_second_range(Parsed))
    for (uint64_t Symbol : Next.Summary.Symbols)
      BySymbol[Symbol][Next.Summary.HasMain].push_back(&Next);
}

std::vector<const Unit *> Linker::definers(const Unit &User, const Need &Wanted) const {
  std::vector<const Unit *> Chosen;
  auto Found = BySymbol.find(Wanted.Symbol);
  if (Found == BySymbol.end())
    return Chosen;
  auto AddNearest = [&](bool HasMain) {
    append_range(Chosen, nearestItems(ArrayRef(Found->second[HasMain]), User.path(), SIZE_MAX,
                                      std::mem_fn(&Unit::path), [](const Unit *) { return true; }));
  };
  AddNearest(/*HasMain=*/false);
  if (!User.Summary.HasMain)
    AddNearest(/*HasMain=*/true);
  return Chosen;
}

std::vector<Group> groupUnits(const Units &Parsed) {
  Linker Known(Parsed);
  EquivalenceClasses<const Unit *> Linked;
  for (const Unit &User : make_second_range(Parsed)) {
    Linked.insert(&User);
    for (const Need &Wanted : User.Summary.Needs)
      for (const Unit *Definer : Known.definers(User, Wanted))
        Linked.unionSets(&User, Definer);
  }
  MapVector<const Unit *, Group> ByLeader;
  for (const Unit &Next : make_second_range(Parsed))
    if (Next.Failure.empty())
      ByLeader[Linked.getLeaderValue(&Next)].push_back(&Next);
  auto Groups = make_second_range(ByLeader);
  return {Groups.begin(), Groups.end()};
}

} // namespace cudalint::driver
