// Finds the project's own macros for checking a status, by what their uses do.
#pragma once

#include "analysis/dataflow/Statuses.h"

namespace cudalint::analysis {

class CheckingMacros {
public:
  CheckingMacros(const LinkedProgram &Program, const Unit &Home) : Program(Program), Home(Home) {}

  /// Gives each of a function's dropped statuses its `Wrapper`, if the module uses a suitable one.
  std::vector<StatusCall> offerWrappers(const Routine &Function, std::vector<StatusCall> Calls);

  /// One use of a macro whose only argument is a call, and which acts on that call's failure.
  struct Use {
    const Routine *Function;
    const ir::MacroUse *Macro;
    const ir::Type *Status;
    /// The names of the variables that it declares.
    llvm::SmallVector<llvm::StringRef, 1> Declares;
    bool Returns = false;
    bool MayThrow = false;
    /// It names a variable or a label of the function around it.
    bool NeedsItsFunction = false;
    /// It always makes the call, and after a success it does nothing else.
    bool IsTransparent = true;
    /// The functions that it calls even after a success.
    llvm::SmallVector<const Routine *, 1> Helpers;
  };

private:
  llvm::ArrayRef<Use> uses();

  const LinkedProgram &Program;
  const Unit &Home;
  std::optional<std::vector<Use>> Uses;
};

} // namespace cudalint::analysis
