// Finds the device code that a program loads, and kernels in it by name.
#pragma once

#include "analysis/exec/Context.h"

namespace cudalint::analysis {

/// The code in the file that `Source` names, or in the text, image or program that it points to.
const ir::Module *loadImage(Context &Run, const State &Current, Site Where, Term Source,
                            bool IsPath);

struct LookupResult {
  const Routine *Kernel = nullptr;
  std::optional<FailedLookup> Failure;
};

LookupResult lookUpKernel(Context &Run, const State &Current, Site Where, Term Module, Term Name);
/// The symbol of the one kernel of a program that has this unmangled name.
std::optional<llvm::StringRef> loweredName(Context &Run, const State &Current, Term Handle,
                                           Term Name);

} // namespace cudalint::analysis
