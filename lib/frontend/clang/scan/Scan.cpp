#include "frontend/clang/scan/Scan.h"

#include "frontend/clang/scan/Aliases.h"
#include "frontend/clang/scan/Conditional.h"
#include "frontend/clang/scan/MacroChoice.h"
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

// These bound the memory and the time of a scan, whatever the text.
/// The tokens that are held at once.
constexpr size_t WindowSize = 1 << 14;
/// How many tokens are looked at before and after a name.
constexpr size_t MaxLookaround = 256;
/// An `#if` nested deeper than this is not tracked.
constexpr size_t MaxIfDepth = 64;

bool isCudaHeader(StringRef Spelled) {
  static constexpr StringRef Prefixes[] = {"cuda.h",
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
                                           "nvJitLink.h",
                                           "cutensor",
                                           "npp.h",
                                           "nppi.h",
                                           "npps.h",
                                           "nvml.h",
                                           "thrust/",
                                           "ATen/cuda/",
                                           "c10/cuda/",
                                           "cub/",
                                           "cooperative_groups",
                                           "device_launch_parameters.h"};
  return any_of(Prefixes, [&](StringRef Prefix) { return Spelled.starts_with(Prefix); });
}

/// Where the arguments of a call of the name at `Index` open, after any template arguments.
std::optional<size_t> openingParenthesis(TokenList Tokens, size_t Index) {
  ++Index;
  if (tokenAt(Tokens, Index).is(tok::less))
    for (int Depth = 0; Index < Tokens.size();) {
      const RawToken &Token = Tokens[Index++];
      if (Token.is(tok::semi) || Token.is(tok::l_paren) || Token.is(tok::r_paren))
        return std::nullopt;
      Depth += Token.is(tok::less) - Token.is(tok::greater) - (2 * Token.is(tok::greatergreater));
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
  for (const RawToken &Token : Tokens.drop_front(Opening)) {
    Depth += Token.is(tok::l_paren) || Token.is(tok::l_brace);
    Depth -= Token.is(tok::r_paren) || Token.is(tok::r_brace);
    if (Depth == 0 || Token.is(tok::semi))
      break;
    Count += Depth == 1 && Token.is(tok::comma);
  }
  return Count;
}

/// Whether the name at `Index` is being declared, or is a member of some class or namespace.
bool isDeclarationOrMember(TokenList Tokens, size_t Index, bool IsInFunction) {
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
  Tokens = Tokens.take_front(Index + MaxLookaround);
  std::optional<size_t> Opening = openingParenthesis(Tokens, Index);
  return Opening && !isDeclarationOrMember(Tokens, Index, IsInFunction) &&
         Names.isFunction(Tokens[Index].Text, countArguments(Tokens, *Opening));
}

/// Scans the tokens through a sliding window, so that memory stays bounded for a file of any size.
class Scanner {
public:
  Scanner(StringRef Text, const CudaNames &Names, const CudaAliases &Aliases)
      : Text(Text), Names(Names), Aliases(Aliases) {}
  TextScan run();

private:
  struct Directive {
    /// The index in `Code` of the token that follows it.
    size_t CodeBefore = 0;
    /// The number of its tokens in `DirectiveTokens`.
    size_t Size = 0;
  };

  void add(const RawToken &Token);
  void addToDirective(const RawToken &Token);
  void readWindow(size_t Lookahead);
  void readConditional(StringRef Name, TokenList Condition);
  void readDirective(TokenList Line);
  void readInclude(const RawToken &First);
  void readMacro(TokenList Definition);
  void readCode(size_t Index);
  void readAlias(size_t Index);
  bool noteSyntax(TokenList Tokens, size_t Index, bool IsInFunction);
  SmallSetVector<StringRef, 8> requiredHere(const CudaAlias &Through) const;
  void countUnderGuards(uint32_t GuardMacro::*Count, const CudaAlias &Through = {});
  bool isDead() const { return any_of(OpenIfs, std::mem_fn(&Conditional::IsDead)); }
  bool isConditional() const {
    return any_of(OpenIfs, [](const Conditional &If) { return !If.IsIncludeGuard; });
  }

  StringRef Text;
  const CudaNames &Names;
  const CudaAliases &Aliases;
  TextScan Scan;
  Outline FileOutline;
  /// A window on the tokens outside directives, of which the first `CodeRead` have been read.
  std::vector<RawToken> Code;
  size_t CodeRead = 0;
  /// The directives that wait for the code before them to be read.
  std::vector<Directive> Directives;
  std::vector<RawToken> DirectiveTokens;
  bool IsInDirective = false;

  std::vector<Conditional> OpenIfs;
  /// The number of open `#if`s beyond `MaxIfDepth`.
  size_t UntrackedIfDepth = 0;
  /// The macro of the outermost `#ifndef` that was just read. If the next line defines it, that was
  /// an include guard.
  StringRef IncludeGuardCandidate;
  SetVector<StringRef> Macros;
  MapVector<StringRef, GuardMacro> Guards;
};

/// Sets the flags of `Scan` that the token implies. Returns whether it is a CUDA call or a launch.
bool Scanner::noteSyntax(TokenList Tokens, size_t Index, bool IsInFunction) {
  const RawToken &Token = Tokens[Index];
  if (Token.is(tok::lesslessless)) {
    // Neither `operator<<<T>` nor `<<<<<<<` is a launch.
    bool IsOperatorName = tokenAt(Tokens, Index - 1).Text == "operator";
    bool IsConflictMarker = tokenAt(Tokens, Index + 1).Text.starts_with("<") ||
                            tokenAt(Tokens, Index - 1).is(tok::lesslessless);
    if (IsOperatorName || IsConflictMarker)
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

/// The macros that the open `#if`s require.
SmallSetVector<StringRef, 8> Scanner::requiredHere(const CudaAlias &Through) const {
  SmallSetVector<StringRef, 8> Required;
  for (const Conditional &Branch : OpenIfs)
    Required.insert_range(Branch.requiredWith(Through));
  return Required;
}

void Scanner::countUnderGuards(uint32_t GuardMacro::*Count, const CudaAlias &Through) {
  if (isDead())
    return;
  SmallSetVector<StringRef, 8> Required = requiredHere(Through);
  Required.insert_range(Through.Needs);
  for (StringRef Name : Required)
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
    bool IsNumericTypesHeader = Spelled.starts_with("cuda_fp") || Spelled.starts_with("cuda_bf");
    Scan.MentionsCuda |= !IsNumericTypesHeader || !isConditional();
    countUnderGuards(&GuardMacro::Includes);
  }
}

void Scanner::readConditional(StringRef Name, TokenList Condition) {
  if (Name.starts_with("if") && OpenIfs.size() == MaxIfDepth) {
    ++UntrackedIfDepth;
  } else if (Name.starts_with("if")) {
    Conditional &NewIf = OpenIfs.emplace_back();
    NewIf.NestingAtStart = FileOutline.Open;
    NewIf.enterBranch(Name, Condition);
    if (OpenIfs.size() == 1 && NewIf.RequiredByLaterBranches.size() == 1)
      IncludeGuardCandidate = NewIf.RequiredByLaterBranches[0];
  } else if (UntrackedIfDepth) {
    UntrackedIfDepth -= Name == "endif";
  } else if (Name == "endif" && !OpenIfs.empty()) {
    OpenIfs.pop_back();
  } else if (!OpenIfs.empty()) {
    FileOutline.Open = OpenIfs.back().NestingAtStart;
    OpenIfs.back().IsIncludeGuard = false;
    OpenIfs.back().enterBranch(Name, Name == "else" ? TokenList() : Condition);
  }
}

void Scanner::readDirective(TokenList Line) {
  StringRef Name = tokenAt(Line, 1).Text;
  TokenList Rest = Line.drop_front(std::min<size_t>(2, Line.size()));
  StringRef Guard = std::exchange(IncludeGuardCandidate, "");
  if (Name.starts_with("if") || Name.starts_with("el") || Name == "endif") {
    readConditional(Name, Rest);
  } else if (Name.starts_with("include") && !Rest.empty()) {
    readInclude(Rest.front());
  } else if (Name == "define" && !Rest.empty()) {
    if (Rest.front().Text == Guard)
      OpenIfs.back().IsIncludeGuard = true;
    Macros.insert(Rest.front().Text);
    readMacro(Rest);
    TokenList Body = Rest.drop_front();
    FileOutline.addMacroBody(Body);
    for (size_t Index = 0; Index < Body.size(); ++Index)
      noteSyntax(Body, Index, /*IsInFunction=*/true);
  }
}

void Scanner::readMacro(TokenList Definition) {
  std::optional<CallMacro> Macro = isDead() ? std::nullopt : readCallMacro(Definition, Names);
  if (!Macro)
    return;
  CudaAlias Settled;
  for (const Conditional &Branch : OpenIfs) {
    append_range(Settled.Excludes, map_range(Branch.ExcludedMacros, std::mem_fn(&StringRef::str)));
    if (Branch.Alternatives.size() == 1)
      Settled.Needs.push_back(Branch.Alternatives.front().str());
  }
  for (StringRef Name : requiredHere(Settled))
    Macro->Needs.push_back(Name.str());
  Macro->Excludes = std::move(Settled.Excludes);
  Scan.CallMacros.push_back(std::move(*Macro));
}

/// Counts the token as a call, if it is the use of an alias.
void Scanner::readAlias(size_t Index) {
  const RawToken &Token = Code[Index];
  auto Found = tokenAt(Code, Index + 1).is(tok::l_paren) ? Aliases.find(Token.Text) : Aliases.end();
  if (Found == Aliases.end())
    return;
  const CudaAlias &Alias = Found->second;
  bool IsLaunch = Alias.Functions.empty(), IsInFunction = FileOutline.Open.Braces > 0;
  // An alias of a launch may follow the kernel's name, as in `scale SHAPE(1, 32)(x)`.
  if (!(IsLaunch && IsInFunction) && isDeclarationOrMember(Code, Index, IsInFunction))
    return;
  SmallSetVector<StringRef, 8> Required = requiredHere(Alias);
  bool IsOptional = Alias.HasDefault && any_of(Alias.Needs, [&](StringRef Name) {
                      return !Required.contains(Name) && !isPlatformMacro(Name);
                    });
  Scan.Calls.push_back(
      {Token.Offset, IsLaunch ? "" : Alias.Functions.front(), Found->first, IsOptional});
  if (IsOptional)
    return;
  Scan.MentionsCuda = true;
  countUnderGuards(&GuardMacro::Calls, Alias);
  if (!Alias.HasDefault && !isConditional())
    for (StringRef Name : Alias.Needs)
      Guards[Name].IsRequired = true;
}

void Scanner::readCode(size_t Index) {
  IncludeGuardCandidate = "";
  if (noteSyntax(Code, Index, FileOutline.Open.Braces > 0)) {
    const RawToken &Token = Code[Index];
    Scan.Calls.push_back({Token.Offset, Token.isName() ? Token.Text.str() : ""});
    countUnderGuards(&GuardMacro::Calls);
  } else if (!Aliases.empty()) {
    readAlias(Index);
  }
  FileOutline.add(Code, Index);
}

/// Processes and drops the buffered tokens and directives, up to the last `Lookahead` tokens of
/// code.
void Scanner::readWindow(size_t Lookahead) {
  auto ReadCodeUpTo = [&](size_t End) {
    while (CodeRead < End)
      readCode(CodeRead++);
  };
  size_t End = std::max(CodeRead, Code.size() - std::min(Code.size(), Lookahead));
  size_t DirectivesRead = 0, TokensRead = 0;
  for (const Directive &Pending : Directives) {
    if (Pending.CodeBefore > End)
      break;
    ReadCodeUpTo(Pending.CodeBefore);
    readDirective(TokenList(DirectiveTokens).slice(TokensRead, Pending.Size));
    ++DirectivesRead;
    TokensRead += Pending.Size;
  }
  ReadCodeUpTo(End);

  auto DropFront = [](auto &List, size_t Count) { List.erase(List.begin(), List.begin() + Count); };
  size_t Dropped = CodeRead - std::min(CodeRead, MaxLookaround);
  DropFront(Code, Dropped);
  DropFront(Directives, DirectivesRead);
  DropFront(DirectiveTokens, TokensRead);
  CodeRead -= Dropped;
  for (Directive &Pending : Directives)
    Pending.CodeBefore -= Dropped;
}

/// A macro that overflows the window is split into several definitions of the same name. Any other
/// directive is truncated.
void Scanner::addToDirective(const RawToken &Token) {
  constexpr size_t DefinePrefixSize = 3;
  if (Directives.back().Size == WindowSize) {
    SmallVector<RawToken> Start(
        TokenList(DirectiveTokens).take_back(WindowSize).take_front(DefinePrefixSize));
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
    readWindow(MaxLookaround);
    // Directives fill the window before enough code follows, so go on without lookahead.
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
  FileOutline.finish(Scan);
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

TextScan scanText(StringRef Text, const CudaNames &Names, const CudaAliases &Aliases) {
  std::optional<std::string> Joined = joinLaunchBrackets(Text);
  return Scanner(Joined ? *Joined : Text, Names, Aliases).run();
}

} // namespace cudalint::frontend
