#include "frontend/clang/scan/SplitLaunches.h"

#include "frontend/clang/scan/Tokens.h"

using namespace llvm;

namespace cudalint::frontend {
namespace {

/// The length of the three `Bracket`s that start the text, with any blanks between them; 0 if it
/// does not start so.
size_t tripleLength(StringRef Text, char Bracket) {
  StringRef Rest = Text;
  for (int Count = 0; Count < 3; ++Count) {
    Rest = Count ? Rest.ltrim(" \t") : Rest;
    if (!Rest.consume_front(StringRef(&Bracket, 1)))
      return 0;
  }
  return Text.size() - Rest.size();
}

} // namespace

std::optional<std::string> joinLaunchBrackets(StringRef Text) {
  if (!Text.contains("< <") && !Text.contains("> >"))
    return std::nullopt;
  std::string Joined = Text.str();
  auto Join = [&](size_t Offset, size_t Length, char Bracket) {
    Joined.replace(Offset, Length, std::string(3, Bracket) + std::string(Length - 3, ' '));
  };
  StringRef Previous;
  bool IsInLaunch = false;
  forEachToken(Text, [&](const RawToken &Token) {
    StringRef Rest = Text.drop_front(Token.Offset);
    if (Token.is(clang::tok::semi)) {
      IsInLaunch = false;
    } else if (IsInLaunch) {
      size_t Length = tripleLength(Rest, '>');
      if (Length && Rest.drop_front(Length).ltrim(" \t\r\n\\").starts_with("(")) {
        Join(Token.Offset, Length, '>');
        IsInLaunch = false;
      }
    } else if (size_t Length = tripleLength(Rest, '<'); Length && Previous != "operator") {
      Join(Token.Offset, Length, '<');
      IsInLaunch = true;
    }
    Previous = Token.Text;
  });
  return Joined == Text ? std::nullopt : std::optional(std::move(Joined));
}

} // namespace cudalint::frontend
