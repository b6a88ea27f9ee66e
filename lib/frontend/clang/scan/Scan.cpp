#include "frontend/clang/scan/Scan.h"

#include "frontend/clang/scan/Outline.h"
#include "frontend/clang/scan/SplitLaunches.h"
#include "frontend/clang/scan/Tokens.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace tok = clang::tok;

namespace cudalint::frontend {
namespace {

using TokenList = ArrayRef<RawToken>;
using MacroNames = SmallVector<StringRef, 2>;

// These bound the memory and the time of a scan, whatever the text.
/// The tokens that are held at once.
constexpr size_t WindowSize = 1 << 14;
/// How many tokens are looked at before and after a name.
constexpr size_t Reach = 256;
/// An `#if` within so many others guards nothing, nor does a macro after so many of one `#if`.
constexpr size_t MaxIfDepth = 64;
constexpr size_t MaxGuardsOfIf = 16;

bool isCudaHeader(StringRef Spelled) {
  static constexpr StringRef Beginnings[] = {"cuda.h",
                                             "cuda_runtime",
                                             "cuda_fp",
                                             "cuda_bf",
                                             "cuda_gl_interop",
                                             "cuda_profiler_api",
                                             "cuda/",
                                             "cublas",
                                             "cusparse",
                                             "cusolver",
                                             "cufft",
                                             "curand",
                                             "cudnn",
                                             "nccl.h",
                                             "nvrtc.h",
                                             "thrust/",
                                             "cub/",
                                             "cooperative_groups",
                                             "device_launch_parameters.h"};
  return any_of(Beginnings, [&](StringRef Begin) { return Spelled.starts_with(Begin); });
}

/// Where the arguments of a call of the name at `Index` open, after any template arguments.
std::optional<size_t> openingParenthesis(TokenList Tokens, size_t Index) {
  ++Index;
  if (tokenAt(Tokens, Index).is(tok::less))
    for (int Depth = 0; Index < Tokens.size();) {
      const RawToken &Next = Tokens[Index++];
      if (Next.is(tok::semi) || Next.is(tok::l_paren) || Next.is(tok::r_paren))
        return std::nullopt;
      Depth += Next.is(tok::less) - Next.is(tok::greater) - (2 * Next.is(tok::greatergreater));
      if (Depth <= 0)
        break;
    }
  return tokenAt(Tokens, Index).is(tok::l_paren) ? std::optional(Index) : std::nullopt;
}

size_t countArguments(TokenList Tokens, size_t Opening) {
  if (tokenAt(Tokens, Opening + 1).is(tok::r_paren))
    return 0;
  size_t Count = 1;
  int Depth = 0;
  for (const RawToken &Next : Tokens.drop_front(Opening)) {
    Depth += Next.is(tok::l_paren) || Next.is(tok::l_brace);
    Depth -= Next.is(tok::r_paren) || Next.is(tok::r_brace);
    if (Depth == 0 || Next.is(tok::semi))
      break;
    Count += Depth == 1 && Next.is(tok::comma);
  }
  return Count;
}

/// Whether the name at `Index` is being declared, or is a member of some class or namespace.
bool isProjectsOwn(TokenList Tokens, size_t Index, bool IsInFunction) {
  auto IsTypeOrScope = [](const RawToken &Token) {
    return Token.isName() &&
           !is_contained({"return", "else", "do", "throw", "co_return", "not", "and", "or"},
                         Token.Text);
  };
  RawToken Previous = tokenAt(Tokens, Index - 1);
  if (Previous.is(tok::coloncolon))
    return IsTypeOrScope(tokenAt(Tokens, Index - 2));
  if (Previous.is(tok::star))
    return !IsInFunction;
  // A name alone on the line above a statement is a macro.
  if (IsInFunction && Tokens[Index].StartsLine && Previous.isName())
    return false;
  return IsTypeOrScope(Previous) || Previous.is(tok::period) || Previous.is(tok::arrow);
}

bool isCudaCall(TokenList Tokens, size_t Index, bool IsInFunction, const CudaNames &Names) {
  Tokens = Tokens.take_front(Index + Reach);
  std::optional<size_t> Opening = openingParenthesis(Tokens, Index);
  return Opening && !isProjectsOwn(Tokens, Index, IsInFunction) &&
         Names.isFunction(Tokens[Index].Text, countArguments(Tokens, *Opening));
}

/// One `#if` with its other branches.
struct Conditional {
  /// What must be defined for the branch being read, and for all after it.
  MacroNames Needed;
  MacroNames NeededLater;
  bool IsIncludeGuard = false;
  /// Under `#if 0`, which no macro can bring to life.
  bool IsDead = false;
  Outline::Nesting AtStart;

