#include "report/Code.h"

using namespace llvm;

namespace cudalint::report {

/// The length of the comment, literal or single character that `Rest` begins with.
static size_t tokenLength(StringRef Rest, bool IsPython) {
  auto LengthThrough = [&](StringRef Closer) {
    return std::min(Rest.find(Closer, Closer.size()), Rest.size() - Closer.size()) + Closer.size();
  };
  if (Rest.starts_with(IsPython ? "#" : "//"))
    return std::min(Rest.find('\n'), Rest.size());
  if (!IsPython && Rest.starts_with("/*"))
    return LengthThrough("*/");
  if (IsPython && (Rest.starts_with("'''") || Rest.starts_with(R"(""")")))
    return LengthThrough(Rest.take_front(3));
  if (Rest.front() != '"' && Rest.front() != '\'')
    return 1;
  for (size_t Offset = 1; Offset < Rest.size() && Rest[Offset] != '\n';
       Offset += Rest[Offset] == '\\' ? 2 : 1)
    if (Rest[Offset] == Rest.front())
      return Offset + 1;
  return 1;
}

std::string blankNonCode(StringRef Path, StringRef Text) {
  bool IsPython = Path.ends_with_insensitive(".py"), IsInDirective = false;
  int Depth = 0;
  std::string Code;
  char Last = ';';
  while (Code.size() < Text.size()) {
    StringRef Rest = Text.drop_front(Code.size());
    StringRef Token = Rest.take_front(tokenLength(Rest, IsPython));
    bool EndsLine = Token == "\n" && !Text.take_front(Code.size()).rtrim('\r').ends_with("\\");
    IsInDirective = Token.front() == '#' || (IsInDirective && !EndsLine);
    if (IsInDirective || (Token.size() > 1 && Token.front() == '/')) {
      Code.append(Token.size(), ' ');
      continue;
    }
    if (Token.size() == 1)
      Depth += StringRef("([{").contains(Token) - StringRef(")]}").contains(Token);
    if (IsPython && EndsLine && Depth <= 0 && Last != ';')
      Token = ";";
    for (char C : Token)
      Code += Token.size() > 1 && StatementEnds.contains(C) ? ' ' : C;
    if (!Token.trim().empty())
      Last = Token.back();
  }
  return Code;
}

} // namespace cudalint::report
