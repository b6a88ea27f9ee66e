#include "analysis/exec/Roots.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

/// The many entry points of a large library lead into the same code, so they share their steps.
constexpr uint64_t FunctionsPerShare = 32;
constexpr uint64_t MaxThrift = 12;

static bool isWorthRunning(const Routine &Each) {
  const Unit &Home = Each.Home;
  auto UsesCuda = [&](uint32_t Index) {
    return Index != ir::None && Home.Routines[Index].May.UsesCuda;
  };
  return Each.May.UsesCuda ||
         (Home.Main == &Each && any_of(Home.Code.Globals, [&](const ir::Global &Global) {
            return UsesCuda(Global.Constructor) || UsesCuda(Global.Destructor);
          }));
}

Roots::Roots(const LinkedProgram &Program) {
  for (const Unit &Home : Program.units())
    for (const Routine &Each : Home.Routines)
      if (Each.Definition == &Each && Each.Original == &Each && Each.isUsers() &&
          Each.runsOnHost() && isWorthRunning(Each))
        InOrder.push_back(&Each);
  Waiting.insert_range(InOrder);
  size_t Programs = count_if(InOrder, [](const Routine *Each) { return Each->Home.Main == Each; });
  Thrift = std::clamp<uint64_t>(InOrder.size() / std::max<size_t>(Programs, 1) / FunctionsPerShare,
                                1, MaxThrift);
}

std::vector<const Routine *> Roots::nextRound() {
  erase_if(InOrder, [&](const Routine *Each) { return !Waiting.contains(Each); });
  std::vector<const Routine *> Round;
  copy_if(InOrder, std::back_inserter(Round), [&](const Routine *Each) {
    if (IsFirstRound)
      return Each->References.empty() && !Each->IsInTable;
    return none_of(Each->References, [&](const Reference &By) {
      return By.From->Original != Each && Waiting.contains(By.From->Original);
    });
  });
  // All that are left may call one another.
  if (Round.empty())
    Round = InOrder;
  for (const Routine *Each : Round)
    Waiting.erase(Each);
  IsFirstRound = false;
  return Round;
}

} // namespace cudalint::analysis
