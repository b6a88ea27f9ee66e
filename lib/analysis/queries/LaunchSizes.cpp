#include "analysis/queries/LaunchSizes.h"

#include "analysis/queries/Extents.h"
#include "analysis/queries/LaunchShape.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

static bool mentions(Term Value, const Atom *Symbol) {
  return Value && Value.findAtom([&](const Atom &Part) { return &Part == Symbol; });
}

/// Adds the symbols that make a size grow without bound: `n` for `(n + 31) / 32 * 32`. There are
/// none in a minimum, a remainder or a difference.
static void addGrowthSymbols(Term Size, SmallVectorImpl<const Atom *> &Symbols) {
  if (!Size || any_of(Size->Parts, [](const Monomial &Part) { return Part.Coefficient < 0; }))
    return;
  for (const Monomial &Part : Size->Parts)
    for (const Atom *Factor : Part.Variable->Factors) {
      if (Factor->Kind == Atom::Symbol)
        Symbols.push_back(Factor);
      // A divisor that is made from the dividend keeps the quotient small.
      bool IsShare = Factor->Kind == Atom::Div && Factor->Args[1].findAtom([&](const Atom &Inner) {
        return mentions(Factor->Args[0], &Inner);
      });
      if ((Factor->Kind == Atom::Div && !IsShare) || Factor->Kind == Atom::Max)
        addGrowthSymbols(Factor->Args[0], Symbols);
      if (Factor->Kind == Atom::Max)
        addGrowthSymbols(Factor->Args[1], Symbols);
    }
}

static SmallVector<const Atom *> growthSymbolsOf(const Argument &Size) {
  SmallVector<const Atom *> Symbols;
  addGrowthSymbols(Size.Actual.Number, Symbols);
  return Symbols;
}

static const Atom *findQuotientInGrid(const Launch &Config,
                                      function_ref<bool(Term Dividend, Term Divisor)> Accept) {
  for (const Argument &Size : Config.Grid)
    if (const Atom *Quotient =
            Size.Actual.Number ? Size.Actual.Number.findAtom([&](const Atom &Part) {
              return Part.Kind == Atom::Div && Accept(Part.Args[0], Part.Args[1]);
            })
                               : nullptr)
      return Quotient;
  return nullptr;
}

/// The parameters of a function that has callers are theirs to choose, even in a run that could not
/// start from them.
static bool isInput(const Operation &Call, const Atom &Symbol) {
  const Activation *Root = Call.Where.Frame;
  while (Root->Caller)
    Root = Root->Caller.Frame;
  return Symbol.Self->Confidence == Certainty::Free &&
         (Root->Running->References.empty() || Root->Running->IsEntryPoint);
}

/// Whether the kernel is told the symbol, and so takes it for the size of its work.
static bool isKernelArgument(const Operation &Call, const Atom *Symbol) {
  return !Call.Entry && any_of(Call.Arguments, [&](const Argument &Arg) {
    return Arg.Actual.Number == Symbol->Self;
  });
}

static bool isLengthOfBuffer(const Operation &Call, const Atom *Symbol) {
  return any_of(Call.Uses, [&](const Use &Operand) {
    const Object *Buffer = Operand.Location.Target;
    Term Each =
        Buffer && Buffer->Bytes.Number ? exactQuotient(Buffer->Bytes.Number, Symbol->Self) : Term();
    return Each && Each.constant();
  });
}

/// Whether the program seems to have thought of the limit, though the path does not show the
/// effect: `if (n > 1024) fatal();` with a `fatal` that is not known to stop.
static bool testsConstant(const Operation &Call, int64_t Limit) {
  bool IsTested = false;
  for (Site Frame = Call.Where; Frame && !IsTested; Frame = Frame.Frame->Caller)
    Frame.Frame->Running->flow().forEach([&](Point, const ir::Instruction &Step) {
      bool ComparesOrder = Step.Code == ir::Opcode::Compute &&
                           (Step.Op == ir::Operator::Less || Step.Op == ir::Operator::LessEqual);
      IsTested |= ComparesOrder && any_of(Step.Operands, [&](const ir::Operand &Side) {
                    return Side.Kind == ir::Operand::Integer &&
                           (Side.Value == Limit || Side.Value == Limit + 1);
                  });
    });
  return IsTested;
}

/// As in `n <= properties.maxThreadsPerBlock`, where we do not know the bound.
static bool isComparedWithVariable(Path Constraints, const Atom *Symbol) {
  return hasCondition(Constraints, [&](const Atom &Test) {
    return Test.Kind == Atom::NonNegative && mentions(Test.Args[0], Symbol) &&
           Test.Args[0]->Parts.size() > 1;
  });
}

