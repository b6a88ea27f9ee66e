#include "frontend/clang/scan/Directives.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace tok = clang::tok;

namespace cudalint::frontend {
namespace {

/// `Words` follow the `#`.
Condition conditionOf(ArrayRef<RawToken> Words) {
  StringRef Keyword = Words.consume_front().Text;
  bool Value = !Keyword.ends_with("ndef");
  std::string Text = Keyword.ends_with("def") ? "defined" : "";
  bool IsOneTest = count_if(Words, [](const RawToken &Word) {
                     return Word.isName() && Word.Text != "defined";
                   }) <= 1;
  if (IsOneTest && !Words.empty() && Words.front().is(tok::exclaim)) {
    Words.consume_front();
    Value = false;
  }
  for (const RawToken &Word : Words)
    if (!IsOneTest || !(Word.is(tok::l_paren) || Word.is(tok::r_paren)))
      Text += Word.Text;
  return {Text, Value};
}

class Reader {
public:
  Reader(StringRef Text, Directives &Found) : Text(Text), Found(Found) {}

  void read() {
    std::vector<RawToken> Directive;
    auto FinishDirective = [&] {
      if (Directive.size() > 1)
        readDirective(ArrayRef(Directive).drop_front());
      Directive.clear();
    };
    forEachToken(Text, [&](const RawToken &Word) {
      if (Word.StartsLine) {
        FinishDirective();
        Line += Text.slice(Counted, Word.Offset).count('\n');
        Counted = Word.Offset;
      }
      if (Word.StartsLine ? Word.is(tok::hash) : !Directive.empty())
        Directive.push_back(Word);
      else
        readCode(Word);
    });
    FinishDirective();
    if (MayBeGuarded && Found.Arms[1].LastLine == Line)
      Found.Arms[1].Conditions.clear();
  }

private:
  void readDirective(ArrayRef<RawToken> Words) {
    StringRef Keyword = Words.front().Text, Operand = tokenAt(Words, 1).Text;
    if (Keyword.starts_with("if")) {
      open({.Outer = Current, .Conditions = {conditionOf(Words)}});
    } else if (Keyword.starts_with("el") && Current) {
      Arm Next{.Outer = Found.Arms[Current].Outer, .Conditions = Found.Arms[Current].Conditions};
      if (!Next.Conditions.empty())
        Next.Conditions.back().second ^= true;
      if (Keyword != "else")
        Next.Conditions.push_back(conditionOf(Words));
      close();
      open(std::move(Next));
    } else if (Keyword == "endif" && Current) {
      close();
    } else if ((Keyword == "define" || Keyword == "undef") && Words.size() > 1) {
      define(Words.drop_front(), Keyword == "undef");
    } else if (Keyword == "include" && Words.size() > 1) {
      StringRef Name = Text.slice(Words[1].Offset, Words.back().Offset + Words.back().Text.size());
      Found.Includes.push_back(
          {Line, Current, sys::path::filename(Name.trim("<>\""), sys::path::Style::windows)});
    } else if (Keyword == "pragma" && (Operand == "omp" || Operand == "acc")) {
      Found.ParallelRegions.push_back(Line);
    }
  }

  void open(Arm Next) {
    Next.FirstLine = Line;
    Current = Found.Arms.size();
    Found.Arms.push_back(std::move(Next));
  }

  void close() {
    Found.Arms[Current].LastLine = Line;
    Current = Found.Arms[Current].Outer;
  }

  void define(ArrayRef<RawToken> Words, bool IsUndef) {
    RawToken Name = Words.consume_front();
    bool HasParameters = !Words.empty() && Words.front().is(tok::l_paren) &&
                         Words.front().Offset == Name.Offset + Name.Text.size();
    ArrayRef<RawToken> Parameters;
    if (HasParameters) {
      Parameters = Words.take_until([](const RawToken &Word) { return Word.is(tok::r_paren); });
      Words = Words.drop_front(std::min(Parameters.size() + 1, Words.size()));
    }
    auto IsParameter = [&](const RawToken &Word) {
      return Word.Text == "__VA_ARGS__" ||
             (Word.isName() &&
              is_contained(map_range(Parameters, std::mem_fn(&RawToken::Text)), Word.Text));
    };
    Found.Macros[Name.Text].push_back(
        {Line, Current, IsUndef, HasParameters && none_of(Words, IsParameter), Words.vec()});

    // `#ifndef X` around `#define X` only guards against a second definition. Where X has a value,
    // though, it is there so that a flag can give another.
    std::vector<Condition> &Around = Found.Arms[Current].Conditions;
    bool IsOwnGuard = Around == std::vector{Condition(("defined" + Name.Text).str(), false)};
    if (IsOwnGuard && !IsUndef && (HasParameters || Words.empty()))
      Around.clear();
    else if (IsOwnGuard && Current == 1)
      MayBeGuarded = true;
  }

  /// Takes `T name`, `T *name, other` and `using name = T` for declarations.
  void readCode(const RawToken &Word) {
    RawToken Before = Previous;
    if (!Word.is(tok::star) && !Word.is(tok::amp) && Word.Text != "const")
      Previous = Word;
    if (Word.is(tok::l_paren) || (Word.is(tok::l_brace) && (Depth || Before.is(tok::r_paren))))
      ++Depth;
    else if (Depth && (Word.is(tok::r_paren) || Word.is(tok::r_brace)))
      --Depth;
    if (Depth || Word.is(tok::semi) || Word.is(tok::l_brace) || Word.is(tok::r_brace))
      Type = Alias = "";
    if (Depth || !Word.isName() || isKeyword(Word.Text))
      return;

    if (!Alias.empty()) {
      Found.Declarations[Alias].push_back({Current, Word.Text});
    } else if (Before.isName() || Before.is(tok::greater) ||
               (Before.is(tok::comma) && !Type.empty())) {
      Type = Before.is(tok::comma) ? Type : Before.Text;
      Alias = Type == "using" ? Word.Text : "";
      Found.Declarations[Word.Text].push_back({Current, Type});
    }
  }

  StringRef Text;
  Directives &Found;
  uint32_t Line = 1;
  /// The offset up to which lines have been counted.
  size_t Counted = 0;
  size_t Current = 0;
  /// The file begins as `#ifndef X`, `#define X 1`: a guard if that arm lasts to the end.
  bool MayBeGuarded = false;

  RawToken Previous;
  /// Of parentheses and functions' bodies.
  unsigned Depth = 0;
  StringRef Type, Alias;
};

} // namespace

Directives::Directives(StringRef Text) { Reader(Text, *this).read(); }

size_t Directives::armAt(uint32_t Line) const {
  auto After = partition_point(Arms, [&](const Arm &Each) { return Each.FirstLine <= Line; });
  size_t Index = After - Arms.begin() - 1;
  while (Arms[Index].LastLine < Line)
    Index = Arms[Index].Outer;
  return Index;
}

} // namespace cudalint::frontend
