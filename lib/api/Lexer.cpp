#include "api/Lexer.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint::api {
namespace {

bool isNameCharacter(char C) {
  return (C >= 'a' && C <= 'z') || (C >= 'A' && C <= 'Z') || (C >= '0' && C <= '9') || C == '_';
}

const char *skipBlanks(const char *Cursor, const char *End) {
  while (Cursor != End) {
    if (*Cursor == '#')
      Cursor = std::find(Cursor, End, '\n');
    else if (*Cursor == ' ' || *Cursor == '\n' || *Cursor == '\t' || *Cursor == '\r')
      ++Cursor;
    else
      break;
  }
  return Cursor;
}

/// A name includes its qualifiers and a destructor's tilde, as in `pool::~pool`.
const char *endOfName(const char *Cursor, const char *End) {
  while (Cursor != End) {
    if (isNameCharacter(*Cursor) || (*Cursor == '~' && Cursor[-1] == ':'))
      ++Cursor;
    else if (*Cursor == ':' && Cursor + 1 != End && Cursor[1] == ':')
      Cursor += 2;
    else
      break;
  }
  return Cursor;
}

size_t punctuationLength(StringRef Rest) {
  if (Rest.size() < 2)
    return 1;
  switch (Rest[0]) {
  case '.':
    return Rest.starts_with("...") ? 3 : 1;
  case '-':
    return Rest[1] == '>' ? 2 : 1;
  case '&':
  case '|':
    return Rest[1] == Rest[0] ? 2 : 1;
  case '=':
  case '!':
  case '<':
  case '>':
    return Rest[1] == '=' ? 2 : 1;
  default:
    return 1;
  }
}

std::string describe(const Token &Tok) {
  if (Tok.Kind == Token::End)
    return "the end of the file";
  if (Tok.Text == "\"")
    return "a string that is not closed on its line";
  if (!isPrint(Tok.Text.front()))
    return "the byte 0x" + toHex(Tok.Text.take_front());
  return ("'" + Tok.Text + "'").str();
}

} // namespace

Lexer::Lexer(TextFile File, const char *Start) : File(File), Next(scan(Start)) {}

Token Lexer::scan(const char *Start) const {
  const char *End = File.Text.end();
  const char *Cursor = skipBlanks(Start, End);
  StringRef Rest(Cursor, End - Cursor);
  if (Cursor == End)
    return {Token::End, Rest};
  if (isNameCharacter(*Cursor))
    return {isDigit(*Cursor) ? Token::Number : Token::Name,
            StringRef(Cursor, endOfName(Cursor, End) - Cursor)};
  if (*Cursor == '\'' && Rest.size() > 2 && Rest[2] == '\'')
    return {Token::Character, Rest.take_front(3)};
  if (*Cursor == '"') {
    size_t Close = Rest.find_first_of("\"\n", 1);
    if (Close != StringRef::npos && Rest[Close] == '"')
      return {Token::String, Rest.take_front(Close + 1)};
  }
  return {Token::Punctuation, Rest.take_front(punctuationLength(Rest))};
}

Token Lexer::take() { return std::exchange(Next, peekSecond()); }

bool Lexer::accept(StringRef Text) {
  if (!at(Text))
    return false;
  take();
  return true;
}

void Lexer::expect(StringRef Text) {
  if (!accept(Text))
    failExpecting("'" + Text + "'");
}

StringRef Lexer::name(StringRef What) {
  if (Next.Kind != Token::Name)
    failExpecting(What);
  return take().Text;
}

std::string Lexer::string(StringRef What) {
  if (Next.Kind == Token::String)
    return take().Text.drop_front().drop_back().str();
  failExpecting(What + " in double quotes");
  return {};
}

int64_t Lexer::number() {
  if (Next.Kind == Token::Character)
    return take().Text[1];
  int64_t Value = 0;
  if (Next.Kind != Token::Number || Next.Text.getAsInteger(0, Value))
    failExpecting("an integer of at most 64 bits");
  take();
  return Value;
}

StringRef Lexer::namePattern() {
  if (Next.Kind != Token::Name) {
    failExpecting("a declaration or the name of a call");
    return {};
  }
  const char *End = File.Text.end();
  const char *Cursor = Next.Text.end();
  while (Cursor != End && *Cursor == '{') {
    const char *Close = std::find_if_not(Cursor + 1, End, [](char C) {
      return isNameCharacter(C) || C == ',' || C == ':' || isSpace(C);
    });
    if (Close == End || *Close != '}') {
      Next = scan(Close);
      failExpecting("'}' after the choices in a name");
      return {};
    }
    Cursor = endOfName(Close + 1, End);
  }
  StringRef Pattern(Next.Text.begin(), Cursor - Next.Text.begin());
  Next = scan(Cursor);
  return Pattern;
}

void Lexer::fail(StringRef Where, const Twine &Message) {
  if (failed())
    return;
  StringRef Before(File.Text.begin(), Where.begin() - File.Text.begin());
  ErrorMessage = (File.Name + ":" + Twine(Before.count('\n') + 1) + ": " + Message).str();
  Next = scan(File.Text.end());
}

void Lexer::failExpecting(const Twine &What) {
  fail(Next.Text, "expected " + What + ", but found " + describe(Next));
}

void Lexer::failUnknown(StringRef Word, StringRef What, ArrayRef<StringRef> Candidates) {
  fail(Word, "unknown " + What + " '" + Word + "'" + suggestion(Word, Candidates));
}

Error Lexer::error() const { return failed() ? createStringError(ErrorMessage) : Error::success(); }

std::string suggestion(StringRef Word, ArrayRef<StringRef> Candidates) {
  StringRef Nearest;
  size_t MinDistance = Word.size() / 3 + 2;
  for (StringRef Candidate : Candidates) {
    size_t Distance = Word.edit_distance_insensitive(Candidate);
    bool IsSimilar = Distance < Word.size() && Candidate != Word;
    if (IsSimilar && std::tie(Distance, Candidate) < std::tie(MinDistance, Nearest)) {
      MinDistance = Distance;
      Nearest = Candidate;
    }
  }
  return Nearest.empty() ? "" : ("; did you mean '" + Nearest + "'?").str();
}

} // namespace cudalint::api
