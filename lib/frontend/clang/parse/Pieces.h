// Cuts a text into its declarations and macros, from tokens alone.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace cudalint::frontend {

/// A macro, or a declaration outside any function. Its words point into the text.
struct Piece {
  enum Kinds : uint8_t {
    Macro,
    Prototype,
    /// A function with a body, which exists only if this very file uses it, and by its name.
    InlineFunction,
    OtherFunction,
    /// A class less its members, a variable, an alias, or what was not understood.
    Other,
  };

  Kinds Kind = Other;
  /// The names by which other code can come to it: its own, and those of its classes.
  llvm::SmallVector<llvm::StringRef, 2> Names;
  /// The words in it, less those that only say what it declares.
  std::vector<llvm::StringRef> Words;
  /// Of a function: where its name stands, and a text that its prototype is likely to share.
  uint32_t Offset = 0;
  std::string Signature;
  /// Whether it is a function that has no code until it is instantiated.
  bool IsTemplated = false;
  /// Whether it has a string with a `%`, other than one that follows `<<`.
  bool HasFormat = false;
  /// Whether it launches a kernel, or may do more than its words tell, as by pasting tokens.
  bool IsUnclear = false;
};

/// Every branch of every `#if` is read. Gives nothing if the braces do not pair up that way.
std::optional<std::vector<Piece>> cutIntoPieces(llvm::StringRef Text);

} // namespace cudalint::frontend
