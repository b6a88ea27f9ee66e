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
  std::string Closed = Text.str();
  const char *Begin = Closed.c_str();
  Lexer Raw(SourceLocation(), Language, Begin, Begin, Begin + Closed.size());

  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof); Raw.LexFromRawLexer(Next)) {
    auto Offset = static_cast<uint32_t>(Raw.getBufferLocation() - Begin - Next.getLength());
    Visit({Next.getKind(), Next.isAtStartOfLine(), Offset, Text.substr(Offset, Next.getLength())});
  }
}

std::vector<RawToken> tokenize(StringRef Text) {
  constexpr size_t BytesOfShortToken = 4;
  std::vector<RawToken> Tokens;
  Tokens.reserve(Text.size() / BytesOfShortToken);
  forEachToken(Text, [&](const RawToken &Next) { Tokens.push_back(Next); });
  return Tokens;
}

ArrayRef<RawToken> firstLine(ArrayRef<RawToken> Tokens) {
  return Tokens.take_front(
      1 +
      Tokens.drop_front().take_until([](const RawToken &Next) { return Next.StartsLine; }).size());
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
