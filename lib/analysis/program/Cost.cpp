// Guesses what it costs to run each function, and limits how many callers follow a costly one.

#include "analysis/program/Program.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

/// A cheaper function is followed from every caller.
constexpr uint64_t CheapSteps = 4'000;
/// What the callers of a costlier one may spend on it together, though two always follow it.
constexpr uint64_t SharedSteps = 60'000;
constexpr uint64_t LeastFollowers = 2;
constexpr unsigned MaxDepth = 200;

bool Routine::isFollowedFrom(const Routine &Caller) const {
  const Routine &Own = *Original;
  return Own.Followers.empty() || is_contained(Own.Followers, Caller.Original);
}

/// A loop's body is run about three times.
static uint64_t passesOf(const Flow &Shape, uint32_t Block) {
  constexpr uint64_t MaxPasses = 27;
  uint64_t Passes = 1;
  for (uint32_t Header = Shape.loopAround(Block); Header != ir::None && Passes < MaxPasses;
       Header = Shape.loopAt(Header)->Outer)
    Passes *= 3;
  return Passes;
}

static void chooseFollowers(Routine &Callee) {
  if (!Callee.May.UsesCuda || Callee.Cost <= CheapSteps)
    return;
  for (const Reference &Each : Callee.References) {
    if (!Each.IsCall || is_contained(Callee.Followers, Each.From->Original))
      continue;
    if (Callee.Followers.size() == std::max(LeastFollowers, SharedSteps / Callee.Cost))
      return;
    Callee.Followers.push_back(Each.From->Original);
  }
  Callee.Followers.clear();
}

static uint64_t estimate(const Routine &Body, unsigned Depth) {
  // The program owns every routine, and is not yet shared.
  auto &Own = const_cast<Routine &>(*Body.Original);
  if (Own.Cost || Depth == MaxDepth)
    return Own.Cost;
  // A recursive call is not followed.
  Own.Cost = 1;
  uint64_t Sum = 1;
  Own.flow().forEach([&](Point Where, const ir::Instruction &Step) {
    const Routine *Callee = Step.Code == ir::Opcode::Call ? Own.callee(Step) : nullptr;
    Callee = Callee ? Callee->Definition : nullptr;
    uint64_t Inner = Callee ? estimate(*Callee, Depth + 1) : 0;
    if (Callee && !Callee->May.UsesCuda)
      Inner = std::min(Inner, CheapSteps);
    if (Callee && !Callee->isFollowedFrom(Own))
      Inner = 0;
    Sum += (1 + Inner) * passesOf(Own.flow(), Where.Block);
  });
  Own.Cost = std::min<uint64_t>(Sum, UINT32_MAX);
  chooseFollowers(Own);
  return Own.Cost;
}

void LinkedProgram::estimateCosts() {
  for (const Unit &Home : Units)
    for (const Routine &Each : Home.Routines)
      if (Each.Definition == &Each && Each.isUsers() && Each.runsOnHost() && Each.May.UsesCuda)
        estimate(Each, 0);
}

} // namespace cudalint::analysis
