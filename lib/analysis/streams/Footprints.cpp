// Finds the bytes that a call or a launch surely touches on the device.
#include "analysis/kernel/AccessSummary.h"
#include "analysis/queries/Extents.h"
#include "analysis/streams/Submission.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {
namespace {

/// Reads a kernel's accesses in the host's terms, along the x axis of its launch.
class LaunchReader {
public:
  LaunchReader(const Submission &Call, const AccessSummary &Kernel, ArrayRef<Value> Arguments)
      : Call(Call), Kernel(Kernel), Arguments(Arguments) {}

  /// Where the buffer begins in the host's objects.
  Pointer locate(const Buffer &Target) {
    if (Target.Kind == Buffer::Argument)
      if (Term Address = input(Kernel.Inputs[Target.Input]))
        return Mem.locate(Call.Current, Address);
    const Object *Handle = Call.objectAt(Call.Launch->Kernel);
    if (Target.Kind == Buffer::Variable && Handle && Handle->Kind == Object::Function)
      return {&Mem.global(Target.Static), Zero};
    return {};
  }

  /// Fills in the offset and the bytes, or leaves both null if data decides them. Returns false if
  /// the launch may not make the access at all.
  bool measure(const KernelAccess &Access, Work &Touched) {
    SmallVector<const Guard *> Clauses;
    forEachClause(Access.When, nullptr, [&](const Guard &Clause) { Clauses.push_back(&Clause); });
    First = firstThread(Clauses);
    Term Start = translate(Access.Offset, {First, Zero, Zero});
    bool IsExact = static_cast<bool>(Start);
    for (const Guard *Clause : Clauses) {
      Answer Admits = admitsFirst(*Clause);
      if (Admits == Answer::Doubtful)
        return false;
      IsExact &= Admits == Answer::Yes;
    }
    if (IsExact) {
      Touched.Offset = Start;
      Touched.Bytes = denseThreads(Access, Clauses) * Int(Access.Bytes);
    }
    return true;
  }

private:
  /// `threadIdx.x`, `blockIdx.x` and the passes of every loop. The other axes are at 0.
  struct Position {
    Term Thread, Block, Pass;
  };
  enum class Answer : uint8_t { Doubtful, ByData, Yes };

  Term input(const KernelInput &Input) {
    Term Argument = Arguments[Input.Parameter].Number;
    if (!Argument || !Kernel.Kernel.Code.Params[Input.Parameter].Ty->isAggregate())
      return Argument;
    Pointer Record = Mem.locate(Call.Current, Argument);
    return Record.Target && Record.Offset.constant()
               ? Mem.load(Call.Current, Record + Input.Offset, *Input.Ty).Number
               : Term();
  }

  Term coordinate(const KernelSymbol &Symbol, Position At) const {
    const Launch &Config = Call.Launch->Config;
    switch (Symbol.Variable) {
    case ir::Coordinate::ThreadIdx:
      return Symbol.Index == 0 ? At.Thread : Zero;
    case ir::Coordinate::BlockIdx:
      return Symbol.Index == 0 ? At.Block : Zero;
    case ir::Coordinate::BlockDim:
      return Config.Block[Symbol.Index].Actual.Number;
    case ir::Coordinate::GridDim:
      return Config.Grid[Symbol.Index].Actual.Number;
    default:
      return {};
    }
  }

  Term translate(const Atom &Part, Position At) {
    if (Part.isOperation()) {
      Term Args[3];
      for (auto [Translated, Original] : zip(Args, Part.Args))
        if (Original && !(Translated = translate(Original, At)))
          return {};
      return apply(Part.Kind, Args[0], Args[1], Args[2]);
    }
    if (const KernelInput *Input = Kernel.inputOf(Part))
      return input(*Input);
    const KernelSymbol *Symbol = symbolOf(Part);
    if (Symbol && Symbol->Kind == KernelSymbol::Counter)
      return At.Pass;
    return Symbol && Symbol->Kind == KernelSymbol::Coordinate ? coordinate(*Symbol, At) : Term();
  }

