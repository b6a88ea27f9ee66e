#include "report/NolintComments.h"

#include "support/FileKind.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint::report {
namespace {

/// A comment, a literal, a word or a single character.
struct Token {
  enum : uint8_t { Code, Literal, LineComment, BlockComment } Kind = Code;
  size_t Begin = 0;
  size_t End = 0;
};

/// The length of `Rest` up to and with the first `Closer` from `Start` on that has no backslash
/// before it. Unless it `SpansLines`, such a line end stops it too.
size_t escapedLength(StringRef Rest, size_t Start, StringRef Closer, bool SpansLines) {
  for (size_t Offset = Start; Offset < Rest.size(); ++Offset) {
    StringRef Next = Rest.drop_front(Offset);
    if (Next.starts_with(Closer))
      return Offset + Closer.size();
    if (Next.front() == '\n' && !SpansLines)
      return Offset;
    if (Next.front() == '\\')
      Offset += Next.starts_with("\\\r\n") ? 2 : 1;
  }
  return Rest.size();
}

size_t lengthThrough(StringRef Rest, StringRef Closer, size_t Start) {
  size_t Offset = Rest.find(Closer, Start);
  return Offset == StringRef::npos ? Rest.size() : Offset + Closer.size();
}

bool isCFamily(FileKind Language) {
  return Language != FileKind::Python && Language != FileKind::Java;
}

/// In C, a backslash at the end of a `//` comment carries it on to the next line.
size_t lineCommentLength(StringRef Rest, FileKind Language) {
  size_t End = Rest.find('\n');
  while (End != StringRef::npos && isCFamily(Language) &&
         Rest.take_front(End).rtrim(" \t\r").ends_with("\\"))
    End = Rest.find('\n', End + 1);
  return std::min(End, Rest.size());
}

Token tokenAt(StringRef Text, size_t Offset, FileKind Language) {
  StringRef Rest = Text.drop_front(Offset);
  auto Make = [&](auto Kind, size_t Length) { return Token{Kind, Offset, Offset + Length}; };
  bool IsPython = Language == FileKind::Python;
  if (Rest.starts_with(IsPython ? "#" : "//"))
    return Make(Token::LineComment, lineCommentLength(Rest, Language));
  if (!IsPython && Rest.starts_with("/*"))
    return Make(Token::BlockComment, lengthThrough(Rest, "*/", 2));
  if (Rest.front() == '"' || Rest.front() == '\'') {
    bool IsTriple = !isCFamily(Language) && Rest.starts_with(std::string(3, Rest.front()));
    StringRef Quote = Rest.take_front(IsTriple ? 3 : 1);
    return Make(Token::Literal, escapedLength(Rest, Quote.size(), Quote, IsTriple));
  }
  // A number may have digit separators, as in 1'000.
  bool IsNumber = isDigit(Rest.front()) && isCFamily(Language);
  StringRef Word =
      Rest.take_while([&](char C) { return isAlnum(C) || C == '_' || (IsNumber && C == '\''); });
  StringRef AfterWord = Rest.drop_front(Word.size());
  if (isCFamily(Language) && is_contained({"R", "LR", "uR", "UR", "u8R"}, Word) &&
      AfterWord.consume_front("\""))
    return Make(Token::Literal, lengthThrough(Rest, ")" + AfterWord.split('(').first.str() + "\"",
                                              Word.size() + 1));
  return Make(Token::Code, std::max<size_t>(Word.size(), 1));
}

/// `Line` is part of `Text`, and `Last` is the token that has its last visible character.
std::optional<Splice> commentFor(StringRef Text, StringRef Line, const Token &Last,
                                 FileKind Language, const std::string &Checks) {
  size_t Begin = Line.data() - Text.data(), End = Begin + Line.size();
  auto Insert = [](size_t Offset, std::string Comment) {
    return Splice{Offset, Offset, std::move(Comment)};
  };
  std::string Marker = "NOLINT(" + Checks + ")", Block = "/* " + Marker + " */";
  bool GoesOn = Text.slice(End, std::max(End, Last.End)).contains('\n');
  bool EndsInBackslash = Last.Kind == Token::Code && Line.ends_with("\\");
  if (GoesOn || EndsInBackslash) {
    if (Language == FileKind::Python || Last.Kind == Token::Literal || Last.Begin < Begin)
      return std::nullopt;
    // A comment counts as a space, which must not cut a word that goes on in the next line.
    if (EndsInBackslash && Line.size() > 1 &&
        !StringRef(" \t;,(){}").contains(Line.drop_back().back()))
      return std::nullopt;
    return Insert(Last.Begin,
                  (Last.Begin > Begin && Text[Last.Begin - 1] == '/' ? " " : "") + Block + " ");
  }
  if (Last.Kind == Token::LineComment) {
    size_t List = Line.find("NOLINT(", std::max(Last.Begin, Begin) - Begin);
    if (size_t Close = Line.find(')', List); Close != StringRef::npos)
      return Insert(Begin + Close, ", " + Checks);
  }
  if (Language == FileKind::Python)
    return Insert(End, "  # " + Marker);
  // C89 has no `//`.
  bool MayBeOldC = Language == FileKind::C || Language == FileKind::Header;
  return Insert(End, MayBeOldC && Last.Kind != Token::LineComment ? " " + Block : " // " + Marker);
}

} // namespace

std::vector<Splice> nolintComments(StringRef Path, const SourceText &Source,
                                   const ChecksByLine &Wanted) {
  std::vector<Splice> Comments;
  FileKind Language = kindOf(Path);
  StringRef Text = Source.text();
  Token Last;
  for (const auto &[Number, Checks] : Wanted) {
    StringRef Line = Source.line(Number).rtrim();
    if (Line.empty())
      continue;
    while (Text.data() + Last.End < Line.end())
      Last = tokenAt(Text, Last.End, Language);
    if (std::optional<Splice> Comment = commentFor(Text, Line, Last, Language, join(Checks, ", ")))
      Comments.push_back(std::move(*Comment));
  }
  return Comments;
}

} // namespace cudalint::report
