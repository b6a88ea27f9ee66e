// Clang-tidy's suppression comments. docs/adopting.md lists their forms.
#pragma once

#include "report/Sources.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace cudalint::report {

/// The name under which a fault of a suppression comment is reported. It is no check.
inline constexpr llvm::StringLiteral SuppressionRule = "cuda-nolint";

/// The checks that did not run. A comment may be there for one of them.
struct DisabledChecks {
  std::vector<std::string> Names;
  /// Whether any of them is on by default.
  bool HasDefault = false;

  bool mayNeed(llvm::StringRef Glob) const;
};

/// Removes the findings that comments suppress. Adds a warning for each `cuda-` glob that
/// suppresses nothing in the `Audited` files, and for each unpaired begin or end marker in those
/// files and in the files with findings.
void suppress(std::vector<Finding> &Findings, Sources &Text, llvm::ArrayRef<std::string> Audited,
              llvm::function_ref<DisabledChecks(llvm::StringRef Path)> IdleChecksFor);

} // namespace cudalint::report