  /// Null if it depends on data.
  Term translate(Term Value, Position At) {
    Term Sum = Mem.constant(Value->Constant);
    for (const Monomial &Part : Value->Parts) {
      Term Product = Mem.constant(Part.Coefficient);
      for (const Atom *Factor : Part.Variable->Factors) {
        Term Translated = translate(*Factor, At);
        if (!Translated)
          return {};
        Product = Product * Translated;
      }
      Sum = Sum + Product;
    }
    return Call.Current.Constraints.resolve(Sum);
  }

  /// What a value gains from one thread to the next, if that is a constant.
  std::optional<Int> slopeOf(Term Value) {
    Term AtZero = translate(Value, {Zero, Zero, Zero});
    Term AtAny = translate(Value, {Any, Zero, Zero});
    if (!AtZero || !AtAny)
      return std::nullopt;
    Term Slope = AtZero == AtAny ? Zero : exactQuotient(AtAny - AtZero, Any);
    return Slope ? Slope.constant() : std::nullopt;
  }

  /// The clause as a comparison for order, in which a null side is 0; nothing if it is none.
  static std::optional<Comparison> testOf(const Guard &Clause) {
    if (Clause.Test)
      return Clause.Test;
    const Atom *Sign = Clause.Condition ? Clause.Condition.atom() : nullptr;
    if (!Sign || Sign->Kind != Atom::NonNegative)
      return std::nullopt;
    return Comparison{{}, Sign->Args[0], /*IsStrict=*/false};
  }

  /// By how much a comparison holds, in the host's terms: it does while that is not negative.
  Term slackOf(const Comparison &Test, Position At) {
    Term Left = Test.Left ? translate(Test.Left, At) : Zero, Right = translate(Test.Right, At);
    return Left && Right ? Right - Left - Test.IsStrict : Term();
  }

  std::optional<Int> slopeOf(const Comparison &Test) {
    std::optional<Int> Left = Test.Left ? slopeOf(Test.Left) : 0, Right = slopeOf(Test.Right);
    return Left && Right ? std::optional(*Right - *Left) : std::nullopt;
  }

  /// The first thread that passes the tests of the form `i >= 1`.
  Term firstThread(ArrayRef<const Guard *> Clauses) {
    Int Least = 0;
    for (const Guard *Clause : Clauses)
      if (std::optional<Comparison> Test = testOf(*Clause); Test && slopeOf(*Test) == 1)
        Least = std::max(Least, -slackOf(*Test, {Zero, Zero, Zero}).constant().value_or(0));
    Term Block = Call.Launch->Config.Block[0].Actual.Number;
    return Block && Call.Current.Constraints.range(Block).Low > Least ? Mem.constant(Least) : Zero;
  }

  Answer admitsFirst(const Guard &Clause) {
    if (!Clause.Condition) {
      Answer Best = Answer::Doubtful;
      for (const Guard *Arm : Clause.Arms) {
        Answer Worst = Answer::Yes;
        forEachClause(Arm, Clause.Before,
                      [&](const Guard &Inner) { Worst = std::min(Worst, admitsFirst(Inner)); });
        Best = std::max(Best, Worst);
      }
      return Best;
    }
    Term Holds = translate(Clause.Condition, {First, Zero, Zero});
    if (!Holds)
      return Answer::ByData;
    if (std::optional<Int> Known = Call.Current.Constraints.range(Holds).single())
      return *Known ? Answer::Yes : Answer::Doubtful;
    // A launch is taken to have some work: its first thread is within the bounds that it tests.
    bool IsUpperBound =
        Clause.Test && variesInLaunch(Clause.Test.Left) && !variesInLaunch(Clause.Test.Right);
    return IsUpperBound || Clause.IsLoopTest ? Answer::Yes : Answer::Doubtful;
  }

