#include "driver/UnusedCopies.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace cudalint::driver {

static void dropBody(ir::Function &Unused) {
  // The cast is safe: the call sites belong to the module, which is mutable here.
  for (const ir::Block &Block : std::exchange(Unused.Blocks, {}))
    for (const ir::Instruction &Inst : Block.Instructions)
      if (Inst.Site)
        *const_cast<ir::CallSite *>(Inst.Site) = {};
  Unused.Locals = std::vector<ir::Local>();
}

void UnusedCopies::dropUnused(ir::Module &Module) {
  SetVector<uint32_t> Used;
  auto MarkUsed = [&](const ir::Operand &Value) {
    if (Value.Kind == ir::Operand::Function)
      Used.insert(Value.Index);
  };
  for (auto [Index, Function] : enumerate(Module.Functions)) {
    if (Function.Origin != ir::Function::User || !Function.isDefined())
      continue;
    bool IsFirstCopy =
        !Function.Where ||
        SeenDefinitions.insert({Function.Symbol, Function.Where.File->Path, Function.Where.Line})
            .second;
    if (IsFirstCopy || Function.Linkage == ir::Function::External)
      Used.insert(Index);
  }
  for (const ir::Global &Global : Module.Globals) {
    for (const ir::Global::Datum &Datum : Global.Data)
      MarkUsed(Datum.Value);
    for (uint32_t Index : {Global.Constructor, Global.Destructor})
      if (Index != ir::None)
        Used.insert(Index);
  }
  for (size_t I = 0; I < Used.size(); ++I)
    for (const ir::Block &Block : Module.Functions[Used[I]].Blocks)
      for (const ir::Instruction &Inst : Block.Instructions)
        for_each(Inst.Operands, MarkUsed);
  for (auto [Index, Function] : enumerate(Module.Functions))
    if (!Used.contains(Index))
      dropBody(Function);
}

} // namespace cudalint::driver
