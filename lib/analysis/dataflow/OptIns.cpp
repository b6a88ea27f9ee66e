#include "analysis/dataflow/OptIns.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

/// Whether an instruction that names a kernel only launches it, or asks CUDA about it.
static bool leavesLimitAlone(const Routine &Function, const ir::Instruction &Step,
                             size_t Position) {
  if (Step.Code == ir::Opcode::Launch)
    return Position == ir::LaunchKernel;
  const Routine *Callee = Function.callee(Step);
  if (!Callee || !Callee->Entry || !Callee->Library || Callee->action(api::Verb::AllowShared))
    return false;
  // `cudaGetKernel` gives a handle, which may go anywhere.
  return none_of(Callee->Entry->Operands, [](const api::Operand &Output) {
    return Output.Yields.Kind == api::Expression::Parameter;
  });
}

static bool mayOptIn(const Unit &Home, const Routine &Kernel) {
  const ir::Module &File = Home.Code;
  bool HasCodeLeftOut = any_of(File.Coverage, [](const ir::FileCoverage &Part) {
    return !Part.InactiveCalls.empty() || Part.SeenCalls.size() < Part.WrittenCalls.size();
  });
  if (HasCodeLeftOut)
    return true;
  auto NamesKernel = [&](const ir::Operand &Value) {
    return Value.Kind == ir::Operand::Function &&
           Home.Routines[Value.Index].Code.Symbol == Kernel.Code.Symbol;
  };
  for (const ir::Global &Global : File.Globals)
    if (any_of(Global.Data,
               [&](const ir::Global::Datum &Datum) { return NamesKernel(Datum.Value); }))
      return true;
  bool IsInHeader = !Kernel.Code.Where || Kernel.Code.Where.File->Path != Kernel.Home.path();
  for (const Routine &Function : Home.Routines) {
    // A statement that did not compile may have been the opt-in, but a header does not know the
    // kernels of the file that includes it.
    bool MayNameKernel =
        IsInHeader || &Home != &Kernel.Home || Function.Code.Where.File == Kernel.Code.Where.File;
    if (Function.Code.HasErrors && Function.runsOnHost() && MayNameKernel)
      return true;
    for (const ir::Block &Block : Function.Code.Blocks)
      for (const ir::Instruction &Step : Block.Instructions)
        for (auto [Position, Value] : enumerate(Step.Operands))
          if (NamesKernel(Value) && !leavesLimitAlone(Function, Step, Position))
            return true;
  }
  return false;
}

bool isNeverOptedIn(const Routine &Kernel) {
  return Kernel.Code.Linkage == ir::Function::Internal && !mayOptIn(Kernel.Home, Kernel);
}

bool isNeverOptedIn(const Routine &Kernel, const LinkedProgram &Program) {
  return none_of(Program.units(), [&](const Unit &Home) {
    bool KnowsKernel = any_of(Home.Routines, [&](const Routine &Function) {
      return Function.Code.Symbol == Kernel.Code.Symbol;
    });
    return KnowsKernel && mayOptIn(Home, Kernel);
  });
}

} // namespace cudalint::analysis
