// The tokens of the API table's text.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace cudalint::api {

struct TextFile {
  llvm::StringRef Name;
  llvm::StringRef Text;
};

struct Token {
  enum Kinds : uint8_t { End, Name, Number, Character, String, Punctuation };

  Kinds Kind = End;
  /// As written, with any quotes.
  llvm::StringRef Text;
};

/// Records the first error and then yields only End tokens, so a parser needs to test for failure
/// only in loops. A copy reads ahead without moving the original.
class Lexer {
public:
  Lexer(TextFile File, const char *Start);

  const Token &peek() const { return Next; }
  /// The token after the next.
  Token peekSecond() const { return scan(Next.Text.end()); }
  Token take();
  bool atEnd() const { return Next.Kind == Token::End; }
  bool at(llvm::StringRef Text) const { return Next.Text == Text; }
  bool accept(llvm::StringRef Text);

  void expect(llvm::StringRef Text);
  /// `What` completes "expected ...".
  llvm::StringRef name(llvm::StringRef What);
  std::string string(llvm::StringRef What);
  /// A number or a character.
  int64_t number();
  /// A name with any `{a,b}` choices in it, as `cublas{S,D}gemm`.
  llvm::StringRef namePattern();

  void fail(llvm::StringRef Where, const llvm::Twine &Message);
  void failExpecting(const llvm::Twine &What);
  /// Reports `Word` as an unknown `What`, with the nearest of `Candidates`.
  void failUnknown(llvm::StringRef Word, llvm::StringRef What,
                   llvm::ArrayRef<llvm::StringRef> Candidates);
  bool failed() const { return !ErrorMessage.empty(); }
  llvm::Error error() const;

private:
  Token scan(const char *Start) const;

  TextFile File;
  Token Next;
  std::string ErrorMessage;
};

/// "; did you mean 'x'?" if one of `Candidates` is near `Word`, or else nothing.
std::string suggestion(llvm::StringRef Word, llvm::ArrayRef<llvm::StringRef> Candidates);

/// The row of a table of keywords that has this name, or null.
template <typename Row, size_t Count>
const Row *findNamed(const Row (&Rows)[Count], llvm::StringRef Name) {
  for (const Row &Candidate : Rows)
    if (Candidate.Name == Name)
      return &Candidate;
  return nullptr;
}

template <typename Row, size_t Count>
std::vector<llvm::StringRef> namesOf(const Row (&Rows)[Count]) {
  std::vector<llvm::StringRef> Names;
  for (const Row &Item : Rows)
    Names.push_back(Item.Name);
  return Names;
}

} // namespace cudalint::api
