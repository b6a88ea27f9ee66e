// Writes the comments that suppress findings.
#pragma once

#include "report/Fixes.h"

#include "llvm/ADT/ArrayRef.h"

namespace cudalint::report {

/// The checks to suppress, by line.
using ChecksByLine = std::map<uint32_t, std::vector<std::string>>;

/// The insertions that put a `NOLINT` comment on each of these lines, and change nothing else. A
/// line that ends inside a string, or that Python continues with a backslash, gets none.
std::vector<Splice> nolintComments(llvm::StringRef Path, const SourceText &Source,
                                   const ChecksByLine &Wanted);

} // namespace cudalint::report
