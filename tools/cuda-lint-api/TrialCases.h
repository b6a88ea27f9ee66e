// Chooses the integer arguments with which a routine's leading dimensions are tried.
#pragma once

#include "Headers.h"

#include <optional>

namespace cudalint::api {

/// A leading dimension that is larger than any shape needs.
inline constexpr int64_t AmpleLeading = 16;

/// One shape, with one choice of each transposition, side and job.
struct TrialCase {
  /// By position, with each leading dimension set to `AmpleLeading`. 0 for non-integer parameters.
  std::vector<int64_t> Values;
  /// The position of each leading dimension that counts in this case, and its least value.
  std::vector<std::pair<unsigned, int64_t>> MinLeading;
  /// Whether the entry has a `require` that these values break.
  bool IsRefused = false;
};

/// The value of `Formula`, unless it depends on memory or on a handle.
std::optional<int64_t> evaluate(const Expression &Formula, llvm::ArrayRef<int64_t> Values);

/// Whether this is a matrix whose leading dimension is one of the call's parameters.
bool hasLeadingParameter(const Operand &Memory);

/// Fails if the routine has an integer parameter for which no value is known.
llvm::Expected<std::vector<TrialCase>>
chooseCases(const Entry &Call, const DeclaredFunction &Function, const Headers &HeaderDecls);

} // namespace cudalint::api
