#include "analysis/launch/LaunchChecker.h"

#include "analysis/program/Layout.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint::analysis {

using ir::Coordinate;

static SymbolSet variablesOf(Term Value) {
  SymbolSet Variables = symbolsOf(Value);
  Variables.remove_if([](const Atom *Part) {
    const KernelSymbol *Symbol = symbolOf(*Part);
    return !Symbol ||
           (Symbol->Kind != KernelSymbol::Counter && Symbol->Variable != Coordinate::ThreadIdx &&
            Symbol->Variable != Coordinate::BlockIdx);
  });
  return Variables;
}

Limiters findLimiters(Term Value, const Guard *When) {
  Limiters Found{variablesOf(Value)};
  forEachCondition(When, nullptr, [&](const Guard &Part) { Found.Others.push_back(&Part); });
  for (size_t Next = 0; Next < Found.Variables.size(); ++Next)
    erase_if(Found.Others, [&](const Guard *Clause) {
      if (!mentions(Clause->Condition, Found.Variables[Next]->Self))
        return false;
      Found.Variables.insert_range(variablesOf(Clause->Condition));
      Found.Own.push_back(Clause);
      return true;
    });
  return Found;
}

bool mentions(Term Value, Coordinate Variable) {
  return Value.findAtom([&](const Atom &Part) {
    return symbolOf(Part) && symbolOf(Part)->Variable == Variable;
  }) != nullptr;
}

static bool isWorthShowing(const DeviceSite &Level) {
  // What goes wrong in `operator+=` of a vector is its caller's fault.
  StringRef Name = Level.In->Code.Name;
  bool IsOperator = Level.Caller && Name.starts_with("operator") && !isAlnum(Name.back()) &&
                    !Name.ends_with("()");
  return Level.In->isUsers() && Level.Step->Where && !IsOperator;
}

KernelFault::Place placeToShow(const DeviceSite &Where) {
  for (const DeviceSite *Level = &Where; Level && Level->Step; Level = Level->Caller)
    if (isWorthShowing(*Level))
      return {Level->Step, Level->In};
  return {};
}

const Atom *findRoundedQuotient(Term GridSize) {
  if (!GridSize)
    return nullptr;
  return GridSize.findAtom([&](const Atom &Part) {
    if (Part.Kind != Atom::Div && Part.Kind != Atom::ShiftRight)
      return false;
    Term Dividend = Part.Args[0], Divisor = Part.Args[1];
    bool AddsBefore = Divisor.constant() ? Dividend->Constant > 0
                                         : is_contained(Dividend->Parts, Divisor->Parts.front());
    bool AddsAfter = GridSize->Constant > 0 || GridSize.findAtom([&](const Atom &Test) {
      return Test.Kind == Atom::Rem && Test.Args[0] == Dividend;
    });
    return AddsBefore || AddsAfter;
  });
}

ConcreteLaunch *LaunchChecker::launchFor(Scenario Kind) {
  auto [Entry, IsNew] = Chosen.try_emplace(Kind);
  std::optional<Assignment> Numbers = IsNew ? Sizes.choose(Kind) : std::nullopt;
  if (!Numbers)
    return Entry->second;
  auto Same = std::ranges::find(Launches, *Numbers, &ConcreteLaunch::Sizes);
  return Entry->second = Same != Launches.end()
                             ? &*Same
                             : &Launches.emplace_back(Kernel, Values, *Numbers, Budget);
}

Pattern LaunchChecker::findPattern(const SymbolSet &Open,
                                   function_ref<Trial(ConcreteLaunch &)> Try) {
  SmallDenseMap<const ConcreteLaunch *, Trial> Tried;
  auto Result = [&](Scenario Kind) -> Trial {
    ConcreteLaunch *Launch = launchFor(Kind);
    if (!Launch)
      return {.IsTelling = false};
    if (!Tried.contains(Launch))
      Tried[Launch] = Try(*Launch);
    return Tried[Launch];
  };
  auto IsFine = [&](Scenario Kind) {
    Trial Shown = Result(Kind);
    return Shown.IsTelling && !Shown.Fault;
  };
  using enum Scenario;
  std::optional<KernelFault> Fault = Result(Equal).Fault;
  if (Open.empty())
    return Fault ? Pattern{Pattern::Always, *Fault} : Pattern();
  if (Fault && !IsFine(LargeEqual))
    return {IsFine(PowerOfTwo) || IsFine(Multiple) || IsFine(Rising) || IsFine(Falling)
                ? Pattern::WhenRagged
                : Pattern::Always,
            *Fault};
  for (auto [Small, Large] : {std::pair(Rising, LargeRising), std::pair(Falling, LargeFalling)})
    if (Fault = Open.size() > 1 ? Result(Small).Fault : std::nullopt; Fault && !IsFine(Large))
      return {Pattern::WhenUnequal, *Fault};
  return {};
}

