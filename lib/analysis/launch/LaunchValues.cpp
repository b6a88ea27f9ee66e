#include "analysis/launch/LaunchValues.h"

#include "analysis/Limits.h"

using namespace llvm;

namespace cudalint::analysis {

static LaunchValues::Input readInput(Memory &Mem, State &Current, const KernelInput &Input,
                                     const ir::Type &Parameter, Value Given) {
  Term Argument = Given.Number;
  // An unused number may be the count that a guard should have tested.
  if (!Argument || !(Input.IsUsed || Parameter.Kind == ir::Type::Integer))
    return {};
  if (Parameter.isAggregate()) {
    Pointer Record = Mem.locate(Current, Argument);
    if (!Record.Target || !Record.Offset.constant())
      return {};
    Given = Mem.load(Current, Record + Input.Offset, *Input.Ty, Mem.save(Input.Name));
    Argument = Given.Number;
  }
  if (Input.Ty->Kind != ir::Type::Pointer)
    return {.Number = Argument->HasAddress ? Term() : Argument,
            .IsNarrowed = Given.mark(Mark::NarrowedExtent) != nullptr};
  Pointer Location = Mem.locate(Current, Argument);
  if (!Location.Target)
    return {Location.Offset.is(0) ? Location.Offset : Term()};
  return {Location.Offset, Location.Target, Location.Target->Bytes.Number};
}

/// Writes `n % b ? n / b + 1 : n / b` as the one quotient that it is, so that it needs no cases.
static Term withRoundedQuotients(Term Size) {
  return Size.map([](const Atom &Part) {
    if (Part.Kind != Atom::Choice)
      return Part.Self;
    bool IsNegated = !Part.Args[0].atom();
    const Atom *Test = (IsNegated ? negation(Part.Args[0]) : Part.Args[0]).atom();
    if (!Test || (Test->Kind != Atom::IsZero && Test->Kind != Atom::NonNegative))
      return Part.Self;
    // `n % b > 0` is `n % b - 1 >= 0`.
    bool TestsForZero = Test->Kind == Atom::IsZero;
    const Atom *Rest = (Test->Args[0] + !TestsForZero).atom();
    if (!Rest || Rest->Kind != Atom::Rem)
      return Part.Self;
    bool IsWholeFirst = TestsForZero != IsNegated;
    Term Whole = Part.Args[IsWholeFirst ? 1 : 2], Ragged = Part.Args[IsWholeFirst ? 2 : 1];
    Term Count = Rest->Args[0], Divisor = Rest->Args[1];
    if (!(Ragged - Whole).is(1))
      return Part.Self;
    return Whole - apply(Atom::Div, Count, Divisor) +
           apply(Atom::Div, Count + Divisor - 1, Divisor);
  });
}

/// Whether it compares a number that the kernel is given with a constant, as `n < 256 ? n : 256`
/// does. The launch is then meant for values on both sides.
static bool testsArgument(const LaunchValues &Values, Term Guard) {
  const Atom *Test = (Guard.atom() ? Guard : negation(Guard)).atom();
  if (!Test || Test->Kind != Atom::NonNegative || Test->Args[0]->Parts.size() != 1)
    return false;
  Term Compared = Values.Constraints.resolve(Test->Args[0]->Parts.front().Variable->Self);
  return any_of(Values.Inputs, [&](const LaunchValues::Input &Given) {
    return !Given.Target && Given.Number == Compared;
  });
}

static void splitCases(LaunchValues Values, const CaseSplitter &Splitter, unsigned Depth,
                       SmallVectorImpl<LaunchValues> &Cases) {
  const Atom *Choice = nullptr;
  LaunchValues::forEachTerm(Values, [&](Term &Value) {
    if (!Value)
      return;
    Value = withRoundedQuotients(Values.Constraints.resolve(Value));
    if (!Choice && Depth < limits::LaunchCaseDepth)
      Choice = openChoice(Values.Constraints, Value, [](const Atom &) { return true; });
  });
  if (Choice) {
    SmallVector<Path, 2> Arms = Splitter.split(Values.Constraints, *Choice);
    for (Path Arm : Arms) {
      LaunchValues Case = Values;
      Case.Constraints = Arm;
      Term Guard = Choice->Args[0];
      bool IsOfInputs = Guard->Confidence == Certainty::Free || testsArgument(Values, Guard);
      // The witness names such an argument's value, and so needs no condition on it.
      if (Guard->Confidence != Certainty::Forgotten || !IsOfInputs)
        Case.Case = Values.Case * (Arm.range(Guard).High > 0 ? Guard : negation(Guard));
      if (Arms.size() > 1 && !Splitter.isTrusted(Values.Constraints, *Choice))
        Case.Likelihood = std::max(Case.Likelihood,
                                   IsOfInputs ? LaunchValues::Likely : LaunchValues::Conceivable);
      splitCases(std::move(Case), Splitter, Depth + 1, Cases);
    }
    return;
  }
  LaunchValues::forEachTerm(Values, [](Term &Value) {
    bool IsUnset = Value && Value.findAtom([](const Atom &Part) {
      return Part.Meaning == Atom::Uninitialized;
    });
    if (IsUnset)
      Value = {};
  });
  Cases.push_back(std::move(Values));
}

SmallVector<LaunchValues, 1> findLaunchValues(Memory &Mem, State &Current,
                                              const CaseSplitter &Splitter, const Launch &Config,
                                              ArrayRef<Value> Arguments,
                                              ArrayRef<KernelInput> Inputs) {
  LaunchValues Values{.Constraints = Current.Constraints,
                      .Case = Mem.constant(1),
                      .SharedBytes = Config.SharedBytes.Actual.Number};
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Values.Grid[Axis] = Config.Grid[Axis].Actual.Number;
    Values.Block[Axis] = Config.Block[Axis].Actual.Number;
  }
  for (const KernelInput &Input : Inputs)
    Values.Inputs.push_back(readInput(Mem, Current, Input,
                                      *Config.Kernel->Code.Params[Input.Parameter].Ty,
                                      Arguments[Input.Parameter]));
  SmallVector<LaunchValues, 1> Cases;
  splitCases(std::move(Values), Splitter, 0, Cases);
  return Cases;
}

} // namespace cudalint::analysis
