// nvcc takes a `__shared__` object whose class has a constructor, such as a `cuda::barrier`, and
// does not run the constructor. Clang refuses it, so a retry declares it in another way.
#pragma once

#include "frontend/clang/parse/Errors.h"

#include <map>
#include <set>

namespace cudalint::frontend {

/// The offsets of `__shared__` keywords, by file.
using SharedKeywords = std::map<std::string, std::set<unsigned>>;

/// It is as long as `__shared__`, so no location moves.
inline constexpr llvm::StringLiteral SharedObjectKeyword = "__object__";
inline constexpr llvm::StringLiteral SharedObjectDirective =
    "#define __object__ static __attribute__((device, annotate(\"shared\")))\n";

/// The keywords of the declarations that Clang has refused for their constructors.
SharedKeywords findSharedObjects(llvm::ArrayRef<CompilerError> Errors,
                                 const clang::SourceManager &Sources);

} // namespace cudalint::frontend