void LaunchChecker::addHostSymbols(Term Value, SymbolSet *OfShape, SymbolSet *OfArguments) const {
  Value.findAtom([&](const Atom &Part) {
    const KernelSymbol *Symbol = symbolOf(Part);
    if (const KernelInput *Input = OfArguments ? Kernel.inputOf(Part) : nullptr)
      addSymbols(Values.Inputs[Input - Kernel.Inputs.data()].Number, *OfArguments);
    if (!OfShape || !Symbol || Symbol->Kind != KernelSymbol::Coordinate)
      return false;
    bool IsOfBlock =
        Symbol->Variable == Coordinate::ThreadIdx || Symbol->Variable == Coordinate::BlockDim;
    addSymbols((IsOfBlock ? Values.Block : Values.Grid)[Symbol->Index], *OfShape);
    return false;
  });
}

SymbolSet LaunchChecker::hostSymbols(Term Value, ArrayRef<const Guard *> Conditions) const {
  SymbolSet All;
  addHostSymbols(Value, &All, &All);
  for (const Guard *Clause : Conditions)
    addHostSymbols(Clause->Condition, &All, &All);
  return All;
}

bool LaunchChecker::areInputs(const SymbolSet &Open) const {
  return all_of(Open, [&](const Atom *Symbol) {
    return Symbol->Self->Confidence == Certainty::Free || Sizes.isPitch(*Symbol);
  });
}

LaunchValues::Input LaunchChecker::given(const Buffer &Target) const {
  return Target.Kind == Buffer::Argument ? Values.Inputs[Target.Input] : LaunchValues::Input();
}

KernelFault LaunchChecker::faultAt(KernelFault::Kinds Kind, DeviceSite Where,
                                   ConcreteLaunch &Launch, SomeThread &Thread) const {
  KernelFault Fault{.Kind = Kind,
                    .Witness = Thread.position(),
                    .GridShape = Launch.Grid,
                    .BlockShape = Launch.Block,
                    .Values = Launch.Sizes,
                    .Case = Values.Case};
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Fault.GridShape[Axis] *= Values.Grid[Axis] ? 1 : 0;
    Fault.BlockShape[Axis] *= Values.Block[Axis] ? 1 : 0;
  }
  for (const DeviceSite *Level = &Where; Level; Level = Level->Caller)
    if (isWorthShowing(*Level))
      Fault.Where.push_back({Level->Step, Level->In});
  return Fault;
}

KernelFault LaunchChecker::faultAt(KernelFault::Kinds Kind, const KernelAccess &Access,
                                   ConcreteLaunch &Launch, SomeThread &Thread) const {
  KernelFault Fault = faultAt(Kind, Access.Where, Launch, Thread);
  const Buffer &Target = *Access.Target;
  const KernelInput *Input = Kernel.inputOf(*Target.Base.atom());
  Fault.Writes = Access.Writes;
  Fault.Target = given(Target).Target;
  Fault.BufferName = Input ? Input->Name : Target.Name.str();
  Fault.Declared = Target.Declared;
  Fault.IsDynamicShared = Target.isIn(ir::Global::DynamicShared);
  Fault.IsScalar = Target.Ty && Target.Ty->isScalar();
  Fault.Element = elementOf(Input ? Input->Ty->pointee() : Target.Ty);
  return Fault;
}

void LaunchChecker::report(KernelFault Fault, const SymbolSet &Open) {
  SymbolSet Unnamed = Open;
  for (auto [Input, Given] : zip(Kernel.Inputs, Values.Inputs)) {
    SymbolSet Behind = symbolsOf(Given.Number);
    std::optional<Int> Number = Behind.empty() ? std::nullopt : Fault.Values.evaluate(Given.Number);
    if (!Number || Input.Ty->Kind != ir::Type::Integer ||
        !all_of(Behind, [&](const Atom *Symbol) { return Open.contains(Symbol); }))
      continue;
    Fault.Arguments.emplace_back(Input.Name, *Number);
    Unnamed.set_subtract(Behind);
  }
  for (const Atom *Symbol : Unnamed)
    Fault.Sizes.push_back(Symbol->Self);
  if (!Fault.Where.empty())
    Faults.push_back(std::move(Fault));
}

} // namespace cudalint::analysis
