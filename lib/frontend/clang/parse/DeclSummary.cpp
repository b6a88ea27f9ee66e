#include "frontend/clang/parse/DeclSummary.h"

#include "frontend/clang/scan/Tokens.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;
namespace tok = clang::tok;

namespace cudalint::frontend {
namespace {

using TokenList = ArrayRef<RawToken>;

constexpr StringRef InlineSpecifiers[] = {"inline",   "static",     "template",
                                          "__inline", "__inline__", "__forceinline__"};
/// With one of these a body is needed to compile other code, or may run though nothing names it.
constexpr StringRef UnskippableSpecifiers[] = {"constexpr", "consteval", "auto",         "extern",
                                               "friend",    "try",       "__attribute__"};

void addEveryName(DeclSummary &Summary, TokenList Tokens) {
  for (const RawToken &Token : Tokens)
    if (Token.isName())
      Summary.Names.push_back(Token.Text);
}

/// Adds the names in `Tokens` to `UsedNames`, except those in `Except`, and sets the flags that the
/// tokens imply.
void addUses(DeclSummary &Summary, TokenList Tokens, ArrayRef<StringRef> Except = {}) {
  bool IsStreamed = false;
  for (const RawToken &Token : Tokens) {
    if (tok::isStringLiteral(Token.Kind)) {
      Summary.HasFormat |= !IsStreamed && Token.Text.contains('%');
      continue;
    }
    IsStreamed = Token.is(tok::lessless);
    if (Token.isName() && !is_contained(Except, Token.Text))
      Summary.UsedNames.push_back(Token.Text);
    Summary.MayHideCuda |= Token.is(tok::lesslessless) || Token.is(tok::hashhash) ||
                           (Token.is(tok::hash) && Token.StartsLine);
  }
}

int braceDelta(const RawToken &Token) { return Token.is(tok::l_brace) - Token.is(tok::r_brace); }

DeclSummary summarizeMacro(const RawToken &Name, TokenList Body) {
  DeclSummary Summary{DeclSummary::Macro, {Name.Text}};
  addUses(Summary, Body);
  int Braces = 0;
  for (const RawToken &Token : Body)
    Braces += braceDelta(Token);
  Summary.MayHideCuda |= Braces != 0;
  return Summary;
}

/// The part of a declaration that comes before its body or its semicolon.
struct DeclHead {
  TokenList Tokens;
  /// The tokens outside brackets of any kind, with the opening ones, by index.
  SmallVector<size_t, 16> Outer;

  const RawToken &outer(size_t Position) const { return Tokens[Outer[Position]]; }
  bool has(ArrayRef<StringRef> Words) const {
    return any_of(Outer, [&](size_t Index) { return is_contained(Words, Tokens[Index].Text); });
  }
  bool hasTemplateParameters() const {
    return Tokens.size() > 2 && Tokens[0].Text == "template" && Tokens[1].is(tok::less) &&
           !Tokens[2].is(tok::greater);
  }
  /// The position in `Outer` of the name of the function that it declares.
  std::optional<size_t> functionName(size_t From = 0) const;
  /// Whether the name at that position may be a macro or a type instead, as in `EXPORT(1) void
  /// f()`.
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

std::optional<size_t> DeclHead::functionName(size_t From) const {
  for (size_t Position = From; Position + 1 < Outer.size() && !outer(Position).is(tok::equal);
       ++Position)
    if (outer(Position).Text == "operator" ||
        (outer(Position).isName() && outer(Position + 1).is(tok::l_paren) &&
         !isKeyword(outer(Position).Text)))
      return Position;
  return std::nullopt;
}

SmallVector<StringRef> DeclHead::qualifiersOf(size_t Name) const {
  SmallVector<StringRef> Qualifiers;
  for (size_t Position = Name - (Name && outer(Name - 1).is(tok::tilde));
       Position > 1 && outer(Position - 1).is(tok::coloncolon);) {
    Position -= 2;
    for (int Depth = 0; Position && (Depth > 0 || outer(Position).is(tok::greater)); --Position)
      Depth += outer(Position).is(tok::greater) - outer(Position).is(tok::less);
    Qualifiers.push_back(outer(Position).Text);
  }
  return Qualifiers;
}

class Summarizer {
public:
  std::optional<std::vector<DeclSummary>> run(StringRef Text);

private:
  struct Scope {
    /// Empty for a linkage block, and for what has no name.
    StringRef Name;
    bool IsClass = false;
    bool IsTemplate = false;
  };

  void readDirective(TokenList Line);
  DeclHead readHead();
  void skipGroup(tok::TokenKind Opening, tok::TokenKind Closing);
  void readDeclaration();
  DeclSummary &add(DeclSummary::Kinds Kind);
  void addOther(const DeclHead &Head);
  void addFunction(const DeclHead &Head, size_t Name, TokenList Body);
  void openScope(const DeclHead &Head);
  void closeScope();

