#include "analysis/replay/BlockValues.h"

#include "analysis/launch/LaunchChecker.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace cudalint::analysis {

using ir::Coordinate;

template <typename T, typename Function>
static void combine(PerThread<T> &Into, const PerThread<T> &Other, Function Operation) {
  if (Into.isUniform() && !Other.isUniform())
    Into.Values.assign(Other.Values.size(), Into.Values.front());
  for (auto [Thread, Value] : enumerate(Into.Values))
    Value = Operation(Value, Other[Thread]);
}

static int64_t sum(int64_t A, int64_t B) {
  int64_t Result = 0;
  return A == NotKnown || B == NotKnown || AddOverflow(A, B, Result) ? NotKnown : Result;
}

static int64_t product(int64_t A, int64_t B) {
  int64_t Result = 0;
  if (A == 0 || B == 0)
    return 0;
  return A == NotKnown || B == NotKnown || MulOverflow(A, B, Result) ? NotKnown : Result;
}

static int64_t narrowed(Int Number) {
  return Number < INT64_MIN || Number > INT64_MAX ? NotKnown : static_cast<int64_t>(Number);
}

static int64_t operate(Atom::Kinds Kind, int64_t A, int64_t B) {
  if (A == NotKnown || B == NotKnown)
    return NotKnown;
  bool IsShiftAmount = B >= 0 && B < 63;
  switch (Kind) {
  case Atom::Div:
    return B == 0 ? NotKnown : A / B;
  case Atom::Rem:
    return B == 0 ? NotKnown : A % B;
  case Atom::BitAnd:
    return A & B;
  case Atom::BitOr:
    return A | B;
  case Atom::BitXor:
    return A ^ B;
  case Atom::ShiftLeft:
    return IsShiftAmount ? product(A, int64_t(1) << B) : NotKnown;
  case Atom::ShiftRight:
    return IsShiftAmount ? A >> B : NotKnown;
  case Atom::Min:
    return std::min(A, B);
  case Atom::Max:
    return std::max(A, B);
  case Atom::NonNegative:
    return A >= 0;
  default:
    return A == 0;
  }
}

BlockValues::BlockValues(const AccessSummary &Kernel, const ReplayedLaunch &Launch, Triple Index)
    : Kernel(Kernel), Launch(Launch), Index(Index),
      Threads(static_cast<size_t>(Launch.Block[0] * Launch.Block[1] * Launch.Block[2])) {}

KernelFault::Position BlockValues::position(size_t Thread) const {
  const Triple &Shape = Launch.Block;
  Int Rank = Thread;
  return {Index, {Rank % Shape[0], Rank / Shape[0] % Shape[1], Rank / Shape[0] / Shape[1]}};
}

void BlockValues::beginPass(const KernelLoop &Loop, int64_t Pass, PerThread<Arrival> Entering) {
  uint32_t Counter = Loop.Counter.atom()->Id;
  Loops[Counter] = {Pass, ++Now};
  for (auto &[Id, Inner] : Loops)
    if (Id > Counter)
      Inner = {0, Now};
  // The summary's own guard only approximates which threads are left.
  if (Loop.Pass != Loop.Entry)
    Guards[Loop.Pass] = {std::move(Entering), Counter, Now};
}

template <typename T> bool BlockValues::isCurrent(const Kept<T> &Entry) const {
  auto Loop = Loops.find(Entry.Counter);
  // What depends on a loop that has not begun is not kept.
  return Entry.Time != 0 &&
         (Entry.Counter == 0 || (Loop != Loops.end() && Entry.Time >= Loop->second.Since));
}

BlockValues::Kept<int64_t> BlockValues::symbolValue(const Atom &Part) {
  auto ForAll = [](Int Number) { return Kept<int64_t>{{{narrowed(Number)}}}; };
  if (const KernelInput *Input = Kernel.inputOf(Part))
    return ForAll(Launch.Inputs[Input - Kernel.Inputs.data()].Number);
  if (!isExact(Part.Self))
    return ForAll(NotKnown);
  const KernelSymbol *Symbol = symbolOf(Part);
  // A variable's address, far from every other.
  if (!Symbol)
    return ForAll(-(Int(Part.Id + 1) << 32));
  unsigned Axis = Symbol->Index;
  switch (Symbol->Variable) {
  case Coordinate::None:
    return {{{Loops.lookup(Part.Id).Pass}}, Part.Id};
  case Coordinate::BlockIdx:
    return ForAll(Index[Axis]);
  case Coordinate::BlockDim:
    return ForAll(Launch.Block[Axis]);
  case Coordinate::GridDim:
    return ForAll(Launch.Grid[Axis]);
  case Coordinate::ThreadIdx:
    break;
  }
  size_t Run = 1;
  for (Int Size : ArrayRef(Launch.Block).take_front(Axis))
    Run *= static_cast<size_t>(Size);
  auto Size = static_cast<size_t>(Launch.Block[Axis]);
  Kept<int64_t> Each;
  for (size_t Thread = 0; Thread < (Size == 1 ? 1 : Threads); ++Thread)
    Each.Result.Values.push_back(static_cast<int64_t>(Thread / Run % Size));
  return Each;
}

