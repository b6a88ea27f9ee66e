// Guesses from tokens alone which names a text defines and uses.
#pragma once

#include "frontend/clang/scan/Scan.h"
#include "frontend/clang/scan/Tokens.h"
#include "support/NameSet.h"

namespace cudalint::frontend {

/// Is fed a text's tokens in order, less its directives. It would rather list too many names than
/// too few.
class Outline {
public:
  /// What is open at a point of the text. Each branch of an `#if` starts from the same.
  struct Nesting {
    /// The open namespaces, linkage blocks and classes, and those from the outermost class on.
    unsigned Scopes = 0;
    unsigned ClassScopes = 0;
    /// The open braces of a function's body or an initialiser.
    unsigned Braces = 0;
    unsigned Parentheses = 0;
  };

  void add(llvm::ArrayRef<RawToken> Tokens, size_t Index);
  void addMacroBody(llvm::ArrayRef<RawToken> Tokens);
  void finish(TextScan &Scan);

  Nesting Open;

private:
  /// The declaration being read, outside any function.
  struct Declaration {
    NameSet Functions;
    NameSet Variables;
    bool OpensNamespace = false;
    bool OpensClass = false;
    bool DefinesNoVariable = false;
    bool IsInInitialiser = false;
  };

  void addUse(llvm::ArrayRef<RawToken> Tokens, size_t Index);
  void addDeclaredName(llvm::StringRef Name, const RawToken &Next);
  void openBrace(const RawToken &Previous);
  void endDeclaration();

  Declaration Current;
  NameSet Defines;
  NameSet Uses;
};

} // namespace cudalint::frontend
