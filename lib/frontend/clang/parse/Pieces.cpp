#include "frontend/clang/parse/Pieces.h"

#include "frontend/clang/scan/Tokens.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;
namespace tok = clang::tok;

namespace cudalint::frontend {
namespace {

using TokenList = ArrayRef<RawToken>;

constexpr StringRef InlineWords[] = {"inline",   "static",     "template",
                                     "__inline", "__inline__", "__forceinline__"};
/// With one of these a body is needed to compile other code, or may run though nothing names it.
constexpr StringRef EagerWords[] = {"constexpr", "consteval", "auto",         "extern",
                                    "friend",    "try",       "__attribute__"};

void addEveryName(Piece &Made, TokenList Tokens) {
  for (const RawToken &Token : Tokens)
    if (Token.isName())
      Made.Names.push_back(Token.Text);
}

/// Adds what the tokens hold, but for the words in `Except`.
void note(Piece &Made, TokenList Tokens, ArrayRef<StringRef> Except = {}) {
  bool IsStreamed = false;
  for (const RawToken &Token : Tokens) {
    if (tok::isStringLiteral(Token.Kind)) {
      Made.HasFormat |= !IsStreamed && Token.Text.contains('%');
      continue;
    }
    IsStreamed = Token.is(tok::lessless);
    if (Token.isName() && !is_contained(Except, Token.Text))
      Made.Words.push_back(Token.Text);
    Made.IsUnclear |= Token.is(tok::lesslessless) || Token.is(tok::hashhash) ||
                      (Token.is(tok::hash) && Token.StartsLine);
  }
}

int braceStep(const RawToken &Token) { return Token.is(tok::l_brace) - Token.is(tok::r_brace); }

Piece macroOf(const RawToken &Name, TokenList Body) {
  Piece Made{Piece::Macro, {Name.Text}};
  note(Made, Body);
  int Braces = 0;
  for (const RawToken &Token : Body)
    Braces += braceStep(Token);
  Made.IsUnclear |= Braces != 0;
  return Made;
}

/// The part of a declaration that comes before its body or its semicolon.
struct Head {
  TokenList Tokens;
  /// The tokens outside brackets of any kind, with the opening ones, by index.
  SmallVector<size_t, 16> Outer;

  const RawToken &outer(size_t Place) const { return Tokens[Outer[Place]]; }
  bool has(ArrayRef<StringRef> Words) const {
    return any_of(Outer, [&](size_t Index) { return is_contained(Words, Tokens[Index].Text); });
  }
  bool hasTemplateParameters() const {
    return Tokens.size() > 2 && Tokens[0].Text == "template" && Tokens[1].is(tok::less) &&
           !Tokens[2].is(tok::greater);
  }
  /// The place in `Outer` of the name of the function that it declares.
  std::optional<size_t> functionName(size_t From = 0) const;
  /// Whether that may be a macro or a type instead, as in `EXPORT(1) void f()`.
  bool isAmbiguous(size_t Name) const {
    std::optional<size_t> Later = functionName(Name + 1);
    return has({"class", "struct", "union"}) ||
           (Later && !outer(*Later - 1).is(tok::colon) && !outer(*Later - 1).is(tok::comma));
  }
  /// `Pool` and `gpu` for `gpu::Pool<T>::~Pool`.
  SmallVector<StringRef> qualifiersOf(size_t Name) const;
  /// Whether a brace that follows belongs to a member's initialiser, as in `Pool() : size{`.
  bool awaitsInitialiser() const {
    return has({":"}) && (Tokens.back().isName() || Tokens.back().is(tok::greater));
  }
};

std::optional<size_t> Head::functionName(size_t From) const {
  for (size_t Place = From; Place + 1 < Outer.size() && !outer(Place).is(tok::equal); ++Place)
    if (outer(Place).Text == "operator" ||
        (outer(Place).isName() && outer(Place + 1).is(tok::l_paren) &&
         !isKeyword(outer(Place).Text)))
      return Place;
  return std::nullopt;
}

SmallVector<StringRef> Head::qualifiersOf(size_t Name) const {
  SmallVector<StringRef> Found;
  for (size_t Place = Name - (Name && outer(Name - 1).is(tok::tilde));
       Place > 1 && outer(Place - 1).is(tok::coloncolon);) {
    Place -= 2;
    for (int Depth = 0; Place && (Depth > 0 || outer(Place).is(tok::greater)); --Place)
      Depth += outer(Place).is(tok::greater) - outer(Place).is(tok::less);
    Found.push_back(outer(Place).Text);
  }
  return Found;
}

class Cutter {
public:
  std::optional<std::vector<Piece>> run(StringRef Text);

private:
  struct Scope {
    /// Empty for a linkage block, and for what has no name.
    StringRef Name;
    bool IsClass = false;
    bool IsTemplate = false;
  };

