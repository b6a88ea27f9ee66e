#include "frontend/clang/recovery/OpenNamespaces.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudalint::frontend {

void OpenNamespaces::addSpareBraces(SourceLocation Where) {
  constexpr tok::TokenKind Spares[] = {tok::semi, tok::r_brace, tok::semi, tok::r_brace, tok::semi};
  auto Added = std::make_unique<Token[]>(std::size(Spares));
  for (auto [Index, Kind] : llvm::enumerate(Spares)) {
    Added[Index].startToken();
    Added[Index].setKind(Kind);
    Added[Index].setLocation(Where);
    Added[Index].setLength(1);
  }
  PP.EnterTokenStream(std::move(Added), std::size(Spares), /*DisableMacroExpansion=*/true,
                      /*IsReinject=*/true);
}

void OpenNamespaces::watch(const Token &Next) {
  if (Next.is(tok::l_brace)) {
    ++Depth;
  } else if (Depth > 0) {
    if (Next.is(tok::r_brace) && --Depth == 0 && std::exchange(IsNamespace, false) &&
        Log.Errors.size() > EarlierErrors)
      addSpareBraces(Next.getLocation());
  } else if (Next.isOneOf(tok::kw_namespace, tok::semi)) {
    IsNamespace = Next.is(tok::kw_namespace);
    EarlierErrors = Log.Errors.size();
  }
}

} // namespace cudalint::frontend