const BlockValues::Kept<int64_t> &BlockValues::valueOf(const Atom &Part) {
  Kept<int64_t> &Entry = Atoms[&Part];
  if (isCurrent(Entry))
    return Entry;
  auto Take = [&](const Kept<int64_t> &Other, auto Operation) {
    combine(Entry.Result, Other.Result, Operation);
    Entry.Counter = std::max(Entry.Counter, Other.Counter);
  };
  if (Part.Kind == Atom::Product) {
    Entry = {{{1}}};
    for (const Atom *Factor : Part.Factors)
      Take(valueOf(*Factor), product);
  } else if (Part.Kind == Atom::Choice) {
    Entry = valueOf(Part.Args[0]);
    Kept<int64_t> IfTrue = valueOf(Part.Args[1]), IfFalse = valueOf(Part.Args[2]);
    if (!IfTrue.Result.isUniform() || !IfFalse.Result.isUniform())
      Entry.Result.Values.resize(Threads, Entry.Result[0]);
    for (auto [Thread, Value] : enumerate(Entry.Result.Values)) {
      int64_t A = IfTrue.Result[Thread], B = IfFalse.Result[Thread];
      Value = Value == NotKnown && A != B ? NotKnown : Value ? A : B;
    }
    Entry.Counter = std::max({Entry.Counter, IfTrue.Counter, IfFalse.Counter});
  } else if (Part.isOperation()) {
    Entry = valueOf(Part.Args[0]);
    Take(Part.Args[1] ? valueOf(Part.Args[1]) : Kept<int64_t>{{{0}}},
         [&](int64_t A, int64_t B) { return operate(Part.Kind, A, B); });
  } else {
    Entry = symbolValue(Part);
  }
  Entry.Time = Now;
  return Entry;
}

BlockValues::Kept<int64_t> BlockValues::valueOf(Term Value) {
  Kept<int64_t> Sum{{{narrowed(Value->Constant)}}};
  for (const Monomial &Part : Value->Parts) {
    const Kept<int64_t> &Variable = valueOf(*Part.Variable);
    int64_t Factor = narrowed(Part.Coefficient);
    combine(Sum.Result, Variable.Result,
            [&](int64_t A, int64_t B) { return sum(A, product(Factor, B)); });
    Sum.Counter = std::max(Sum.Counter, Variable.Counter);
  }
  return Sum;
}

Numbers BlockValues::numbers(Term Value) {
  return Value ? valueOf(Value).Result : Numbers{{NotKnown}};
}

bool BlockValues::mentionsOpenInput(Term Value) const {
  return Value.findAtom([&](const Atom &Part) {
    const KernelInput *Input = Kernel.inputOf(Part);
    return Input && Launch.Inputs[Input - Kernel.Inputs.data()].IsOpen;
  }) != nullptr;
}

/// An argument that picks what the kernel does may have any value, whichever the replay has.
static bool isSwitch(const Guard &Clause) {
  return !Clause.IsLoopTest && !variesInLaunch(Clause.Condition);
}

bool BlockValues::isAssumed(const Guard &Clause) {
  return !isExact(Clause.Condition) || (isSwitch(Clause) && mentionsOpenInput(Clause.Condition));
}