  void readDirective(TokenList Line);
  Head readHead();
  void skipGroup(tok::TokenKind Opening, tok::TokenKind Closing);
  void readDeclaration();
  Piece &add(Piece::Kinds Kind);
  void addOther(const Head &Start);
  void addFunction(const Head &Start, size_t Name, TokenList Body);
  void openScope(const Head &Start);
  void closeScope();

  std::vector<Piece> Pieces;
  /// The tokens outside directives. A `#` stands for an include within braces.
  std::vector<RawToken> Code;
  /// Where each branch of an `#if` begins and ends in `Code`.
  std::vector<std::pair<size_t, size_t>> Branches;
  SmallVector<size_t> OpenBranches;
  std::vector<bool> IsInBody;
  size_t At = 0;
  SmallVector<Scope> Scopes;
  bool IsSound = true;
};

void Cutter::readDirective(TokenList Line) {
  StringRef Directive = tokenAt(Line, 1).Text;
  if ((Directive.starts_with("el") || Directive == "endif") && !OpenBranches.empty())
    Branches.emplace_back(OpenBranches.pop_back_val(), Code.size());
  if (Directive.starts_with("el") || Directive.starts_with("if"))
    OpenBranches.push_back(Code.size());
  else if (Directive == "define" && Line.size() > 2)
    Pieces.push_back(macroOf(Line[2], Line.drop_front(3)));
  else if (Directive.starts_with("include"))
    Code.push_back(Line.front());
}

void Cutter::skipGroup(tok::TokenKind Opening, tok::TokenKind Closing) {
  int Depth = 0;
  do {
    Depth += Code[At].is(Opening) - Code[At].is(Closing);
    if (Opening == tok::less && Code[At].is(tok::greatergreater))
      Depth -= 2;
    IsInBody[At] = true;
  } while (++At < Code.size() && Depth > 0);
  IsSound &= Depth <= 0;
}

Head Cutter::readHead() {
  Head Read;
  size_t Begin = At;
  while (At < Code.size()) {
    Read.Tokens = TokenList(Code).slice(Begin, At - Begin);
    const RawToken &Next = Code[At];
    bool IsInitialiser = Next.is(tok::l_brace) && !Read.Tokens.empty() &&
                         (Read.functionName() ? Read.awaitsInitialiser() : Read.has({"=", "enum"}));
    if (Next.is(tok::semi) || (braceStep(Next) && !IsInitialiser))
      return Read;
    Read.Outer.push_back(At - Begin);
    if (IsInitialiser)
      skipGroup(tok::l_brace, tok::r_brace);
    else if (Next.is(tok::l_paren))
      skipGroup(tok::l_paren, tok::r_paren);
    else if (Next.is(tok::less) && At > Begin && Code[At - 1].Text == "template")
      skipGroup(tok::less, tok::greater);
    else
      ++At;
  }
  Read.Tokens = TokenList(Code).drop_front(Begin);
  return Read;
}

Piece &Cutter::add(Piece::Kinds Kind) {
  Piece &Made = Pieces.emplace_back(Piece{Kind});
  for (const Scope &Around : Scopes)
    if (Around.IsClass && !Around.Name.empty())
      Made.Names.push_back(Around.Name);
  return Made;
}

void Cutter::addOther(const Head &Start) {
  Piece &Made = add(Piece::Other);
  note(Made, Start.Tokens);
  bool IsInValue = false;
  for (size_t Index : Start.Outer) {
    const RawToken &Token = Start.Tokens[Index];
    if (Token.is(tok::equal) || Token.is(tok::comma))
      IsInValue = Token.is(tok::equal);
    else if (Token.isName() && !IsInValue &&
             is_contained({tok::eof, tok::equal, tok::comma, tok::l_square, tok::l_brace},
                          tokenAt(Start.Tokens, Index + 1).Kind))
      Made.Names.push_back(Token.Text);
  }
}

/// The tokens of the parameters, less their names and default arguments.
std::string parameterTypes(TokenList Tokens) {
  auto EndsType = [](const RawToken &Token) {
    return Token.isName()
               ? !is_contained({"const", "volatile", "struct", "class", "enum", "union"},
                               Token.Text)
               : is_contained({tok::star, tok::amp, tok::ampamp, tok::greater}, Token.Kind);
  };
  std::string Text;
  int Depth = 0;
  bool IsInDefault = false;
  for (auto [Index, Token] : enumerate(Tokens)) {
    Depth += Token.is(tok::l_paren) - Token.is(tok::r_paren);
    if (Depth == 0)
      break;
    if (Depth == 1 && (Token.is(tok::equal) || Token.is(tok::comma)))
      IsInDefault = Token.is(tok::equal);
    bool IsOwnName =
        Token.isName() && !isKeyword(Token.Text) && EndsType(Tokens[Index - 1]) &&
        is_contained({tok::comma, tok::r_paren, tok::equal}, tokenAt(Tokens, Index + 1).Kind);
    if (!IsInDefault && !IsOwnName)
      Text.append(Token.Text).append(" ");
  }
  return Text;
}

void Cutter::addFunction(const Head &Start, size_t Name, TokenList Body) {
  Piece &Made = add(Body.empty() ? Piece::Prototype : Piece::OtherFunction);
  const RawToken &Own = Start.outer(Name);
  SmallVector<StringRef> Qualifiers = Start.qualifiersOf(Name);
  StringRef Owner = !Qualifiers.empty() ? Qualifiers.front()
                    : Scopes.empty()    ? ""
                                        : Scopes.back().Name;
  TokenList Parameters =
      Start.Tokens.drop_front(Start.Outer[Name]).drop_until([](const RawToken &Token) {
        return Token.is(tok::l_paren);
      });
  Made.Offset = Own.Offset;
  Made.IsTemplated =
      Start.hasTemplateParameters() || any_of(Scopes, std::mem_fn(&Scope::IsTemplate));
  Made.Signature = (Owner + "::" + Own.Text + parameterTypes(Parameters)).str();
  Made.Names.push_back(Own.Text);
  append_range(Made.Names, Qualifiers);

  // With no type before it, the name may be a macro's.
  bool IsMerePrototype = Body.empty() && (Name > 0 || Own.Text == Owner);
  note(Made, Start.Tokens, IsMerePrototype ? ArrayRef(Made.Names) : ArrayRef<StringRef>());
  note(Made, Body);

  bool IsInClass = !Scopes.empty() && Scopes.back().IsClass;
  bool IsInline = !Body.empty() && (IsInClass || Start.has(InlineWords)) && !Start.has(EagerWords);
  if (Own.Text == "operator" && !IsInClass) {
    // Nothing names an operator where it is used, but its operands' types may be named.
    addEveryName(Made, Parameters);
  } else if (Own.Text != "operator" && Start.isAmbiguous(Name)) {
    addEveryName(Made, Start.Tokens);
  } else if (Body.empty() && Start.has({"default", "delete", "0"})) {
    Made.Kind = Piece::Other;
  } else if (IsInline) {
    Made.Kind = Piece::InlineFunction;
  }
}

void Cutter::openScope(const Head &Start) {
  Scope Opened{.IsClass = !Start.has({"namespace", "extern"}),
               .IsTemplate = Start.hasTemplateParameters()};
  for (size_t Index : Start.Outer) {
    const RawToken &Token = Start.Tokens[Index];
    if (Token.is(tok::colon) || (Token.is(tok::less) && !Opened.Name.empty()))
      break;
    if (Token.isName() && !isKeyword(Token.Text) && Token.Text != "final")
      Opened.Name = Token.Text;
  }
  Scopes.push_back(Opened);
  note(add(Piece::Other), Start.Tokens, Opened.Name);
}

/// In `struct { ... } pool;` the class goes by a name that comes later.
void Cutter::closeScope() {
  IsSound &= !Scopes.empty();
  if (Scopes.empty())
    return;
  Scope Closed = Scopes.pop_back_val();
  if (!Closed.IsClass || tokenAt(Code, At).is(tok::semi))
    return;
  addOther(readHead());
  Pieces.back().Words.push_back(Closed.Name);
}

void Cutter::readDeclaration() {
  bool IsLabel = is_contained({"public", "protected", "private"}, Code[At].Text);
  if (IsLabel || Code[At].is(tok::hash) || Code[At].is(tok::colon)) {
    ++At;
    return;
  }
  Head Start = readHead();
  std::optional<size_t> Name = Start.functionName();
  RawToken End = tokenAt(Code, At);
  // A macro's arguments, before a class or a namespace, would pass for a function's.
  bool OpensScope =
      Start.has({"namespace"}) ||
      (!Start.Tokens.empty() && Start.Tokens.back().is(tok::string_literal)) ||
      (Start.has({"class", "struct", "union"}) && (!Name || Start.Tokens.back().isName()) &&
       Start.Tokens.back().Text != "const");
  if (End.is(tok::l_brace) && OpensScope) {
    ++At;
    openScope(Start);
  } else if (End.is(tok::l_brace)) {
    size_t Begin = At;
    skipGroup(tok::l_brace, tok::r_brace);
    TokenList Body = TokenList(Code).slice(Begin, At - Begin);
    if (Name)
      return addFunction(Start, *Name, Body);
    addOther(Start);
    addEveryName(Pieces.back(), Start.Tokens);
    note(Pieces.back(), Body);
  } else {
    ++At;
    bool IsInstantiation = Start.has({"template"}) && !Start.has({"<"});
    if (Name && !IsInstantiation)
      addFunction(Start, *Name, {});
    else if (!Start.Tokens.empty())
      addOther(Start);
    if (End.is(tok::r_brace))
      closeScope();
  }
}

std::optional<std::vector<Piece>> Cutter::run(StringRef Text) {
  std::vector<RawToken> Tokens = tokenize(Text);
  for (TokenList Rest = Tokens; !Rest.empty();) {
    TokenList Line = firstLine(Rest);
    if (Line.front().is(tok::hash))
      readDirective(Line);
    else
      append_range(Code, Line);
    Rest = Rest.drop_front(Line.size());
  }
  IsInBody.resize(Code.size());
  while (At < Code.size())
    readDeclaration();

  // A body's end is known only if no branch opens a brace that it leaves open.
  std::vector<int> Depths(Code.size() + 1);
  for (auto [Index, Token] : enumerate(Code))
    Depths[Index + 1] = Depths[Index] + (IsInBody[Index] ? braceStep(Token) : 0);
  for (auto [Begin, End] : Branches)
    IsSound &= Depths[Begin] == Depths[End];
  return IsSound && Scopes.empty() ? std::optional(std::move(Pieces)) : std::nullopt;
}

} // namespace

std::optional<std::vector<Piece>> cutIntoPieces(StringRef Text) { return Cutter().run(Text); }

} // namespace cudalint::frontend
