#include "frontend/clang/recovery/OpenNamespaces.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudalint::frontend {

void OpenNamespaces::injectClosingBraces(SourceLocation Loc) {
  constexpr tok::TokenKind Kinds[] = {tok::semi, tok::r_brace, tok::semi, tok::r_brace, tok::semi};
  auto Tokens = std::make_unique<Token[]>(std::size(Kinds));
  for (auto [Index, Kind] : llvm::enumerate(Kinds)) {
    Tokens[Index].startToken();
    Tokens[Index].setKind(Kind);
    Tokens[Index].setLocation(Loc);
    Tokens[Index].setLength(1);
  }
  PP.EnterTokenStream(std::move(Tokens), std::size(Kinds), /*DisableMacroExpansion=*/true,
                      /*IsReinject=*/true);
}

void OpenNamespaces::watch(const Token &Tok) {
  if (Tok.is(tok::l_brace)) {
    ++Depth;
  } else if (Depth > 0) {
    if (Tok.is(tok::r_brace) && --Depth == 0 && std::exchange(IsNamespace, false) &&
        Log.Errors.size() > ErrorsBeforeNamespace)
      injectClosingBraces(Tok.getLocation());
  } else if (Tok.isOneOf(tok::kw_namespace, tok::semi)) {
    IsNamespace = Tok.is(tok::kw_namespace);
    ErrorsBeforeNamespace = Log.Errors.size();
  }
}

} // namespace cudalint::frontend
