// Guesses from tokens alone which names a text defines and uses.
#pragma once

#include "frontend/clang/scan/Scan.h"
#include "frontend/clang/scan/Tokens.h"
#include "support/NameSet.h"

namespace cudalint::frontend {

/// Collects the names that a text defines and uses. Pass it the tokens in order, without the
/// directives. In doubt it lists a name.
class Outline {
public:
  /// The brackets that are open at a point of the text. It is restored at each branch of an `#if`.
  struct Nesting {
    /// The number of open namespaces, linkage blocks and classes, and how many of those are the
    /// outermost class or lie inside it.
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