/// Whether it compares the thread's place with an unknown multiple of a number that spans the
/// block, as in a loop whose bound is rounded up so that all threads reach its barrier.
bool BlockValues::tipsForAllAtOnce(Term Condition) {
  const Atom *Test = (Condition.atom() ? Condition : negation(Condition)).atom();
  if (!Test || Test->Kind != Atom::NonNegative)
    return false;
  Numbers Known{{narrowed(Test->Args[0]->Constant)}};
  Int Unit = 0;
  for (const Monomial &Part : Test->Args[0]->Parts) {
    Numbers Scale{{narrowed(Part.Coefficient)}};
    bool IsKnown = true;
    for (const Atom *Factor : Part.Variable->Factors) {
      const Numbers &Each = valueOf(*Factor).Result;
      if (!is_contained(Each.Values, NotKnown))
        combine(Scale, Each, product);
      else if (hasAny(sourcesOf(Factor->Self), Sources::Thread))
        return false;
      else
        IsKnown = false;
    }
    if (IsKnown)
      combine(Known, Scale, sum);
    else if (all_equal(Scale.Values) && Scale[0] != NotKnown)
      Unit = greatestCommonDivisor(Unit, Scale[0]);
    else
      return false;
  }
  return Unit > 0 && all_of(Known.Values, [&](int64_t Value) {
           return Value != NotKnown && floorDiv(Value, Unit) == floorDiv(Known[0], Unit);
         });
}

Arrival BlockValues::doubtOf(Term Condition) {
  Sources From = sourcesOf(Condition);
  if (!hasAny(From, Sources::Thread))
    return hasAny(From, Sources::Block | Sources::Other | Sources::Hidden) ? Arrival::IfBlock
                                                                           : Arrival::IfAll;
  if (tipsForAllAtOnce(Condition))
    return Arrival::IfBlock;
  // An equation may be met by one thread alone, as that of a key.
  bool IsEquation = Condition.atom() && Condition.atom()->Kind == Atom::IsZero;
  Term Origin = originOf(Condition);
  if (IsEquation || hasAny(From, Sources::Hidden) || !Origin || !Origin->HasAddress)
    return Arrival::Unknown;
  Numbers Places = numbers(Origin);
  return !all_equal(Places.Values) || mentions(Condition, Coordinate::ThreadIdx) ? Arrival::IfData
                                                                                 : Arrival::Unknown;
}

BlockValues::Kept<Arrival> BlockValues::arrivalUnder(const Guard &Clause) {
  if (!Clause.Condition) {
    Kept<Arrival> Either = arrivalAt(Clause.Arms[0]);
    const Kept<Arrival> &Other = arrivalAt(Clause.Arms[1]);
    combine(Either.Result, Other.Result, [](Arrival A, Arrival B) {
      return A == Arrival::No || B == Arrival::No ? std::max(A, B) : std::min(A, B);
    });
    Either.Counter = std::max(Either.Counter, Other.Counter);
    return Either;
  }
  Kept<Arrival> All = arrivalAt(Clause.Before);
  if (all_of(All.Result.Values, [](Arrival State) { return State == Arrival::No; }))
    return All;
  Kept<int64_t> Holds = isExact(Clause.Condition) && isAssumed(Clause) ? Kept<int64_t>{{{NotKnown}}}
                                                                       : valueOf(Clause.Condition);
  Arrival Doubtful = is_contained(Holds.Result.Values, NotKnown)
                         ? Arrival::Yes | doubtOf(Clause.Condition)
                         : Arrival::Yes;
  PerThread<Arrival> Own;
  for (int64_t Value : Holds.Result.Values)
    Own.Values.push_back(Value == NotKnown ? Doubtful : Value ? Arrival::Yes : Arrival::No);
  combine(All.Result, Own, [](Arrival A, Arrival B) {
    return A == Arrival::No || B == Arrival::No ? Arrival::No : A | B;
  });
  All.Counter = std::max(All.Counter, Holds.Counter);
  return All;
}

const BlockValues::Kept<Arrival> &BlockValues::arrivalAt(const Guard *When) {
  Kept<Arrival> &Entry = Guards[When];
  if (!isCurrent(Entry)) {
    Entry = When ? arrivalUnder(*When) : Kept<Arrival>{{{Arrival::Yes}}};
    Entry.Time = Now;
  }
  return Entry;
}

const PerThread<Arrival> &BlockValues::arrival(const Guard *When) { return arrivalAt(When).Result; }

bool BlockValues::keepsToWidths(size_t Thread, const KernelAccess &Access) {
  return all_of(ArrayRef(Kernel.Fits).take_front(Access.EarlierFits), [&](const Fit &Rule) {
    int64_t Number = numbers(Rule.Number)[Thread];
    return Number == NotKnown || Rule.Allowed.contains(Number) ||
           arrival(Rule.When)[Thread] == Arrival::No;
  });
}

} // namespace cudalint::analysis
