#include "frontend/clang/parse/MemberTemplates.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cudalint::frontend {

void MemberTemplates::addNamesOf(const TagDecl &Class) {
  if (Class.getASTContext().getSourceManager().isInSystemHeader(Class.getLocation()))
    return;
  for (const Decl *Member : Class.noload_decls())
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member);
        Template && Template->getIdentifier())
      Names.insert(Template->getName());
}

/// Whether the text begins with `<...>(`, and cannot well be two comparisons.
static bool beginsTemplateCall(StringRef Text) {
  int Depth = 0;
  for (Text = Text.ltrim(); !Text.empty() && (Depth || Text.front() == '<');
       Text = Text.drop_front()) {
    if (StringRef(";{}").contains(Text.front()) || Text.starts_with("&&") || Text.starts_with("||"))
      return false;
    Depth += (Text.front() == '<') - (Text.front() == '>');
    if (Depth == 0)
      return Text.drop_front().ltrim().starts_with("(");
  }
  return false;
}

void MemberTemplates::watch(const Token &Tok, Sema &Actions) const {
  if (!Tok.isOneOf(tok::period, tok::arrow, tok::coloncolon) || Names.empty() ||
      !Actions.CurContext->isFunctionOrMethod() || !Actions.CurContext->isDependentContext())
    return;
  // The text is read, as a look at the next tokens would expand their macros too early.
  const SourceManager &Sources = Actions.getSourceManager();
  auto [File, Offset] = Sources.getDecomposedSpellingLoc(Tok.getLocation());
  StringRef Text = Sources.getBufferData(File),
            Rest = Text.substr(Offset + Tok.getLength()).ltrim();
  StringRef Name = Rest.take_while([](char C) { return isAsciiIdentifierContinue(C); });
  bool IsGlobalScope = Tok.is(tok::coloncolon) && (Tok.hasLeadingSpace() || Tok.isAtStartOfLine());
  if (IsGlobalScope || !Names.contains(Name) || !beginsTemplateCall(Rest.drop_front(Name.size())))
    return;
  Preprocessor &PP = Actions.getPreprocessor();
  auto Keyword = std::make_unique<Token[]>(1);
  Keyword[0] = Tok;
  Keyword[0].setKind(tok::kw_template);
  Keyword[0].setIdentifierInfo(PP.getIdentifierInfo("template"));
  PP.EnterTokenStream(std::move(Keyword), 1, /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
}

} // namespace cudalint::frontend
