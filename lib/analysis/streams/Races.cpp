// Compares a call's footprints with those of the work that it is not put in order with.
#include "analysis/streams/Submission.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

using api::Verb;

/// Whether `Length` is surely greater than `Distance`.
static bool exceeds(Path Constraints, Term Length, Term Distance) {
  if (Length->Parts.size() == 1 && Length->Parts[0].Coefficient > 0 &&
      Length->Parts[0].Variable->Kind == Atom::Min)
    return all_of(ArrayRef(Length->Parts[0].Variable->Args).take_front(2), [&](Term Limit) {
      return exceeds(Constraints, Limit * Length->Parts[0].Coefficient + Length->Constant,
                     Distance);
    });
  return Constraints.range(Constraints.resolve(Length - Distance)).Low > 0;
}

static bool isAsLongAsBuffer(Path Constraints, const Work &Item) {
  Term Size = Item.Target->Bytes.Number;
  return Item.Bytes && Size && exceeds(Constraints, Item.Bytes, Size - 1);
}

static bool coversBuffer(Path Constraints, const Work &Item) {
  return Item.Offset.is(0) && isAsLongAsBuffer(Constraints, Item);
}

/// A later slice of a buffer that has only one. The path gets there as a loop's counter was lost.
static bool isImpossibleSlice(Path Constraints, const Work &Item) {
  return Item.Offset && Item.Offset->Confidence == Certainty::Forgotten &&
         isAsLongAsBuffer(Constraints, Item);
}

static bool overlap(Path Constraints, const Work &First, const Work &Second) {
  if (isImpossibleSlice(Constraints, First) || isImpossibleSlice(Constraints, Second))
    return false;
  if (!First.Bytes || !Second.Bytes)
    return coversBuffer(Constraints, First) || coversBuffer(Constraints, Second);
  if (Constraints.range(First.Bytes).High <= 0 || Constraints.range(Second.Bytes).High <= 0)
    return false;
  Term Distance = Constraints.resolve(Second.Offset - First.Offset);
  if (Distance.is(0) || coversBuffer(Constraints, First) || coversBuffer(Constraints, Second))
    return true;
  Interval Range = Constraints.range(Distance);
  return (Range.Low >= 0 && exceeds(Constraints, First.Bytes, Distance)) ||
         (Range.High <= 0 && exceeds(Constraints, Second.Bytes, -Distance));
}

static bool conflict(const Submission &Call, const Work &First, const Work &Second) {
  return First.IsFootprint && Second.IsFootprint && First.Target == Second.Target &&
         (First.Writes || Second.Writes) && !(First.IsAtomic && Second.IsAtomic) &&
         overlap(Call.Current.Constraints, First, Second);
}

/// Keeps one race for each buffer.
static void addRace(const Submission &Call, StreamRace Race, Operation &Op) {
  Path Constraints = Call.Current.Constraints;
  auto IsSameBuffer = [&](const StreamRace &Known) {
    return Known.Later.Target == Race.Later.Target;
  };
  if (Race.Later.When && Race.Later.When != Race.Earlier.When)
    Race.When = Race.When * Race.Later.When;
  if (none_of(Op.StreamRaces, IsSameBuffer) && Call.Run.Splitter.canHappen(Constraints, Race.When))
    Op.StreamRaces.push_back(std::move(Race));
}

static bool leadsTo(const Recording &Body, Term From, Term To) {
  SmallVector<Term> Reached{From};
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (auto [Before, After] : Body.Edges)
      if (Before == Reached[Next] && !is_contained(Reached, After))
        Reached.push_back(After);
  return is_contained(Reached, To);
}

