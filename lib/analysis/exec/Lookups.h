// Finds the device code that a program loads, and kernels in it by name.
#pragma once

#include "analysis/exec/Context.h"

namespace cudalint::analysis {

/// The code in the file that `From` names, or in the text, image or program that it points to.
const ir::Module *loadImage(Context &Run, const State &In, Site Where, Term From, bool IsPath);

struct LookupResult {
  const Routine *Kernel = nullptr;
  std::optional<FailedLookup> Failure;
};

LookupResult lookUpKernel(Context &Run, const State &In, Site Where, Term Module, Term Name);
/// The symbol of the one kernel of a program that has this plain name.
std::optional<llvm::StringRef> loweredName(Context &Run, const State &In, Term Handle, Term Name);

} // namespace cudalint::analysis
