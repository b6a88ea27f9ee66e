#include "frontend/clang/scan/Outline.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
namespace tok = clang::tok;

namespace cudalint::frontend {
namespace {

bool isReserved(StringRef Name) { return Name.starts_with("__") || isKeyword(Name); }

std::vector<std::string> takeUnreserved(NameSet &Set) {
  std::vector<std::string> Names = Set.take();
  erase_if(Names, isReserved);
  return Names;
}

/// Whether the name is a second or later declarator, like `b` in `int a = 1, *b = 0;`, rather than
/// a template argument.
bool isLaterDeclarator(ArrayRef<RawToken> Tokens, size_t Index) {
  size_t Before = Index - 1;
  while (tokenAt(Tokens, Before).is(tok::star))
    --Before;
  return tokenAt(Tokens, Before).is(tok::comma) &&
         is_contained({tok::equal, tok::semi, tok::l_square}, tokenAt(Tokens, Index + 1).Kind);
}

/// Whether it may be a function that is bound for Python, as in `m.def("name", &space::name)`.
bool isBoundByName(ArrayRef<RawToken> Tokens, size_t Index) {
  if (!is_contained({tok::comma, tok::r_paren}, tokenAt(Tokens, Index + 1).Kind))
    return false;
  size_t Before = Index - 1;
  while (tokenAt(Tokens, Before).is(tok::coloncolon))
    Before -= 2;
  Before -= tokenAt(Tokens, Before).is(tok::amp);
  RawToken Earlier = tokenAt(Tokens, Before - 1);
  if (tokenAt(Tokens, Before).is(tok::l_paren))
    return Earlier.Text == "TORCH_FN" || Earlier.Text == "TORCH_BOX";
  return tokenAt(Tokens, Before).is(tok::comma) &&
         (Earlier.is(tok::string_literal) || Earlier.Text == "kCUDA");
}

} // namespace

/// Records the name if it seems to be called. In `Pool pool;` the first name counts too, since its
/// constructor is called.
void Outline::addUse(ArrayRef<RawToken> Tokens, size_t Index) {
  RawToken Next = tokenAt(Tokens, Index + 1);
  bool IsTemplate =
      Next.is(tok::less) && Next.Offset == Tokens[Index].Offset + Tokens[Index].Text.size();
  if (Next.is(tok::l_paren) || Next.is(tok::lesslessless) || Next.isName() || IsTemplate ||
      isBoundByName(Tokens, Index))
    Uses.insert(Tokens[Index].Text);
}

void Outline::addMacroBody(ArrayRef<RawToken> Tokens) {
  for (size_t Index = 0; Index < Tokens.size(); ++Index)
    if (Tokens[Index].isName())
      addUse(Tokens, Index);
}

void Outline::addDeclaredName(StringRef Name, const RawToken &Next) {
  if (Name == "namespace")
    Current.OpensNamespace = true;
  else if (is_contained({"class", "struct", "union"}, Name))
    Current.OpensClass = true;
  else if (is_contained({"extern", "typedef", "using", "template"}, Name))
    Current.DefinesNoVariable = true;
  else if (Next.is(tok::l_paren) && !isReserved(Name))
    Current.Functions.insert(Name);
  else if (Name == "operator")
    Current.Functions.insert(Name);
  else if (is_contained({tok::equal, tok::semi, tok::comma, tok::l_square}, Next.Kind))
    Current.Variables.insert(Name);
}

void Outline::openBrace(const RawToken &Previous) {
  bool IsClass = Current.OpensClass && Current.Functions.empty() && !Current.IsInInitialiser;
  if (IsClass || Current.OpensNamespace || Previous.is(tok::string_literal)) {
    ++Open.Scopes;
    Open.ClassScopes += IsClass || Open.ClassScopes;
    Current = {};
    return;
  }
  Open.Braces = 1;
  if (!Current.Functions.empty()) {
    Defines.insert(Current.Functions);
    Current = {};
  }
}

void Outline::endDeclaration() {
  if (!Current.DefinesNoVariable && Current.Functions.empty() && !Open.ClassScopes)
    Defines.insert(Current.Variables);
  Current = {};
}

void Outline::add(ArrayRef<RawToken> Tokens, size_t Index) {
  const RawToken &Token = Tokens[Index];
  if (Token.isName()) {
    if (Current.IsInInitialiser && !Open.Braces && !Open.Parentheses &&
        isLaterDeclarator(Tokens, Index))
      Current.Variables.insert(Token.Text);
    else if (Open.Braces || Current.IsInInitialiser)
      addUse(Tokens, Index);
    else if (!Open.Parentheses)
      addDeclaredName(Token.Text, tokenAt(Tokens, Index + 1));
  } else if (Open.Braces) {
    Open.Braces += Token.is(tok::l_brace);
    Open.Braces -= Token.is(tok::r_brace);
  } else if (Token.is(tok::l_paren)) {
    ++Open.Parentheses;
  } else if (Open.Parentheses) {
    Open.Parentheses -= Token.is(tok::r_paren);
  } else if (Token.is(tok::equal)) {
    // Neither a template's default argument nor `operator=` starts an initialiser.
    Current.IsInInitialiser |= !Current.DefinesNoVariable && Current.Functions.empty();
  } else if (Token.is(tok::l_brace)) {
    openBrace(tokenAt(Tokens, Index - 1));
  } else if (Token.is(tok::semi)) {
    endDeclaration();
  } else if (Token.is(tok::r_brace) && Open.Scopes) {
    --Open.Scopes;
    Open.ClassScopes -= Open.ClassScopes > 0;
    Current = {};
  }
}

void Outline::finish(TextScan &Scan) {
  Scan.Defines = takeUnreserved(Defines);
  Scan.Uses = takeUnreserved(Uses);
  Scan.DefinesMain = binary_search(Scan.Defines, "main");
}

} // namespace cudalint::frontend
