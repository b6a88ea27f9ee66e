#include "frontend/clang/lower/Spelling.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudalint::frontend {

static CharSourceRange inFile(SourceRange Range, const ASTContext &Context) {
  return Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Range), Context.getSourceManager(),
                                  Context.getLangOpts());
}

SmallVector<Token> tokensBetween(SourceLocation First, SourceLocation Last,
                                 const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  if (First.isInvalid())
    return {};
  auto [File, Offset] = Sources.getDecomposedExpansionLoc(First);
  auto [LastFile, LastOffset] =
      Last.isValid() ? Sources.getDecomposedLoc(Sources.getExpansionRange(Last).getEnd())
                     : FileIDAndOffset(File, ~0U);
  if (File != LastFile)
    return {};
  StringRef Buffer = Sources.getBufferData(File);
  Lexer RawLexer(Sources.getLocForStartOfFile(File), Context.getLangOpts(), Buffer.begin(),
                 Buffer.begin() + Offset, Buffer.end());
  SmallVector<Token> Tokens;
  for (Token Tok; RawLexer.LexFromRawLexer(Tok), Tok.isNot(tok::eof);) {
    if (Sources.getFileOffset(Tok.getLocation()) > LastOffset)
      break;
    Tokens.push_back(Tok);
    if (Last.isInvalid() && Tok.is(tok::semi))
      break;
  }
  return Tokens;
}

SmallVector<Token> exactTokens(SourceRange Range, const ASTContext &Context) {
  CharSourceRange Characters = inFile(Range, Context);
  if (Characters.isInvalid())
    return {};
  return tokensBetween(Characters.getBegin(), Characters.getEnd().getLocWithOffset(-1), Context);
}

SmallVector<Token> tokensAround(SourceRange Range, const ASTContext &Context) {
  SmallVector<Token> Exact = exactTokens(Range, Context);
  return Exact.empty() ? tokensBetween(Range.getBegin(), Range.getEnd(), Context) : Exact;
}

bool covers(SourceRange Range, const Token &Tok, const ASTContext &Context) {
  CharSourceRange Characters = inFile(Range, Context);
  return Characters.isValid() && Characters.getBegin() <= Tok.getLocation() &&
         Tok.getLocation() < Characters.getEnd();
}

} // namespace cudalint::frontend