/// Edges may be added at any time, so the nodes of a graph are compared when it is instantiated.
static void findRacesOfNodes(const Submission &Call, const Recording &Body, Operation &Op) {
  ArrayRef<Work> All = Body.Recorded.Queue;
  for (auto [Index, Later] : enumerate(All))
    for (const Work &Earlier : All.take_front(Index)) {
      Term First = Earlier.Streams[0], Second = Later.Streams[0];
      if (is_contained(Body.Nodes, First) && is_contained(Body.Nodes, Second) &&
          conflict(Call, Earlier, Later) && !leadsTo(Body, First, Second) &&
          !leadsTo(Body, Second, First))
        addRace(Call, {Earlier, Later, nullptr, nullptr, /*IsBetweenNodes=*/true, Earlier.When},
                Op);
    }
}

/// What the launched graph touches before it can have waited for anything.
static SmallVector<Work, 4> footprintsOfGraph(const Submission &Call, Term Graph) {
  SmallVector<Work, 4> Footprints;
  const Recording *Body = bodyOf(Call, Graph);
  if (!Body || !Body->IsComplete ||
      std::ranges::count(Body->Effects, GraphEffect::WaitsForEvent, &GraphEffect::Kind))
    return Footprints;
  for (const Work &Item : Body->Recorded.Queue)
    if (Item.IsFootprint)
      Footprints.emplace_back(Item).Queued = Call.Where;
  return Footprints;
}

/// A clone is of the same kind as its source, and may yet get more edges.
static bool instantiates(const api::Entry &Copy) {
  return !Copy.Lifetimes.empty() &&
         Copy.Lifetimes.front().Resources.front() != Copy.Lifetimes.back().Resources.front();
}

static bool isCopy(Site Call) {
  const Routine *Callee = Call.Frame->Running->callee(*Call.Step);
  return Callee && Callee->action(Verb::Copy);
}

/// Two copies that exchange a pair of buffers at once are how bandwidth is measured both ways.
static bool isExchange(ArrayRef<StreamRace> Races) {
  return Races.size() == 2 && Races[0].Earlier.Queued == Races[1].Earlier.Queued &&
         all_of(Races, [](const StreamRace &Race) {
           return Race.Earlier.Writes != Race.Later.Writes && isCopy(Race.Earlier.Queued) &&
                  isCopy(Race.Later.Queued);
         });
}

void findRaces(const Submission &Call, Operation &Op) {
  if (const api::Action *Copy = Call.action(Verb::CopyGraph); Copy && instantiates(*Call.Entry))
    if (const Recording *Body = bodyOf(Call, Call.argument(*Copy, 1)); Body && Body->IsOrderKnown)
      findRacesOfNodes(Call, *Body, Op);
  if (!Call.QueuesWork)
    return;

  const Streams &Queues = Call.Queues;
  const Capture *Open = Queues.captureOf(Call.Stream);
  bool IsInDoubt =
      Open ? !Open->Body.IsOrderKnown : any_of(Call.Current.Captures, [&](const Capture &Other) {
        return Queues.mayBeIn(Call.Stream, Other);
      });
  SmallVector<const Work *> Unordered;
  for (const Work &Item : reverse(Open ? Open->Body.Recorded.Queue : Call.Current.Queue))
    if (Item.IsFootprint && !Queues.covers(Call.Stream, Item, Open) && !Queues.isSignalled(Item))
      Unordered.push_back(&Item);
  if (IsInDoubt || Unordered.empty() || pollsMemory(Call))
    return;

  const api::Action *Launched = Call.action(Verb::LaunchGraph);
  for (const Work &Later :
       Launched ? footprintsOfGraph(Call, Call.argument(*Launched, 0)) : footprintsOf(Call))
    for (const Work *Earlier : Unordered)
      if (conflict(Call, *Earlier, Later))
        addRace(Call,
                {*Earlier, Later, Call.objectAt(Earlier->Streams[0]), Call.objectAt(Call.Stream),
                 /*IsBetweenNodes=*/false, Earlier->When},
                Op);
  if (isExchange(Op.StreamRaces))
    Op.StreamRaces.clear();
}

} // namespace cudalint::analysis
