#include "analysis/launch/LaunchVerdicts.h"

#include "analysis/launch/LaunchChecker.h"
#include "analysis/replay/Replays.h"

using namespace llvm;

namespace cudalint::analysis {

static LaunchVerdict judge(const AccessSummary &Kernel, const LaunchValues &Values,
                           Scenarios &Sizes, KernelScrutiny Depth) {
  if (Sizes.isRefused())
    return {.IsRefused = true};
  LaunchChecker Checker(Kernel, Values, Sizes);
  if (!Checker.launchFor(Scenario::Equal))
    return Sizes.startHigher() ? judge(Kernel, Values, Sizes, Depth) : LaunchVerdict();
  findOverruns(Checker);
  // A guard or a grid that is wrong for one buffer is wrong in other ways too, for the same cause.
  for (auto *Find : {findSlipsInGuards, findFaultyLoops, findUndoneWork})
    if (Checker.Faults.empty())
      Find(Checker);
  findMisalignments(Checker);
  findOverflows(Checker);
  if (Depth == KernelScrutiny::Blocks)
    findFaultsByReplay(Checker);
  return {std::move(Checker.Faults), Checker.Budget.Unanswered == 0};
}

void LaunchVerdicts::check(Memory &Mem, State &Current, const CaseSplitter &Splitter,
                           KernelSummaries &Kernels, KernelScrutiny Depth,
                           ArrayRef<Value> Arguments, Launch &Config) {
  if (!Config.Summary->IsWhole || Depth == KernelScrutiny::None)
    return;
  std::shared_ptr<const AccessSummary> Kernel = Kernels.accessesOf(*Config.Kernel);
  SmallVector<std::pair<const LaunchVerdict *, LaunchValues::Likelihoods>, 1> Cases;
  auto IsInEveryCase = [&](const KernelFault &Fault) {
    return all_of(Cases, [&](auto Case) {
      return any_of(Case.first->Faults, [&](const KernelFault &Other) {
        return Other.Kind == Fault.Kind && Other.Where[0].Step == Fault.Where[0].Step;
      });
    });
  };
  for (const LaunchValues &Values :
       findLaunchValues(Mem, Current, Splitter, Config, Arguments, Kernel->Inputs)) {
    // Such a case can only bear out a fault that all the others have.
    if (Values.Likelihood == LaunchValues::Conceivable && !Cases.empty() &&
        none_of(Cases.front().first->Faults, IsInEveryCase))
      continue;
    Scenarios Sizes(Values, Kernel->Inputs);
    std::vector<uint32_t> Key{Values.Case->Id};
    LaunchValues::forEachTerm(Values, [&](Term Value) { Key.push_back(Value ? Value->Id : 0); });
    for (const LaunchValues::Input &Given : Values.Inputs)
      Key.push_back(Given.Target ? Given.Target->Id : 0);
    Sizes.pathConditions().addKey(Key);
    Key.push_back(Sizes.mayHaveUnseenLimit());

    auto [Entry, IsNew] = Known.try_emplace({Config.Kernel, std::move(Key)});
    if (IsNew)
      Entry->second = judge(*Kernel, Values, Sizes, Depth);
    if (!Entry->second.IsRefused)
      Cases.emplace_back(&Entry->second, Values.Likelihood);
  }

  Config.IsChecked =
      !Cases.empty() && all_of(Cases, [](auto Case) { return Case.first->IsChecked; });
  for (auto [Verdict, Likelihood] : Cases)
    for (const KernelFault &Fault : Verdict->Faults) {
      if (Likelihood == LaunchValues::Sure || IsInEveryCase(Fault)) {
        Config.Faults.push_back(&Fault);
      } else if (Likelihood == LaunchValues::Likely) {
        Doubted.emplace_back(Fault).IsCertain = false;
        Config.Faults.push_back(&Doubted.back());
      }
    }
}

} // namespace cudalint::analysis