  std::vector<DeclSummary> Summaries;
  /// The tokens outside directives. A `#` stands for an include within braces.
  std::vector<RawToken> Code;
  /// Where each branch of an `#if` begins and ends in `Code`.
  std::vector<std::pair<size_t, size_t>> Branches;
  SmallVector<size_t> OpenBranches;
  std::vector<bool> IsInBody;
  size_t Cursor = 0;
  SmallVector<Scope> Scopes;
  bool IsBalanced = true;
};

void Summarizer::readDirective(TokenList Line) {
  StringRef Directive = tokenAt(Line, 1).Text;
  if ((Directive.starts_with("el") || Directive == "endif") && !OpenBranches.empty())
    Branches.emplace_back(OpenBranches.pop_back_val(), Code.size());
  if (Directive.starts_with("el") || Directive.starts_with("if"))
    OpenBranches.push_back(Code.size());
  else if (Directive == "define" && Line.size() > 2)
    Summaries.push_back(summarizeMacro(Line[2], Line.drop_front(3)));
  else if (Directive.starts_with("include"))
    Code.push_back(Line.front());
}

void Summarizer::skipGroup(tok::TokenKind Opening, tok::TokenKind Closing) {
  int Depth = 0;
  do {
    Depth += Code[Cursor].is(Opening) - Code[Cursor].is(Closing);
    if (Opening == tok::less && Code[Cursor].is(tok::greatergreater))
      Depth -= 2;
    IsInBody[Cursor] = true;
  } while (++Cursor < Code.size() && Depth > 0);
  IsBalanced &= Depth <= 0;
}

DeclHead Summarizer::readHead() {
  DeclHead Head;
  size_t Begin = Cursor;
  while (Cursor < Code.size()) {
    Head.Tokens = TokenList(Code).slice(Begin, Cursor - Begin);
    const RawToken &Token = Code[Cursor];
    bool IsInitialiser = Token.is(tok::l_brace) && !Head.Tokens.empty() &&
                         (Head.functionName() ? Head.awaitsInitialiser() : Head.has({"=", "enum"}));
    if (Token.is(tok::semi) || (braceDelta(Token) && !IsInitialiser))
      return Head;
    Head.Outer.push_back(Cursor - Begin);
    if (IsInitialiser)
      skipGroup(tok::l_brace, tok::r_brace);
    else if (Token.is(tok::l_paren))
      skipGroup(tok::l_paren, tok::r_paren);
    else if (Token.is(tok::less) && Cursor > Begin && Code[Cursor - 1].Text == "template")
      skipGroup(tok::less, tok::greater);
    else
      ++Cursor;
  }
  Head.Tokens = TokenList(Code).drop_front(Begin);
  return Head;
}

DeclSummary &Summarizer::add(DeclSummary::Kinds Kind) {
  DeclSummary &Summary = Summaries.emplace_back(DeclSummary{Kind});
  for (const Scope &Enclosing : Scopes)
    if (Enclosing.IsClass && !Enclosing.Name.empty())
      Summary.Names.push_back(Enclosing.Name);
  return Summary;
}

void Summarizer::addOther(const DeclHead &Head) {
  DeclSummary &Summary = add(DeclSummary::Other);
  addUses(Summary, Head.Tokens);
  bool IsInValue = false;
  for (size_t Index : Head.Outer) {
    const RawToken &Token = Head.Tokens[Index];
    if (Token.is(tok::equal) || Token.is(tok::comma))
      IsInValue = Token.is(tok::equal);
    else if (Token.isName() && !IsInValue &&
             is_contained({tok::eof, tok::equal, tok::comma, tok::l_square, tok::l_brace},
                          tokenAt(Head.Tokens, Index + 1).Kind))
      Summary.Names.push_back(Token.Text);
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
    bool IsParameterName =
        Token.isName() && !isKeyword(Token.Text) && EndsType(Tokens[Index - 1]) &&
        is_contained({tok::comma, tok::r_paren, tok::equal}, tokenAt(Tokens, Index + 1).Kind);
    if (!IsInDefault && !IsParameterName)
      Text.append(Token.Text).append(" ");
  }
  return Text;
}

void Summarizer::addFunction(const DeclHead &Head, size_t Name, TokenList Body) {
  DeclSummary &Summary = add(Body.empty() ? DeclSummary::Prototype : DeclSummary::OtherFunction);
  const RawToken &NameToken = Head.outer(Name);
  SmallVector<StringRef> Qualifiers = Head.qualifiersOf(Name);
  StringRef Owner = !Qualifiers.empty() ? Qualifiers.front()
                    : Scopes.empty()    ? ""
                                        : Scopes.back().Name;
  TokenList Parameters =
      Head.Tokens.drop_front(Head.Outer[Name]).drop_until([](const RawToken &Token) {
        return Token.is(tok::l_paren);
      });
  Summary.Offset = NameToken.Offset;
  Summary.IsTemplated =
      Head.hasTemplateParameters() || any_of(Scopes, std::mem_fn(&Scope::IsTemplate));
  Summary.Signature = (Owner + "::" + NameToken.Text + parameterTypes(Parameters)).str();
  Summary.Names.push_back(NameToken.Text);
  append_range(Summary.Names, Qualifiers);

  // With no type before it, the name may be a macro's.
  bool IsPlainPrototype = Body.empty() && (Name > 0 || NameToken.Text == Owner);
  addUses(Summary, Head.Tokens, IsPlainPrototype ? ArrayRef(Summary.Names) : ArrayRef<StringRef>());
  addUses(Summary, Body);

  bool IsInClass = !Scopes.empty() && Scopes.back().IsClass;
  bool IsInline = !Body.empty() && (IsInClass || Head.has(InlineSpecifiers)) &&
                  !Head.has(UnskippableSpecifiers);
  if (NameToken.Text == "operator" && !IsInClass) {
    // Nothing names an operator where it is used, but its operands' types may be named.
    addEveryName(Summary, Parameters);
  } else if (NameToken.Text != "operator" && Head.isAmbiguous(Name)) {
    addEveryName(Summary, Head.Tokens);
  } else if (Body.empty() && Head.has({"default", "delete", "0"})) {
    Summary.Kind = DeclSummary::Other;
  } else if (IsInline) {
    Summary.Kind = DeclSummary::InlineFunction;
  }
}

void Summarizer::openScope(const DeclHead &Head) {
  Scope Opened{.IsClass = !Head.has({"namespace", "extern"}),
               .IsTemplate = Head.hasTemplateParameters()};
  for (size_t Index : Head.Outer) {
    const RawToken &Token = Head.Tokens[Index];
    if (Token.is(tok::colon) || (Token.is(tok::less) && !Opened.Name.empty()))
      break;
    if (Token.isName() && !isKeyword(Token.Text) && Token.Text != "final")
      Opened.Name = Token.Text;
  }
  Scopes.push_back(Opened);
  addUses(add(DeclSummary::Other), Head.Tokens, Opened.Name);
}

/// In `struct { ... } pool;` the class goes by a name that comes later.
void Summarizer::closeScope() {
  IsBalanced &= !Scopes.empty();
  if (Scopes.empty())
    return;
  Scope Closed = Scopes.pop_back_val();
  if (!Closed.IsClass || tokenAt(Code, Cursor).is(tok::semi))
    return;
  addOther(readHead());
  Summaries.back().UsedNames.push_back(Closed.Name);
}

void Summarizer::readDeclaration() {
  bool IsLabel = is_contained({"public", "protected", "private"}, Code[Cursor].Text);
  if (IsLabel || Code[Cursor].is(tok::hash) || Code[Cursor].is(tok::colon)) {
    ++Cursor;
    return;
  }
  DeclHead Head = readHead();
  std::optional<size_t> Name = Head.functionName();
  RawToken End = tokenAt(Code, Cursor);
  // A macro's arguments, before a class or a namespace, would pass for a function's.
  bool OpensScope = Head.has({"namespace"}) ||
                    (!Head.Tokens.empty() && Head.Tokens.back().is(tok::string_literal)) ||
                    (Head.has({"class", "struct", "union"}) &&
                     (!Name || Head.Tokens.back().isName()) && Head.Tokens.back().Text != "const");
  if (End.is(tok::l_brace) && OpensScope) {
    ++Cursor;
    openScope(Head);
  } else if (End.is(tok::l_brace)) {
    size_t Begin = Cursor;
    skipGroup(tok::l_brace, tok::r_brace);
    TokenList Body = TokenList(Code).slice(Begin, Cursor - Begin);
    if (Name)
      return addFunction(Head, *Name, Body);
    addOther(Head);
    addEveryName(Summaries.back(), Head.Tokens);
    addUses(Summaries.back(), Body);
  } else {
    ++Cursor;
    bool IsInstantiation = Head.has({"template"}) && !Head.has({"<"});
    if (Name && !IsInstantiation)
      addFunction(Head, *Name, {});
    else if (!Head.Tokens.empty())
      addOther(Head);
    if (End.is(tok::r_brace))
      closeScope();
  }
}

std::optional<std::vector<DeclSummary>> Summarizer::run(StringRef Text) {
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
  while (Cursor < Code.size())
    readDeclaration();

  // A body's end is known only if no branch opens a brace that it leaves open.
  std::vector<int> Depths(Code.size() + 1);
  for (auto [Index, Token] : enumerate(Code))
    Depths[Index + 1] = Depths[Index] + (IsInBody[Index] ? braceDelta(Token) : 0);
  for (auto [Begin, End] : Branches)
    IsBalanced &= Depths[Begin] == Depths[End];
  return IsBalanced && Scopes.empty() ? std::optional(std::move(Summaries)) : std::nullopt;
}

} // namespace

std::optional<std::vector<DeclSummary>> summarizeDeclarations(StringRef Text) {
  return Summarizer().run(Text);
}

} // namespace cudalint::frontend
