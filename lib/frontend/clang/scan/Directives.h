// A file's preprocessor structure, with every `#if` arm included: which lines, macros, declarations
// and includes stand under which condition.
#pragma once

#include "frontend/clang/scan/Tokens.h"

#include "llvm/ADT/StringMap.h"

#include <string>

namespace cudalint::frontend {

/// The text of a condition, without white space, and the value that it must have. `#ifndef X` and
/// `#if !defined(X)` are both `{"definedX", false}`.
using Condition = std::pair<std::string, bool>;

/// The lines from an `#if`, `#elif` or `#else` to the next of those or the `#endif`.
struct Arm {
  uint32_t FirstLine = 0;
  uint32_t LastLine = UINT32_MAX;
  /// The index of the arm around it.
  size_t Outer = 0;
  /// Its own condition, and those of the earlier arms. An include guard has none.
  std::vector<Condition> Conditions;
};

struct MacroDefinition {
  uint32_t Line = 0;
  size_t ArmIndex = 0;
  bool IsUndef = false;
  /// Whether it has parameters, and its body names none of them.
  bool DropsArguments = false;
  std::vector<RawToken> Body;
};

/// A name that seems to be declared outside any function.
struct Declaration {
  size_t ArmIndex = 0;
  /// The last token of its type.
  llvm::StringRef Type;
};

struct IncludeDirective {
  uint32_t Line = 0;
  size_t ArmIndex = 0;
  /// The last component of the path.
  llvm::StringRef FileName;
};

/// Holds references into `Text`, which must outlive it.
struct Directives {
  explicit Directives(llvm::StringRef Text);

  /// The index of the innermost arm that holds the line.
  size_t armAt(uint32_t Line) const;

  /// In order of their first lines. The first is the whole file.
  std::vector<Arm> Arms{1};
  llvm::StringMap<std::vector<MacroDefinition>> Macros;
  llvm::StringMap<std::vector<Declaration>> Declarations;
  std::vector<IncludeDirective> Includes;
  /// The lines of `#pragma omp` and `#pragma acc`, whose regions no return or exception may leave.
  std::vector<uint32_t> ParallelRegions;
};

} // namespace cudalint::frontend
