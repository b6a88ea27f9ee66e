// Finds the calls that print by a literal format, directly or through wrappers.
#pragma once

#include "analysis/program/Program.h"

namespace cudalint::analysis {

struct FormatCall {
  struct Printed {
    /// As printf gets it, after the default promotions.
    const ir::Type *Ty;
    /// Null if a wrapper supplies it.
    const ir::Argument *Written;
  };

  const ir::Instruction *Call;
  const ir::String *Format;
  const ir::Argument *FormatWritten;
  llvm::SmallVector<Printed> Arguments;
  bool IsOnDevice;
};

std::vector<FormatCall> findFormatCalls(const Routine &Function);

} // namespace cudalint::analysis