  void enterBranch(StringRef Directive, TokenList Condition);
};

void Conditional::enterBranch(StringRef Directive, TokenList Condition) {
  Needed = NeededLater;
  IsDead = Condition.size() == 1 && Condition[0].Text == "0";
  bool HasAnd = any_of(Condition, [](const RawToken &Token) { return Token.is(tok::ampamp); });
  bool IsNegated = Directive.ends_with("ndef");
  for (auto [Index, Token] : enumerate(Condition)) {
    // One alternative is enough.
    if (Token.is(tok::pipepipe) && !Needed.empty())
      break;
    if (Token.is(tok::exclaim) || Token.is(tok::ampamp) || Token.is(tok::pipepipe))
      IsNegated = Token.is(tok::exclaim);
    if (!Token.isName() || Token.Text == "defined")
      continue;
    RawToken Next = tokenAt(Condition, Index + 1);
    bool IsSwitch = is_contained({tok::eof, tok::r_paren, tok::ampamp, tok::pipepipe}, Next.Kind) ||
                    (Next.is(tok::equalequal) && tokenAt(Condition, Index + 2).Text == "1");
    bool IsCompared = Index && !is_contained({tok::raw_identifier, tok::l_paren, tok::exclaim,
                                              tok::ampamp, tok::pipepipe},
                                             Condition[Index - 1].Kind);
    if (!IsSwitch || IsCompared || std::max(Needed.size(), NeededLater.size()) >= MaxGuardsOfIf)
      continue;
    if (!IsNegated)
      Needed.push_back(Token.Text);
    else if (!HasAnd)
      NeededLater.push_back(Token.Text);
  }
}

class Scanner {
public:
  Scanner(StringRef Text, const CudaNames &Names) : Text(Text), Names(Names) {}
  TextScan run();

private:
  struct Directive {
    /// The index in `Code` of the token that follows it.
    size_t CodeBefore = 0;
    /// How many of `DirectiveTokens` are its own.
    size_t Size = 0;
  };

  void add(const RawToken &Token);
  void addToDirective(const RawToken &Token);
  void readWindow(size_t Lookahead);
  void readConditional(StringRef Name, TokenList Condition);
  void readDirective(TokenList Line);
  void readInclude(const RawToken &First);
  void readCode(size_t Index);
  bool noteSyntax(TokenList Tokens, size_t Index, bool IsInFunction);
  void countUnderGuards(uint32_t GuardMacro::*Count);
  bool isConditional() const {
    return any_of(Open, [](const Conditional &If) { return !If.IsIncludeGuard; });
  }

  StringRef Text;
  const CudaNames &Names;
  TextScan Scan;
  Outline Shape;
  /// A window on the tokens outside directives, of which the first `CodeRead` have been read.
  std::vector<RawToken> Code;
  size_t CodeRead = 0;
  /// The directives that wait for the code before them to be read.
  std::vector<Directive> Directives;
  std::vector<RawToken> DirectiveTokens;
  bool IsInDirective = false;

