#include "driver/UnusedCopies.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace cudalint::driver {

static void dropBody(ir::Function &Unused) {
  // The module owns the sites, and is being edited.
  for (const ir::Block &Each : std::exchange(Unused.Blocks, {}))
    for (const ir::Instruction &Step : Each.Instructions)
      if (Step.Site)
        *const_cast<ir::CallSite *>(Step.Site) = {};
  Unused.Locals = std::vector<ir::Local>();
}

void UnusedCopies::dropUnused(ir::Module &Next) {
  SetVector<uint32_t> Used;
  auto Use = [&](const ir::Operand &Value) {
    if (Value.Kind == ir::Operand::Function)
      Used.insert(Value.Index);
  };
  for (auto [Index, Each] : enumerate(Next.Functions))
    if (Each.Origin == ir::Function::User && Each.isDefined() &&
        (!Each.Where || Met.insert({Each.Symbol, Each.Where.File->Path, Each.Where.Line}).second ||
         Each.Linkage == ir::Function::External))
      Used.insert(Index);
  for (const ir::Global &Each : Next.Globals) {
    for (const ir::Global::Datum &Datum : Each.Data)
      Use(Datum.Value);
    for (uint32_t Index : {Each.Constructor, Each.Destructor})
      if (Index != ir::None)
        Used.insert(Index);
  }
  for (size_t Done = 0; Done < Used.size(); ++Done)
    for (const ir::Block &Each : Next.Functions[Used[Done]].Blocks)
      for (const ir::Instruction &Step : Each.Instructions)
        for_each(Step.Operands, Use);
  for (auto [Index, Each] : enumerate(Next.Functions))
    if (!Used.contains(Index))
      dropBody(Each);
}

} // namespace cudalint::driver