  /// How many threads from the first touch adjacent elements. A pass of a grid-stride loop counts
  /// as that many threads more.
  Term denseThreads(const KernelAccess &Access, ArrayRef<const Guard *> Clauses) {
    const Launch &Config = Call.Launch->Config;
    Term One = Mem.constant(1), Block = Config.Block[0].Actual.Number, Bound;
    if (slopeOf(Access.Offset) != Int(Access.Bytes) || !Block)
      return One;
    SmallVector<Term> Tested{Access.Offset};
    bool MayStopEarly = false;
    for (const Guard *Clause : Clauses) {
      if (!Clause->Condition) {
        forEachCondition(*Clause,
                         [&](const Guard &Inner) { MayStopEarly |= !isExact(Inner.Condition); });
        if (!Clause->IsLoopTest)
          return One;
        continue;
      }
      std::optional<Comparison> Test = testOf(*Clause);
      std::optional<Int> Slope = Test ? slopeOf(*Test) : slopeOf(Clause->Condition);
      if (!Slope || *Slope < -1)
        return One;
      if (Test && *Slope == -1) {
        Term Admitted = slackOf(*Test, {First, Zero, Zero}) + 1;
        Bound = Bound ? apply(Atom::Min, Bound, Admitted) : Admitted;
      }
      Tested.push_back(Test ? Test->Right : Clause->Condition);
      if (Test && Test->Left)
        Tested.push_back(Test->Left);
    }

    auto AreAlike = [&](Position Left, Position Right) {
      return all_of(Tested,
                    [&](Term Value) { return translate(Value, Left) == translate(Value, Right); });
    };
    Term Threads = Block, Grid = Config.Grid[0].Actual.Number;
    if (Grid && AreAlike({Zero, Any, Zero}, {Any * Block, Zero, Zero}))
      Threads = Block * Grid;
    if (Bound && !MayStopEarly && First.is(0) &&
        AreAlike({Zero, Zero, Any}, {Any * Threads, Zero, Zero}))
      return Bound;
    return Bound ? apply(Atom::Min, Bound, Threads - First) : Threads - First;
  }

  const Submission &Call;
  Memory &Mem = Call.Mem;
  const AccessSummary &Kernel;
  ArrayRef<Value> Arguments;
  Term Zero = Mem.constant(0);
  Term Any = Mem.terms().symbol(Interval::atLeast(0), Certainty::Free);
  /// The first thread that makes the access which is being measured.
  Term First;
};

bool isDeviceData(const Submission &Call, const Object *Target) {
  if (!Target || Target->isHandle() || Target->Kind == Object::Function)
    return false;
  // A copy is done with pageable memory when it returns.
  return Target->MemorySpace != api::Space::Host ||
         Call.Mem.facts(Call.Current, *Target).IsRegistered;
}

void addOnce(SmallVectorImpl<Work> &Footprints, Work Added) {
  for (Work &Item : Footprints)
    if (Item.Target == Added.Target && Item.Offset == Added.Offset && Item.Bytes == Added.Bytes &&
        Item.IsAtomic == Added.IsAtomic) {
      Item.Writes |= Added.Writes;
      return;
    }
  if (Footprints.size() < limits::FootprintsPerLaunch)
    Footprints.push_back(std::move(Added));
}

void addKernel(const Submission &Call, SmallVectorImpl<Work> &Footprints) {
  const Routine *Kernel = kernelAt(Call.Mem, Call.Current, Call.Launch->Kernel);
  if (!Kernel || !Call.Run.Shared.Kernels.of(*Kernel).IsWhole)
    return;
  SmallVector<Disagreement, 1> Disagreements;
  SmallVector<Value> Arguments =
      gatherArguments(Call.Mem, Call.Current, *Call.Launch, *Kernel, Disagreements);
  if (!Disagreements.empty())
    return;
  std::shared_ptr<const AccessSummary> Summary = Call.Run.Shared.Kernels.accessesOf(*Kernel);
  LaunchReader Reader(Call, *Summary, Arguments);
  size_t Measured = 0;
  for (const KernelAccess &Access : Summary->Accesses) {
    Pointer Start = Access.Target->isGlobal() ? Reader.locate(*Access.Target) : Pointer();
    if (!isDeviceData(Call, Start.Target) || ++Measured > limits::FootprintAccesses)
      continue;
    Work Touched{.Queued = Call.Where,
                 .Target = Start.Target,
                 .Writes = Access.Writes,
                 .IsFootprint = true,
                 .IsAtomic = Access.IsAtomic};
    if (!Reader.measure(Access, Touched))
      continue;
    if (Touched.Offset)
      Touched.Offset = Touched.Offset + Start.Offset;
    addOnce(Footprints, std::move(Touched));
  }
}

void addOperand(const Submission &Call, const api::Operand &Operand,
                SmallVectorImpl<Work> &Footprints) {
  Evaluator &Evaluate = *Call.Evaluate;
  Term Address = Evaluate.term(Operand.Pointer);
  Pointer Start = Address ? Call.Mem.locate(Call.Current, Address) : Pointer();
  if (!isDeviceData(Call, Start.Target) || !(Operand.Reads || Operand.Writes) ||
      Operand.PointerCount || Evaluate.holds(Operand.When) != true ||
      (Operand.MayBeUnread && !Operand.Writes))
    return;
  // What a library takes from the host, it takes before it returns. So does a copy, from memory
  // that is not known to be pinned.
  bool IsOnDevice = Evaluate.term(Operand.Side).is(api::DeviceSide);
  if (!IsOnDevice &&
      (Operand.Role != api::Operand::CopyEnd || Start.Target->MemorySpace == api::Space::Unknown))
    return;
  Extent Spans = Evaluate.extent(Operand);
  if (Spans.Rows.is(0) || Spans.Columns.is(0) || Spans.BatchCount.is(0))
    return;
  Term Bytes = denseBytesOf(Spans, Call.Current.Constraints);
  // The extent of a symbol includes the offset at which the copy starts.
  if (Operand.Role == api::Operand::Symbol)
    for (const api::Operand &End : Call.Entry->Operands)
      if (End.Role == api::Operand::CopyEnd) {
        Term Copied = Evaluate.term(End.Rows);
        if (!Copied || !Bytes)
          return;
        Start.Offset = Start.Offset + Bytes - Copied;
        Bytes = Copied;
      }
  // An operand with no shape may be a structure of pointers, or a place that is not used.
  if (Bytes || Operand.Shape != api::Operand::Unsized)
    addOnce(Footprints, {.Queued = Call.Where,
                         .Target = Start.Target,
                         .Offset = Start.Offset,
                         .Bytes = Bytes ? Bytes : Call.Mem.constant(1),
                         .Writes = Operand.Writes,
                         .IsFootprint = true,
                         .IsLikelyDone = Call.isBlocking()});
}

} // namespace

