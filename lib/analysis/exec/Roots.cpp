#include "analysis/exec/Roots.h"

#include "analysis/dataflow/LostCode.h"
#include "analysis/stores/StoredValues.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace cudalint::analysis {

static bool isWorthRunning(const Routine &Function) {
  const Unit &Home = Function.Home;
  auto UsesCuda = [&](uint32_t Index) {
    return Index != ir::None && Home.Routines[Index].Summary.UsesCuda;
  };
  // The run from `main` includes the constructors and destructors of its file's globals.
  return Function.Summary.UsesCuda ||
         (Home.Main == &Function && any_of(Home.Code.Globals, [&](const ir::Global &Global) {
            return UsesCuda(Global.Constructor) || UsesCuda(Global.Destructor);
          }));
}

/// Whether the function calls nothing of CUDA's, but may misuse its memory on the host.
static bool mayMisuseMemory(const Routine &Function, const StoredValues &Stored) {
  const ir::Function &Code = Function.Code;
  // A header that is not read as CUDA may hide that its functions are for the device.
  bool IsSurelyForHost = Code.Target == ir::Function::Host &&
                         (Function.Home.Code.IsCuda || Code.Where.File == Function.Home.Code.Main);
  return IsSurelyForHost && Stored.holdsGpuMemory(Function);
}

Roots::Roots(const LinkedProgram &Program, function_ref<bool(const Routine *)> IsLeftOut) {
  for (const Unit &Home : Program.units())
    for (const Routine &Function : Home.Routines)
      if (Function.Definition == &Function && Function.Original == &Function &&
          Function.isUsers() && Function.runsOnHost() && !IsLeftOut(&Function) &&
          (isWorthRunning(Function) || mayMisuseMemory(Function, Program.stored()) ||
           Program.stored().slots().destructorAfterMove(Function)))
        Functions.push_back(&Function);
}

std::vector<const Routine *> Roots::nextRound(const Coverage &Covered) {
  SetVector<const Routine *> Waiting;
  for (const Routine *Function : Functions)
    // A call with arguments that are not known shows less than a run on symbols does.
    if (!Started.contains(Function) &&
        (!Covered.isChecked(*Function, 0) || isOnlyCalledWithLostArguments(*Function)))
      Waiting.insert(Function);

  std::vector<const Routine *> Round;
  copy_if(Waiting, std::back_inserter(Round), [&](const Routine *Function) {
    if (IsFirstRound)
      return Function->IsEntryPoint || (Function->References.empty() && !Function->IsInTable);
    return none_of(Function->References, [&](const Reference &Use) {
      return Use.From->Original != Function && Waiting.contains(Use.From->Original);
    });
  });
  // All that are left may call one another.
  if (Round.empty())
    Round.assign(Waiting.begin(), Waiting.end());
  Started.insert_range(Round);
  IsFirstRound = false;
  return Round;
}

std::vector<const Routine *> Roots::unfinished(const Coverage &Covered) const {
  std::vector<const Routine *> Unfinished;
  copy_if(Functions, std::back_inserter(Unfinished),
          [&](const Routine *Function) { return Covered.hasUncheckedCalls(*Function); });
  return Unfinished;
}

} // namespace cudalint::analysis