  std::vector<Conditional> Open;
  /// Those beyond `MaxIfDepth`.
  size_t OpenUnread = 0;
  /// Just after what may be an include guard's `#ifndef`, its macro.
  StringRef AwaitedGuard;
  SetVector<StringRef> Macros;
  MapVector<StringRef, GuardMacro> Guards;
};

/// Returns whether a CUDA call or a launch stands at the token.
bool Scanner::noteSyntax(TokenList Tokens, size_t Index, bool IsInFunction) {
  const RawToken &Token = Tokens[Index];
  if (Token.is(tok::lesslessless)) {
    // `operator<<<T>`, and the marker of a merge conflict.
    if (tokenAt(Tokens, Index - 1).Text == "operator" ||
        tokenAt(Tokens, Index + 1).Text.starts_with("<") ||
        tokenAt(Tokens, Index - 1).is(tok::lesslessless))
      return false;
    Scan.MentionsCuda = Scan.HasDeviceSyntax = true;
    return true;
  }
  Scan.HasCxxSyntax |= Token.is(tok::coloncolon) && tokenAt(Tokens, Index + 1).isName();
  if (!Token.isName())
    return false;
  StringRef Name = Token.Text;
  RawToken Next = tokenAt(Tokens, Index + 1);
  // C may use these words as names.
  Scan.HasCxxSyntax |= ((Name == "class" || Name == "namespace") && Next.isName()) ||
                       (Name == "template" && Next.is(tok::less));
  if (is_contained({"__global__", "__device__", "__constant__", "__managed__"}, Name)) {
    Scan.HasDeviceSyntax = true;
    // A portable header marks its helpers under a condition, and its includers need not use CUDA.
    Scan.MentionsCuda |= Name != "__device__" || !isConditional();
  }
  Scan.MentionsCuda |=
      is_contained({"CUdeviceptr", "CUresult", "CUcontext", "CUmodule", "CUfunction", "CUstream"},
                   Name) ||
      (Name == "thrust" && Next.is(tok::coloncolon));
  if (!Names.hasLibraryPrefix(Name))
    return false;
  bool IsCall = isCudaCall(Tokens, Index, IsInFunction, Names);
  Scan.MentionsCuda |= IsCall || Name.ends_with("_t");
  return IsCall;
}

void Scanner::countUnderGuards(uint32_t GuardMacro::*Count) {
  if (any_of(Open, [](const Conditional &Branch) { return Branch.IsDead; }))
    return;
  SmallDenseSet<StringRef, 8> Counted;
  for (const Conditional &Branch : Open)
    for (StringRef Name : Branch.Needed)
      if (Counted.insert(Name).second)
        ++(Guards[Name].*Count);
}

void Scanner::readInclude(const RawToken &First) {
  bool IsAngled = First.Text.starts_with("<");
  if (!IsAngled && !First.Text.starts_with("\""))
    return;
  StringRef Spelled = Text.drop_front(First.Offset + 1).take_until([&](char C) {
    return C == '\n' || C == (IsAngled ? '>' : '"');
  });
  Scan.Includes.push_back({Spelled.str(), IsAngled, isConditional()});
  if (isCudaHeader(Spelled)) {
    bool HasOnlyNumbers = Spelled.starts_with("cuda_fp") || Spelled.starts_with("cuda_bf");
    Scan.MentionsCuda |= !HasOnlyNumbers || !isConditional();
    countUnderGuards(&GuardMacro::Includes);
  }
}

void Scanner::readConditional(StringRef Name, TokenList Condition) {
  if (Name.starts_with("if") && Open.size() == MaxIfDepth) {
    ++OpenUnread;
  } else if (Name.starts_with("if")) {
    Conditional &Opened = Open.emplace_back();
    Opened.AtStart = Shape.Open;
    Opened.enterBranch(Name, Condition);
    if (Open.size() == 1 && Opened.NeededLater.size() == 1)
      AwaitedGuard = Opened.NeededLater[0];
  } else if (OpenUnread) {
    OpenUnread -= Name == "endif";
  } else if (Name == "endif" && !Open.empty()) {
    Open.pop_back();
  } else if (!Open.empty()) {
    Shape.Open = Open.back().AtStart;
    Open.back().IsIncludeGuard = false;
    Open.back().enterBranch(Name, Name == "else" ? TokenList() : Condition);
  }
}

void Scanner::readDirective(TokenList Line) {
  StringRef Name = tokenAt(Line, 1).Text;
  TokenList Rest = Line.drop_front(std::min<size_t>(2, Line.size()));
  StringRef Guard = std::exchange(AwaitedGuard, "");
  if (Name.starts_with("if") || Name.starts_with("el") || Name == "endif") {
    readConditional(Name, Rest);
  } else if (Name.starts_with("include") && !Rest.empty()) {
    readInclude(Rest.front());
  } else if (Name == "define" && !Rest.empty()) {
    if (Rest.front().Text == Guard)
      Open.back().IsIncludeGuard = true;
    Macros.insert(Rest.front().Text);
    TokenList Body = Rest.drop_front();
    Shape.addMacroBody(Body);
    for (size_t Index = 0; Index < Body.size(); ++Index)
      noteSyntax(Body, Index, /*IsInFunction=*/true);
  }
}

void Scanner::readCode(size_t Index) {
  AwaitedGuard = "";
  if (noteSyntax(Code, Index, Shape.Open.Braces > 0)) {
    const RawToken &Token = Code[Index];
    Scan.Calls.push_back({Token.Offset, Token.isName() ? Token.Text.str() : ""});
    countUnderGuards(&GuardMacro::Calls);
  }
  Shape.add(Code, Index);
}

/// Reads and drops what has at least `Lookahead` tokens of code after it.
void Scanner::readWindow(size_t Lookahead) {
  auto ReadCodeUpTo = [&](size_t End) {
    while (CodeRead < End)
      readCode(CodeRead++);
  };
  size_t End = std::max(CodeRead, Code.size() - std::min(Code.size(), Lookahead));
  size_t DirectivesRead = 0, TokensRead = 0;
  for (const Directive &Next : Directives) {
    if (Next.CodeBefore > End)
      break;
    ReadCodeUpTo(Next.CodeBefore);
    readDirective(TokenList(DirectiveTokens).slice(TokensRead, Next.Size));
    ++DirectivesRead;
    TokensRead += Next.Size;
  }
  ReadCodeUpTo(End);

  auto DropFront = [](auto &List, size_t Count) { List.erase(List.begin(), List.begin() + Count); };
  size_t Dropped = CodeRead - std::min(CodeRead, Reach);
  DropFront(Code, Dropped);
  DropFront(Directives, DirectivesRead);
  DropFront(DirectiveTokens, TokensRead);
  CodeRead -= Dropped;
  for (Directive &Next : Directives)
    Next.CodeBefore -= Dropped;
}

/// A long macro is read as several of one name. Of any other directive, only the start is read.
void Scanner::addToDirective(const RawToken &Token) {
  constexpr size_t HashDefineName = 3;
  if (Directives.back().Size == WindowSize) {
    SmallVector<RawToken> Start(
        TokenList(DirectiveTokens).take_back(WindowSize).take_front(HashDefineName));
    if (Start[1].Text != "define")
      return;
    readWindow(/*Lookahead=*/0);
    Directives.push_back({Code.size(), Start.size()});
    append_range(DirectiveTokens, Start);
  }
  DirectiveTokens.push_back(Token);
  ++Directives.back().Size;
}

void Scanner::add(const RawToken &Token) {
  if (Token.StartsLine)
    IsInDirective = Token.is(tok::hash);
  else if (IsInDirective)
    return addToDirective(Token);

  if (Code.size() + DirectiveTokens.size() >= WindowSize) {
    readWindow(Reach);
    // The code to look ahead at lies beyond too many directives.
    if (DirectiveTokens.size() >= WindowSize / 2)
      readWindow(/*Lookahead=*/0);
  }
  if (IsInDirective)
    Directives.push_back({Code.size(), /*Size=*/1});
  (IsInDirective ? DirectiveTokens : Code).push_back(Token);
}

TextScan Scanner::run() {
  forEachToken(Text, [&](const RawToken &Token) { add(Token); });
  readWindow(/*Lookahead=*/0);

  Scan.Macros.assign(Macros.begin(), Macros.end());
  Shape.finish(Scan);
  for (auto &[Name, Guard] : Guards) {
    Guard.Name = Name;
    if (!Macros.contains(Name))
      Scan.Guards.push_back(Guard);
  }
  sort(Scan.Guards, [](const GuardMacro &A, const GuardMacro &B) {
    return std::tie(B.Calls, A.Name) < std::tie(A.Calls, B.Name);
  });
  return std::move(Scan);
}

} // namespace

TextScan scanText(StringRef Text, const CudaNames &Names) {
  std::optional<std::string> Joined = joinLaunchBrackets(Text);
  return Scanner(Joined ? *Joined : Text, Names).run();
}

} // namespace cudalint::frontend
