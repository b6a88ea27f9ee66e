#include "frontend/clang/Scan.h"

#include "frontend/clang/Launches.h"
#include "frontend/clang/Outline.h"
#include "frontend/clang/Tokens.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace tok = clang::tok;

namespace cudalint::frontend {
namespace {

using TokenList = ArrayRef<RawToken>;
using MacroNames = SmallVector<StringRef, 2>;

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
  auto Has = [&](tok::TokenKind Kind) {
    return any_of(Condition, [&](const RawToken &Token) { return Token.is(Kind); });
  };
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
    if (!IsSwitch || IsCompared)
      continue;
    if (!IsNegated)
      Needed.push_back(Token.Text);
    else if (!Has(tok::ampamp))
      NeededLater.push_back(Token.Text);
  }
}

class Scanner {
public:
  Scanner(StringRef Text, const CudaNames &Names) : Text(Text), Names(Names) {}
  TextScan run();

private:
  void readDirective(TokenList Line, TokenList Following);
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
  /// The tokens outside directives.
  std::vector<RawToken> Code;
  std::vector<Conditional> Open;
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
  MacroNames Counted;
  for (const Conditional &Branch : Open)
    for (StringRef Name : Branch.Needed)
      if (!is_contained(Counted, Name))
        ++(Guards[Counted.emplace_back(Name)].*Count);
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

void Scanner::readDirective(TokenList Line, TokenList Following) {
  StringRef Directive = tokenAt(Line, 1).Text;
  TokenList Rest = Line.drop_front(std::min<size_t>(2, Line.size()));
  if (Directive.starts_with("if")) {
    Conditional &Opened = Open.emplace_back();
    Opened.AtStart = Shape.Open;
    Opened.enterBranch(Directive, Rest);
    Opened.IsIncludeGuard = Open.size() == 1 && Opened.NeededLater.size() == 1 &&
                            tokenAt(Following, 1).Text == "define" &&
                            tokenAt(Following, 2).Text == Opened.NeededLater[0];
  } else if (Directive.starts_with("el") && !Open.empty()) {
    Shape.Open = Open.back().AtStart;
    Open.back().IsIncludeGuard = false;
    Open.back().enterBranch(Directive, Directive == "else" ? TokenList() : Rest);
  } else if (Directive == "endif" && !Open.empty()) {
    Open.pop_back();
  } else if (Directive.starts_with("include") && !Rest.empty()) {
    readInclude(Rest.front());
  } else if (Directive == "define" && !Rest.empty()) {
    Scan.Macros.push_back(Rest.front().Text.str());
    TokenList Body = Rest.drop_front();
    Shape.addMacroBody(Body);
    for (size_t Index = 0; Index < Body.size(); ++Index)
      noteSyntax(Body, Index, /*IsInFunction=*/true);
  }
}

void Scanner::readCode(size_t Index) {
  if (noteSyntax(Code, Index, Shape.Open.Braces > 0)) {
    const RawToken &Token = Code[Index];
    Scan.Calls.push_back({Token.Offset, Token.isName() ? Token.Text.str() : ""});
    countUnderGuards(&GuardMacro::Calls);
  }
  Shape.add(Code, Index);
}

TextScan Scanner::run() {
  struct Directive {
    size_t CodeBefore;
    TokenList Line;
  };
  std::vector<RawToken> Tokens = tokenize(Text);
  std::vector<Directive> Directives;
  for (TokenList Rest = Tokens; !Rest.empty();) {
    TokenList Line = firstLine(Rest);
    if (Line.front().is(tok::hash))
      Directives.push_back({Code.size(), Line});
    else
      append_range(Code, Line);
    Rest = Rest.drop_front(Line.size());
  }

  size_t Index = 0;
  for (const auto &[CodeBefore, Line] : Directives) {
    while (Index < CodeBefore)
      readCode(Index++);
    readDirective(Line, TokenList(Line.end(), TokenList(Tokens).end()));
  }
  while (Index < Code.size())
    readCode(Index++);

  Shape.finish(Scan);
  for (auto &[Name, Guard] : Guards) {
    Guard.Name = Name;
    if (!is_contained(Scan.Macros, Name))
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
