#include "frontend/clang/scan/Directives.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace tok = clang::tok;

namespace cudalint::frontend {
namespace {

/// `Tokens` is the directive without its `#`.
Condition parseCondition(ArrayRef<RawToken> Tokens) {
  StringRef Keyword = Tokens.consume_front().Text;
  bool Value = !Keyword.ends_with("ndef");
  std::string Text = Keyword.ends_with("def") ? "defined" : "";
  bool TestsOneMacro = count_if(Tokens, [](const RawToken &Token) {
                         return Token.isName() && Token.Text != "defined";
                       }) <= 1;
  if (TestsOneMacro && !Tokens.empty() && Tokens.front().is(tok::exclaim)) {
    Tokens.consume_front();
    Value = false;
  }
  for (const RawToken &Token : Tokens)
    if (!TestsOneMacro || !(Token.is(tok::l_paren) || Token.is(tok::r_paren)))
      Text += Token.Text;
  return {Text, Value};
}

class DirectiveReader {
public:
  DirectiveReader(StringRef Text, Directives &Result) : Text(Text), Result(Result) {}

  void read() {
    std::vector<RawToken> Directive;
    auto FinishDirective = [&] {
      if (Directive.size() > 1)
        readDirective(ArrayRef(Directive).drop_front());
      Directive.clear();
    };
    forEachToken(Text, [&](const RawToken &Token) {
      if (Token.StartsLine) {
        FinishDirective();
        Line += Text.slice(CountedOffset, Token.Offset).count('\n');
        CountedOffset = Token.Offset;
      }
      if (Token.StartsLine ? Token.is(tok::hash) : !Directive.empty())
        Directive.push_back(Token);
      else
        readCode(Token);
    });
    FinishDirective();
    if (MayHaveIncludeGuard && Result.Arms[1].LastLine == Line)
      Result.Arms[1].Conditions.clear();
  }

private:
  void readDirective(ArrayRef<RawToken> Tokens) {
    StringRef Keyword = Tokens.front().Text, Operand = tokenAt(Tokens, 1).Text;
    if (Keyword.starts_with("if")) {
      openArm({.Outer = CurrentArm, .Conditions = {parseCondition(Tokens)}});
    } else if (Keyword.starts_with("el") && CurrentArm) {
      Arm NewArm{.Outer = Result.Arms[CurrentArm].Outer,
                 .Conditions = Result.Arms[CurrentArm].Conditions};
      if (!NewArm.Conditions.empty())
        NewArm.Conditions.back().second ^= true;
      if (Keyword != "else")
        NewArm.Conditions.push_back(parseCondition(Tokens));
      closeArm();
      openArm(std::move(NewArm));
    } else if (Keyword == "endif" && CurrentArm) {
      closeArm();
    } else if ((Keyword == "define" || Keyword == "undef") && Tokens.size() > 1) {
      define(Tokens.drop_front(), Keyword == "undef");
    } else if (Keyword == "include" && Tokens.size() > 1) {
      StringRef Name =
          Text.slice(Tokens[1].Offset, Tokens.back().Offset + Tokens.back().Text.size());
      Result.Includes.push_back(
          {Line, CurrentArm, sys::path::filename(Name.trim("<>\""), sys::path::Style::windows)});
    } else if (Keyword == "pragma" && (Operand == "omp" || Operand == "acc")) {
      Result.ParallelRegions.push_back(Line);
    }
  }

  void openArm(Arm NewArm) {
    NewArm.FirstLine = Line;
    CurrentArm = Result.Arms.size();
    Result.Arms.push_back(std::move(NewArm));
  }

  void closeArm() {
    Result.Arms[CurrentArm].LastLine = Line;
    CurrentArm = Result.Arms[CurrentArm].Outer;
  }

  void define(ArrayRef<RawToken> Tokens, bool IsUndef) {
    RawToken Name = Tokens.consume_front();
    bool HasParameters = !Tokens.empty() && Tokens.front().is(tok::l_paren) &&
                         Tokens.front().Offset == Name.Offset + Name.Text.size();
    ArrayRef<RawToken> Parameters;
    if (HasParameters) {
      Parameters = Tokens.take_until([](const RawToken &Token) { return Token.is(tok::r_paren); });
      Tokens = Tokens.drop_front(std::min(Parameters.size() + 1, Tokens.size()));
    }
    auto IsParameter = [&](const RawToken &Token) {
      return Token.Text == "__VA_ARGS__" ||
             (Token.isName() &&
              is_contained(map_range(Parameters, std::mem_fn(&RawToken::Text)), Token.Text));
    };
    Result.Macros[Name.Text].push_back(
        {Line, CurrentArm, IsUndef, HasParameters && none_of(Tokens, IsParameter), Tokens.vec()});

    // `#ifndef X` around `#define X` only guards against a second definition. Where X has a value,
    // though, it is there so that a flag can give another.
    std::vector<Condition> &ArmConditions = Result.Arms[CurrentArm].Conditions;
    bool IsUnderOwnIfndef =
        ArmConditions == std::vector{Condition(("defined" + Name.Text).str(), false)};
    if (IsUnderOwnIfndef && !IsUndef && (HasParameters || Tokens.empty()))
      ArmConditions.clear();
    else if (IsUnderOwnIfndef && CurrentArm == 1)
      MayHaveIncludeGuard = true;
  }

  /// Records what looks like a declaration outside functions: `T name`, `T *name, other` or `using
  /// name = T`.
  void readCode(const RawToken &Token) {
    RawToken Before = Previous;
    if (!Token.is(tok::star) && !Token.is(tok::amp) && Token.Text != "const")
      Previous = Token;
    if (Token.is(tok::l_paren) || (Token.is(tok::l_brace) && (Depth || Before.is(tok::r_paren))))
      ++Depth;
    else if (Depth && (Token.is(tok::r_paren) || Token.is(tok::r_brace)))
      --Depth;
    if (Depth || Token.is(tok::semi) || Token.is(tok::l_brace) || Token.is(tok::r_brace))
      Type = Alias = "";
    if (Depth || !Token.isName() || isKeyword(Token.Text))
      return;

    if (!Alias.empty()) {
      Result.Declarations[Alias].push_back({CurrentArm, Token.Text});
    } else if (Before.isName() || Before.is(tok::greater) ||
               (Before.is(tok::comma) && !Type.empty())) {
      Type = Before.is(tok::comma) ? Type : Before.Text;
      Alias = Type == "using" ? Token.Text : "";
      Result.Declarations[Token.Text].push_back({CurrentArm, Type});
    }
  }

  StringRef Text;
  Directives &Result;
  uint32_t Line = 1;
  /// The offset up to which lines have been counted.
  size_t CountedOffset = 0;
  size_t CurrentArm = 0;
  /// The file begins with `#ifndef X`, `#define X 1`, which is an include guard if that arm lasts
  /// to the end of the file.
  bool MayHaveIncludeGuard = false;

  RawToken Previous;
  /// The nesting depth of parentheses and function bodies.
  unsigned Depth = 0;
  StringRef Type, Alias;
};

} // namespace

Directives::Directives(StringRef Text) { DirectiveReader(Text, *this).read(); }

size_t Directives::armAt(uint32_t Line) const {
  auto After =
      partition_point(Arms, [&](const Arm &Candidate) { return Candidate.FirstLine <= Line; });
  size_t Index = After - Arms.begin() - 1;
  while (Arms[Index].LastLine < Line)
    Index = Arms[Index].Outer;
  return Index;
}

} // namespace cudalint::frontend
