// A short loop is unrolled. Of any other we run the first two passes, one that stands for all the
// rest, and the last. Nested loops multiply these, so a long run spares some in the inner loop.
#include "analysis/exec/Executor.h"
#include "analysis/state/Widening.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace cudalint::analysis {

constexpr unsigned MaxUnrolled = 16;
/// The steps that unrolling may cost, for a loop that calls CUDA and for one that does not.
constexpr uint64_t CudaUnrollSteps = 20'000;
constexpr uint64_t PlainUnrollSteps = 600;
constexpr unsigned MaxGuesses = 6;
constexpr unsigned MaxDepthForLastPass = 2;

Executor::Pass Executor::runPass(Frame &In, uint32_t Header, States Start, Lap Which) {
  Pass Made{Header};
  SaveAndRestore Counted(Around, std::max(Around, Which));
  SaveAndRestore Inside(In.Looping, &Made);
  const Flow::Loop &Shape = *In.Shape.loopAt(Header);
  In.Inbox[Header] = std::move(Start);
  runBlock(In, Header);
  runBlocks(In, Shape.Body);

  Site End{&In.Running.Code.Blocks[Header].Instructions.back(), In.Self};
  // A failed call is followed out of the loop, but not round it.
  if (any_of(Made.Back, [](const State &Each) { return !Each.hasFailed(); }))
    erase_if(Made.Back, [](const State &Each) { return Each.hasFailed(); });
  for (State &Each : Made.Back) {
    for (uint32_t Local : Shape.Locals)
      dropLocal(In, Each, Local, End);
    findLeaks(In, Each, End, false);
  }
  mergeAlike(Made.Back);
  return Made;
}

/// Sends on what left the loop, and returns the state for the next pass.
std::optional<State> Executor::finishPass(Frame &In, Pass &Done) {
  for (auto &[Block, Left] : Done.Exits)
    deliver(In, Block, std::move(Left));
  Done.Exits.clear();
  return Done.Back.empty() ? std::nullopt : std::optional(std::move(Done.Back.back()));
}

/// How many passes a loop makes from the first of these two gaps on, if they close evenly.
static std::optional<Int> tripCount(Term First, Term Second) {
  if (!First || !Second || !First.constant() || !Second.constant() || First == Second)
    return std::nullopt;
  Int Step = First->Constant - Second->Constant;
  return (Step > 0) == (First->Constant > 0)
             ? std::optional(ceilDiv(magnitude(First->Constant), magnitude(Step)))
             : std::nullopt;
}

void Executor::runLoop(Frame &In, uint32_t Header) {
  States Arrived = std::exchange(In.Inbox[Header], {});
  if (Arrived.empty() && all_of(In.Shape.loopAt(Header)->Body,
                                [&](uint32_t Block) { return In.Inbox[Block].empty(); }))
    return;
  SaveAndRestore Deeper(LoopDepth, LoopDepth + 1);
  mergeAlike(Arrived);
  if (Arrived.size() > 1) {
    In.Inbox[Header].push_back(std::move(Arrived.front()));
    runLoop(In, Header);
    Arrived.erase(Arrived.begin());
  }
  std::optional<State> Entry = Arrived.empty() ? std::nullopt : std::optional(Arrived[0]);

  uint64_t FirstStep = Steps;
  uint64_t CallsBefore = Run.CudaCalls;
  Pass First = runPass(In, Header, std::move(Arrived), Lap::First);
  if (First.Skip)
    Run.Splitter.addSkippedLoop(First.Skip);
  std::optional<State> Once = finishPass(In, First);
  if (!Once)
    return;

  bool UsesCuda = Run.CudaCalls != CallsBefore;
  uint64_t Cost = Steps - FirstStep;
  uint64_t Allowance = UsesCuda ? CudaUnrollSteps : PlainUnrollSteps;
  // An iterator's gap is in bytes.
  bool MayBeShort = First.Gap && First.Gap.constant() &&
                    magnitude(First.Gap->Constant) <= Int(MaxUnrolled) * 64 &&
                    2 * Cost <= Allowance;
  if (Entry && (isHurried() || (!UsesCuda && !MayBeShort)))
    return runGeneralPass(In, Header, *Once, *Entry, *Once);

  Pass Next = runPass(In, Header, {*Once}, Lap::Repeat);
  Term Gaps[] = {{}, First.Gap, Next.Gap};
  for (unsigned Done = 2; Done <= MaxUnrolled && !Next.Back.empty() && !Next.Skip; ++Done) {
    std::optional<Int> Left = tripCount(Gaps[1], Gaps[2]);
    // A counter that doubles, as a sweep of sizes does, shows only in the third pass.
    bool MayGrow = Left && UsesCuda && (!Gaps[0] || Gaps[0] - Gaps[1] != Gaps[1] - Gaps[2]) &&
                   MaxUnrolled * Cost <= Allowance;
    if (!MayGrow &&
        !(Left && Done - 2 + *Left <= MaxUnrolled && (Done - 2 + *Left) * Cost <= Allowance))
      break;
    Once = finishPass(In, Next);
    Next = runPass(In, Header, {*Once}, Lap::Repeat);
    std::ranges::rotate(Gaps, Gaps + 1);
    Gaps[2] = Next.Gap;
  }
  if (Next.Back.empty())
    finishPass(In, Next);
  else
    runGeneralPass(In, Header, *Once, *Once, Next.Back.back());
}

/// The last value of `Passes` for which the gap is positive, if it closes by a constant.
static Term lastPass(Term Gap, Term Passes) {
  const auto *Part = std::ranges::find(Gap->Parts, Passes.atom(), &Monomial::Of);
  if (Part == Gap->Parts.end() || Part->Coefficient >= 0)
    return {};
  Term Room = Gap - Passes * Part->Coefficient;
  return Room->Known == Certainty::Forgotten
             ? Term()
             : apply(Atom::Div, Room - 1, Gap.pool().constant(-Part->Coefficient));
}

void Executor::runGeneralPass(Frame &In, uint32_t Header, const State &After, const State &From,
                              const State &To) {
  Widening Guess(Mem, After, From, To);
  size_t Mark = Run.Observer.mark();
  uint64_t CallsBefore = Run.CudaCalls;
  Pass General;
  for (unsigned Tries = 1;; ++Tries) {
    General = runPass(In, Header, {Guess.general()}, Lap::Repeat);
    if (!isOutOfSteps() && (General.Back.empty() || !Guess.cover(General.Back.back())))
      break;
    Run.Observer.rewind(Mark);
    if (Tries == MaxGuesses || isOutOfSteps()) {
      General.Gap = {};
      break;
    }
  }

  bool RunsToItsEnd =
      count_if(General.Exits, [](const auto &Exit) { return !Exit.second.hasFailed(); }) == 1;
  Term Last =
      General.Gap && General.Skip && RunsToItsEnd ? lastPass(General.Gap, Guess.passes()) : Term();
  finishPass(In, General);
  bool NeedsLast = LoopDepth <= MaxDepthForLastPass && !(isHurried() && Around == Lap::Repeat);
  if (Last && Run.CudaCalls != CallsBefore && NeedsLast)
    if (std::optional<State> Start = Guess.at(Last))
      runPass(In, Header, {std::move(*Start)}, Lap::Last);
}

} // namespace cudalint::analysis
