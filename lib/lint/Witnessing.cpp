#include "lint/Witnessing.h"

#include "analysis/queries/PlaceFlags.h"
#include "analysis/queries/VariableNames.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace cudalint::lint {

/// The outermost parts of a condition that the program has a name for.
static void collectSizes(Term Condition, const TermText &Names, SetVector<const Atom *> &Sizes) {
  for (const Monomial &Part : Condition->Parts)
    for (const Atom *Factor : Part.Variable->Factors) {
      if (Factor->Kind != Atom::Address &&
          Names(Factor->Self).find_first_of(" ?/") == std::string::npos)
        Sizes.insert(Factor);
      else
        for (Term Argument : Factor->Args)
          if (Argument)
            collectSizes(Argument, Names, Sizes);
    }
}

NamedSizes nameSizes(const Operation &Call, ArrayRef<Term> Mentioned, const Assignment &Values) {
  TermText Names = Mentioned.empty() ? TermText() : namesAt(Call);
  SetVector<const Atom *> Sizes;
  for (Term Value : Mentioned)
    collectSizes(Value, Names, Sizes);
  NamedSizes Named;
  for (const Atom *Size : Sizes)
    if (std::optional<Int> Value = Values.evaluate(Size->Self))
      Named.emplace_back(Names(Size->Self), *Value);
  sort(Named);
  return Named;
}

std::string describeSizes(const NamedSizes &Sizes) {
  std::string Text;
  for (auto [Index, Size] : enumerate(Sizes)) {
    StringRef Separator = Index == 0 ? "" : Index + 1 == Sizes.size() ? " and " : ", ";
    Text += formatv("{0}'{1}' is {2}", Separator, Size.first, toString(Size.second));
  }
  return Text;
}

static void showWitness(Draft &Finding, const Operation &Call, const Assignment &Values) {
  if (NamedSizes Sizes = nameSizes(Call, Finding.Goal, Values); !Sizes.empty())
    Finding.note({}, "it fails, for example, when {0}", describeSizes(Sizes));
}

static void markUnproven(Draft &Finding, const Reporter::Event &Event, const Activation &Frame) {
  Finding.UnprovenIn = Frame.Running;
  for (Site Call = Event.Reached.inUserCode(); Call && Call.Frame != &Frame;
       Call = Call.Frame->Caller.inUserCode())
    ++Finding.UnprovenDepth;
}

void seekWitness(Draft &Finding, const Reporter::Event &Event, Path Constraints,
                 WitnessFinder &Witnesses) {
  if (const Activation *Guarding = Event.Op ? findUncertainGuard(*Event.Op) : nullptr)
    return markUnproven(Finding, Event, *Guarding);
  SmallVector<Term> Goals;
  if (Finding.Goal)
    Goals.push_back(Finding.Goal);
  if (Finding.ShowsWitness)
    append_range(Goals, argumentsFit(*Event.Op));
  bool NeedsValues = Finding.Result.Level == report::Severity::Error || Finding.ShowsWitness;
  Solution Witness = Witnesses.find(
      Constraints, Goals, NeedsValues ? limits::SolverOperations : limits::RefutingOperations);
  if (Witness.Outcome > Solution::Undecided)
    return markUnproven(Finding, Event, *Event.Reached.inUserCode().Frame);
  if (Witness.Outcome == Solution::Found && Finding.ShowsWitness)
    showWitness(Finding, *Event.Op, Witness.Values);
  if (Witness.Outcome == Solution::Undecided && Finding.Result.Level == report::Severity::Error) {
    Finding.Result.Level = report::Severity::Warning;
    Finding.note(
        {},
        "the solver could not tell whether some input meets all the conditions on the way here");
  }
}

void doubtInference(Draft &Finding, const Reporter::Event &Event, const StoredValues &Stored) {
  // That a pointer was released, or is still in use, does not rest on where its memory is.
  if (Finding.UnprovenIn || !Finding.Culprit || !Finding.Culprit->Inferred ||
      any_of(Event.Op->Uses, [](const Use &Operand) { return Operand.Released || Operand.Races; }))
    return;
  if (const Activation *Choosing = findPlaceFlag(*Event.Op, *Finding.Culprit, Stored))
    markUnproven(Finding, Event, *Choosing);
}

bool settleWitness(Draft &Finding, StandaloneRunner RunAlone) {
  if (!Finding.UnprovenIn)
    return true;
  // The run began in that function, so another would tell nothing new.
  if (Finding.UnprovenDepth + 1 >= Finding.CallChain.size())
    return false;
  for (const Draft &Standalone : RunAlone(*Finding.UnprovenIn))
    if (showsFault(Standalone, Finding, Finding.UnprovenDepth))
      if (Draft Settled = Standalone; settleWitness(Settled, RunAlone)) {
        Finding.Result = std::move(Settled.Result);
        Finding.Callers = std::move(Settled.Callers);
        Finding.CallChain = std::move(Settled.CallChain);
        return true;
      }
  return false;
}

} // namespace cudalint::lint