SmallVector<Work, 4> footprintsOf(const Submission &Call) {
  SmallVector<Work, 4> Footprints;
  if (Call.Launch) {
    addKernel(Call, Footprints);
    return Footprints;
  }
  for (const api::Operand &Operand : Call.Entry->Operands)
    addOperand(Call, Operand, Footprints);
  // An allocation or a release in stream order counts as a write of the whole buffer.
  for (const api::Lifetime &Life : Call.Entry->Lifetimes) {
    const Object *Buffer = Life.Resources.front()->IsMemory && Life.Kind != api::Lifetime::Uses
                               ? Call.objectAt(Call.handleOf(Life))
                               : nullptr;
    if (Buffer && Buffer->Kind == Object::Resource && Buffer->Bytes.Number &&
        (Life.Kind == api::Lifetime::Releases || Buffer->Origin == Call.Where))
      Footprints.push_back({.Queued = Call.Where,
                            .Target = Buffer,
                            .Offset = Call.Mem.constant(0),
                            .Bytes = Buffer->Bytes.Number,
                            .Writes = true,
                            .IsFootprint = true});
  }
  return Footprints;
}

bool pollsMemory(const Submission &Call) {
  const Routine *Kernel =
      Call.Launch ? kernelAt(Call.Mem, Call.Current, Call.Launch->Kernel) : nullptr;
  if (!Kernel)
    return false;
  const KernelSummary &Summary = Call.Run.Shared.Kernels.of(*Kernel);
  auto IsPolled = [](const Reach *Usage) { return Usage->IsPolled; };
  return any_of(Summary.Params, IsPolled) || any_of(make_second_range(Summary.Globals), IsPolled);
}

} // namespace cudalint::analysis
