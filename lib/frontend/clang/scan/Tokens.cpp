#include "frontend/clang/scan/Tokens.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace cudalint::frontend {

void forEachToken(StringRef Text, llvm::function_ref<void(const RawToken &)> Visit) {
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = Language.CUDA = true;
  // The lexer needs a closing NUL.
  std::string Terminated = Text.str();
  const char *Begin = Terminated.c_str();
  Lexer RawLexer(SourceLocation(), Language, Begin, Begin, Begin + Terminated.size());

  Token Tok;
  for (RawLexer.LexFromRawLexer(Tok); Tok.isNot(tok::eof); RawLexer.LexFromRawLexer(Tok)) {
    auto Offset = static_cast<uint32_t>(RawLexer.getBufferLocation() - Begin - Tok.getLength());
    Visit({Tok.getKind(), Tok.isAtStartOfLine(), Offset, Text.substr(Offset, Tok.getLength())});
  }
}

std::vector<RawToken> tokenize(StringRef Text) {
  constexpr size_t BytesOfShortToken = 4;
  std::vector<RawToken> Tokens;
  Tokens.reserve(Text.size() / BytesOfShortToken);
  forEachToken(Text, [&](const RawToken &Tok) { Tokens.push_back(Tok); });
  return Tokens;
}

ArrayRef<RawToken> firstLine(ArrayRef<RawToken> Tokens) {
  return Tokens.take_front(
      1 +
      Tokens.drop_front().take_until([](const RawToken &Tok) { return Tok.StartsLine; }).size());
}

bool isKeyword(StringRef Name) {
  static const llvm::StringSet<> Keywords = {
#define KEYWORD(NAME, FLAGS) #NAME,
#define ALIAS(NAME, TOKEN, FLAGS) NAME,
#include "clang/Basic/TokenKinds.def"
      "__attribute__",     "__host__",  "__device__",
      "__launch_bounds__", "__align__", "__forceinline__"};
  return Keywords.contains(Name);
}

} // namespace cudalint::frontend
