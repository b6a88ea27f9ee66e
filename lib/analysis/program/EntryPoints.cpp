// Finds the functions that a framework calls: those bound for Python, and plugins' methods.
#include "analysis/program/Program.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

/// `def` calls a helper, which calls the function that the table describes.
constexpr unsigned BinderDepth = 2;

/// Whether the table says that it binds what it is given, or it is a library's and calls such a
/// one.
static bool isBinder(const Routine &Callee, unsigned Depth) {
  if (Callee.action(api::Verb::Bind))
    return true;
  if (Callee.isUsers() || Depth == BinderDepth)
    return false;
  return any_of(Callee.Code.Blocks, [&](const ir::Block &Block) {
    return any_of(Block.Instructions, [&](const ir::Instruction &Step) {
      const Routine *Inner = Callee.callee(Step);
      return Inner && isBinder(*Inner, Depth + 1);
    });
  });
}

bool Routine::binds(const ir::Instruction &Step) const {
  const Routine *Callee = Step.Code == ir::Opcode::Call ? callee(Step) : nullptr;
  return Callee && isBinder(*Callee, 0);
}

void LinkedProgram::compareEntryPoints() {
  SmallVector<Routine *> Working, Guarded;
  for (Unit &Home : Units)
    for (Routine &Function : Home.Routines)
      if (Function.IsEntryPoint && Function.Summary.TouchesGpu) {
        Working.push_back(&Function);
        if (Function.Summary.ChoosesDevice)
          Guarded.push_back(&Function);
      }
  if (2 * Guarded.size() < Working.size())
    return;
  for (Routine *Function : Working)
    for (const Routine *Other : Guarded)
      if (Other != Function && (!Function->GuardedSibling || &Other->Home == &Function->Home))
        Function->GuardedSibling = Other;
}

} // namespace cudalint::analysis
