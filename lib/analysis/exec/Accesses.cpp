// The host's own loads and stores.
#include "analysis/exec/Executor.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

/// Tells the checks, unless this is ordinary host memory.
void Executor::observeAccess(State &At, Site Where, const Value &Address, bool Writes) {
  bool IsNotable = Address.Past != nullptr;
  forEachTarget(Address.Number, [&](const Object &Target) {
    if (Target.Where == api::Space::Host || Target.Where == api::Space::Unknown) {
      IsNotable |= (Target.Kind == Object::Foreign || !At.Queue.empty()) &&
                   (Mem.facts(At, Target).Released || Mem.facts(At, Target).IsRegistered);
      return;
    }
    const Facts &Known = Mem.facts(At, Target);
    IsNotable |= Target.Where == api::Space::Device || Known.Released || !At.Queue.empty();
    if (!Writes && !Known.WasRead)
      Mem.edit(At, Target).WasRead = true;
    if (Writes && Known.Uploaded)
      Mem.edit(At, Target).Uploaded = {};
  });
  if (!IsNotable)
    return;
  Run.observe(
      At, Where, [&](State &, SmallVectorImpl<Term> &Inputs) { Inputs.push_back(Address.Number); },
      [&](State &Case, Operation &Seen) {
        Extent One{.Shape = api::Operand::Linear,
                   .Rows = Mem.constant(1),
                   .ElementSize = {Mem.constant(Where.At->Ty->Size)}};
        Run.addUse(Case, Seen,
                   {.Role = Use::HostAccess,
                    .Address = Address,
                    .Reads = !Writes,
                    .Writes = Writes,
                    .MayBeNull = true,
                    .Wanted = Side::Host,
                    .Spans = One});
      });
}

void Executor::access(Frame &In, State &At, Site Where, bool IsLoopCondition) {
  const ir::Instruction &Step = *Where.At;
  if (Step.Code == ir::Opcode::Declare)
    return dropLocal(In, At, Step.Operands[0].Index, Where);

  Value Address = operand(In, At, Step.Operands[0]);
  Value Other = Step.Operands.size() > 1 ? operand(In, At, Step.Operands[1]) : Value();
  bool IsCopy = Step.Code == ir::Opcode::Copy;
  // A loop that watches memory which the device writes is a way of waiting.
  if (IsLoopCondition && any_of(At.Queue, [&](const Work &Each) {
        return Each.Writes && pointsInto(Address.Number, *Each.Target);
      }))
    At.Queue.clear();
  if (IsCopy)
    observeAccess(At, Where, Other, false);
  if (Step.Operands[0].Kind != ir::Operand::Local)
    observeAccess(At, Where, Address, Step.Code != ir::Opcode::Load);
  At.HasReacted |= Step.Code == ir::Opcode::Store && At.hasFailed() && In.Running.isUsers();
  if (Step.Code == ir::Opcode::Store && In.Running.isUsers())
    forEachTarget(Other.Number, [&](const Object &Target) {
      if (Target.Kind == Object::Resource && Target.Name.empty())
        Target.Name = *Step.Text;
    });

  // This member of the toolkit's cudaDeviceProp is another way to ask for the attribute.
  At.TrustsPageable |= (*Step.Text).ends_with("pageableMemoryAccess");

  auto Act = [&](State &Case) {
    Pointer Target = Mem.locate(Case, Address.Number);
    if (Step.Code == ir::Opcode::Load)
      Case.Result = Mem.load(Case, Target, *Step.Ty, *Step.Text);
    else if (Step.Code == ir::Opcode::Store)
      Mem.store(Case, Target, Other, *Step.Ty, Where);
    else if (IsCopy)
      Mem.copy(Case, Target, Mem.locate(Case, Other.Number), Mem.constant(Step.Ty->Size), Where);
    else
      Mem.fill(Case, Target, Mem.constant(Step.Ty->Size), {.Kind = Cell::Zero, .Written = Where});
  };
  if (Address.Number->HasChoice || (IsCopy && Other.Number->HasChoice))
    Run.forEachTarget(At, {Address.Number, IsCopy ? Other.Number : Term()}, Act,
                      CaseSplitter::MaxDepth / 2);
  else
    Act(At);
  assign(In, At, Step, std::exchange(At.Result, {}));
}

} // namespace cudalint::analysis
