// Splits a text into declarations and macros, and summarises each from its tokens alone.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace cudalint::frontend {

/// The names that a macro, or a declaration outside any function, declares and uses. They point
/// into the text.
struct DeclSummary {
  enum Kinds : uint8_t {
    Macro,
    Prototype,
    /// A function with a body that is emitted only if this translation unit refers to it by name.
    InlineFunction,
    OtherFunction,
    /// A class less its members, a variable, an alias, or what was not understood.
    Other,
  };

  Kinds Kind = Other;
  /// The names through which other code can reach it: its own, and those of its enclosing classes.
  llvm::SmallVector<llvm::StringRef, 2> Names;
  /// The identifiers and keywords in it, except those that only name what it declares.
  std::vector<llvm::StringRef> UsedNames;
  /// For a function: the offset of its name, and a key that its prototype is likely to share.
  uint32_t Offset = 0;
  std::string Signature;
  /// Whether it is a function that has no code until it is instantiated.
  bool IsTemplated = false;
  /// Whether it has a string with a `%`, other than one that follows `<<`.
  bool HasFormat = false;
  /// Whether it launches a kernel, or may do more than `UsedNames` shows, as by pasting tokens.
  bool MayHideCuda = false;
};

/// Reads every branch of every `#if`. Returns nothing if the braces are then unbalanced.
std::optional<std::vector<DeclSummary>> summarizeDeclarations(llvm::StringRef Text);

} // namespace cudalint::frontend
