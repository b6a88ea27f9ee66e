#include "analysis/dataflow/ErrorQueries.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace cudalint::analysis {

static bool isQuery(const Routine &In, const ir::Instruction &Step, bool CountsUnknown) {
  if (Step.Code != ir::Opcode::Call)
    return false;
  const Routine *Callee = In.callee(Step);
  if (Callee && Callee->action(api::Verb::LastError))
    return Step.Result != ir::None && !In.flow().users(Step.Result).empty();
  if (Callee && Callee->Definition)
    return Callee->Definition->May.QueriesError ||
           (CountsUnknown && Callee->Definition->May.IsOpen);
  return CountsUnknown && (!Callee || (Callee->isUsers() && !Callee->Entry));
}

static bool launches(const Routine &In, const ir::Instruction &Step) {
  const Routine *Callee = Step.Code == ir::Opcode::Call ? In.callee(Step) : nullptr;
  return Step.Code == ir::Opcode::Launch ||
         (Callee && Callee->Definition && Callee->Definition->May.Launches);
}

ErrorQueries::ErrorQueries(const Routine &In, Reaches How) : Ahead(In.Code.Blocks.size()) {
  const Flow &Shape = In.flow();
  for (uint32_t Block : Shape.order())
    Ahead[Block].resize(In.Code.Blocks[Block].Instructions.size() + 1);
  SetVector<uint32_t> Pending(Shape.order().begin(), Shape.order().end());
  while (!Pending.empty()) {
    uint32_t Block = Pending.pop_back_val();
    BitVector &Bits = Ahead[Block];
    bool WasAhead = Bits[0];
    bool IsAhead =
        any_of(Shape.successors(Block), [&](uint32_t Next) { return Ahead[Next].test(0); });
    Bits[Bits.size() - 1] = IsAhead;
    for (uint32_t Index = Bits.size() - 1; Index-- > 0;) {
      const ir::Instruction &Step = Shape.at({Block, Index});
      IsAhead = (IsAhead || isQuery(In, Step, How == Anywhere)) &&
                (How == Anywhere || !launches(In, Step));
      Bits[Index] = IsAhead;
    }
    if (IsAhead && !WasAhead)
      Pending.insert_range(Shape.predecessors(Block));
  }
}

bool ErrorQueries::follows(Point Where) const {
  return !Ahead[Where.Block].empty() && Ahead[Where.Block][Where.Index + 1];
}

static bool mayCallersQuery(const Routine &Start) {
  SetVector<const Routine *> Callees;
  Callees.insert(Start.Original);
  DenseMap<const Routine *, std::unique_ptr<ErrorQueries>> Queries;
  for (size_t Index = 0; Index < Callees.size(); ++Index) {
    const Routine &Callee = *Callees[Index];
    if (Callee.IsInTable || (Callee.References.empty() && Callee.Home.Main != &Callee))
      return true;
    for (const Reference &Each : Callee.References) {
      std::unique_ptr<ErrorQueries> &Known = Queries[Each.From];
      if (!Known)
        Known = std::make_unique<ErrorQueries>(*Each.From, ErrorQueries::Anywhere);
      if (!Each.IsCall || Each.From->Code.HasErrors || Known->follows(Each.Where))
        return true;
      Callees.insert(Each.From->Original);
    }
  }
  return false;
}

SmallVector<const ir::Instruction *> findUnqueriedLaunches(const Routine &In) {
  SmallVector<const ir::Instruction *> Found;
  std::optional<ErrorQueries> Queries;
  In.flow().forEach([&](Point Where, const ir::Instruction &Step) {
    if (Step.Code != ir::Opcode::Launch)
      return;
    if (!Queries)
      Queries.emplace(In, ErrorQueries::Anywhere);
    if (!Queries->follows(Where))
      Found.push_back(&Step);
  });
  if (!Found.empty() && (In.Code.HasErrors || mayCallersQuery(In)))
    Found.clear();
  return Found;
}

} // namespace cudalint::analysis