static bool isUnbounded(const Operation &Call, Term Size, const Atom *Symbol, int64_t Limit) {
  return Call.path().range(Size).High > Limit && !isComparedWithVariable(Call.path(), Symbol) &&
         !testsConstant(Call, Limit);
}

/// A variable block is mostly a block size that the caller chooses. This tells what shows that it
/// is the size of the work instead.
static std::optional<RiskySize::Kinds> judgeBlock(const Operation &Call, Term Block,
                                                  const Atom *Symbol) {
  const Launch &Config = *Call.Launched;
  if (const Atom *Quotient = findQuotientInGrid(
          Config, [&](Term, Term Divisor) { return mentions(Divisor, Symbol); })) {
    const Atom *Divisor = Quotient->Args[1].atom();
    bool IsClamped = Divisor && Divisor->Kind == Atom::Min && is_contained(Divisor->Args, Block);
    return IsClamped ? std::optional(RiskySize::BlockIsUnclamped) : std::nullopt;
  }
  if (findQuotientInGrid(Config, [&](Term Dividend, Term Divisor) {
        return (Dividend - Symbol->Self).constant() ||
               (Dividend - Symbol->Self - Divisor).constant();
      }))
    return RiskySize::BlockIsDividend;
  bool IsSizeOfWork = isKernelArgument(Call, Symbol) ||
                      (Config.Grid[0].Actual.Number.is(1) && isLengthOfBuffer(Call, Symbol));
  return IsSizeOfWork && isInput(Call, *Symbol) && !Call.FollowsErrors
             ? std::optional(RiskySize::BlockIsInput)
             : std::nullopt;
}

static std::optional<RiskySize> findUnboundedBlock(const Operation &Call) {
  Term Threads = threadsPerBlock(*Call.Launched);
  if (!Threads)
    return std::nullopt;
  for (auto [Axis, Size] : enumerate(Call.Launched->Block))
    for (const Atom *Symbol : growthSymbolsOf(Size))
      if (std::optional<RiskySize::Kinds> Kind = judgeBlock(Call, Size.Actual.Number, Symbol);
          Kind && isUnbounded(Call, Size.Actual.Number, Symbol, MaxThreads))
        return RiskySize{*Kind, static_cast<unsigned>(Axis), isPositive(Threads - MaxThreads)};
  return std::nullopt;
}

static std::optional<RiskySize> findGridOnShortAxis(const Operation &Call) {
  const Launch &Config = *Call.Launched;
  if (!Config.Grid[0].Actual.Number.is(1) || Call.FollowsErrors)
    return std::nullopt;
  for (unsigned Axis : {1, 2}) {
    Term Size = Config.Grid[Axis].Actual.Number;
    for (const Atom *Symbol : growthSymbolsOf(Config.Grid[Axis])) {
      // A value that we did not see set may be small by nature, as the number of multiprocessors.
      bool IsSizeOfWork =
          isInput(Call, *Symbol) ||
          (Symbol->Self->Confidence == Certainty::Unseen && isKernelArgument(Call, Symbol));
      if (IsSizeOfWork && isUnbounded(Call, Size, Symbol, MaxGrid[Axis]))
        return RiskySize{RiskySize::GridOnShortAxis, Axis, isPositive(Size - MaxGrid[Axis])};
    }
  }
  return std::nullopt;
}

static std::optional<RiskySize> findGridFromDownload(const Operation &Call) {
  for (auto [Axis, Size] : enumerate(Call.Launched->Grid))
    for (const Atom *Count : growthSymbolsOf(Size)) {
      if (Count->Meaning != Atom::Downloaded || Call.FollowsErrors)
        continue;
      // A flag from the device may well say whether the count is 0.
      bool TestsOtherDownload = hasCondition(Call.path(), [&](const Atom &Part) {
        return Part.Meaning == Atom::Downloaded && &Part != Count;
      });
      std::optional<Path> IfNone = Call.path().assuming(isZero(Count->Self));
      if (IfNone && !TestsOtherDownload && IfNone->range(Size.Actual.Number).High <= 0)
        return RiskySize{RiskySize::GridFromDownload, static_cast<unsigned>(Axis),
                         isZero(Count->Self), *static_cast<const Site *>(Count->Subject)};
    }
  return std::nullopt;
}

std::optional<RiskySize> findRiskySize(const Operation &Call) {
  for (auto Find : {findUnboundedBlock, findGridOnShortAxis, findGridFromDownload})
    if (std::optional<RiskySize> Risk = Find(Call))
      return Risk;
  return std::nullopt;
}

} // namespace cudalint::analysis
