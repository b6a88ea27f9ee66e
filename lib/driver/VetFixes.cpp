#include "driver/VetFixes.h"

#include "driver/Configurations.h"
#include "report/Fixes.h"
#include "support/Paths.h"

using namespace llvm;
using cudalint::frontend::RawToken;
namespace tok = clang::tok;

namespace cudalint::driver {
namespace {

/// An include or a link can lead to a dependency outside the project, and to a build's copy of one
/// in an ignored or hidden folder. Such a file is changed only if it is itself named.
bool isUsersToChange(const workspace::File *Edited, const workspace::Tree &Files) {
  return Edited && !Edited->IsExcluded && any_of(Files.roots(), [&](StringRef Root) {
           bool IsHidden = StringRef(Edited->Path).substr(Root.size()).contains("/.");
           return isWithin(Edited->Path, Root) &&
                  (Edited->IsRequested || !(Edited->IsIgnored || IsHidden));
         });
}

/// Whether `MACRO(x);` is a single statement, so that it can be the body of an `if` or a loop.
bool isOneStatement(StringRef Macro, const Configurations &Builds, unsigned Nesting = 0) {
  constexpr unsigned MaxNesting = 8;
  for (const frontend::MacroDefinition *Definition : Builds.definitions(Macro)) {
    ArrayRef<RawToken> Body = Definition->Body;
    int Depth = 0;
    for (auto [Index, Word] : enumerate(Body)) {
      Depth += (Word.is(tok::l_paren) || Word.is(tok::l_brace)) -
               (Word.is(tok::r_paren) || Word.is(tok::r_brace));
      if (Depth > 0)
        continue;
      RawToken Next = frontend::tokenAt(Body, Index + 1);
      bool Continues = !Next.isName() || Next.Text == "else" || Next.Text == "catch" ||
                       (Next.Text == "while" && Body.front().Text == "do");
      bool StartsAnother = Word.is(tok::semi) ? !Next.is(tok::eof) && Next.Text != "else"
                                              : Word.is(tok::r_brace) && !Continues;
      if (StartsAnother ||
          (Word.isName() && Word.Text != Macro &&
           (Nesting == MaxNesting || !isOneStatement(Word.Text, Builds, Nesting + 1))))
        return false;
    }
  }
  return true;
}

class FixVetter {
public:
  FixVetter(const workspace::LoadedProject &Project, report::Sources &Text)
      : Project(Project), Text(Text), Cache(Text) {}

  /// Returns whether the fix may be offered at all.
  bool vet(report::Fix &Offered) {
    auto IsOffLimits = [&](const report::Edit &Change) {
      return !isUsersToChange(Project.Files.find(Change.Where.File), Project.Files);
    };
    if (Offered.Edits.empty() || any_of(Offered.Edits, IsOffLimits))
      return false;
    const report::Span &Edited = Offered.Edits.front().Where;
    Configurations Builds(Cache, *Project.Files.find(Edited.File), Edited.Line);

    bool NeedsBraces = false;
    if (!Offered.Wrapper.empty()) {
      auto Definitions = Builds.definitions(Offered.Wrapper);
      if (any_of(Definitions, std::mem_fn(&frontend::MacroDefinition::DropsArguments)))
        return false;
      NeedsBraces = !isOneStatement(Offered.Wrapper, Builds);
      // A header that does not include the macro relies on each of its includers to.
      Offered.IsSafe &= !NeedsBraces && !Definitions.empty() && Builds.agreeOn(Offered.Wrapper);
    }
    auto Holds = [&](const report::Span &Code) { return isInvariant(Code, Offered, Builds); };
    Offered.IsSafe = Offered.IsSafe && all_of(Offered.Assumes.Code, Holds) &&
                     !isKnownElsewhere(Offered.Assumes, Edited.File);
    return report::fitToText(Offered, Text, NeedsBraces);
  }

private:
  bool isInvariant(const report::Span &Code, const report::Fix &Offered, Configurations &Builds) {
    auto IsInCode = [&](uint32_t Line) { return Code.Line <= Line && Line <= Code.EndLine; };
    const report::Span &Edited = Offered.Edits.front().Where;
    bool IsAroundWrap =
        !Offered.Wrapper.empty() && Code.File == Edited.File && IsInCode(Edited.Line);
    if (!Builds.compileAlike(Code) ||
        (IsAroundWrap && any_of(Cache[Code.File].ParallelRegions, IsInCode)))
      return false;
    ArrayRef<RawToken> Words = Cache.tokens(Code);
    for (auto [Index, Word] : enumerate(Words)) {
      // Whether a call may be wrapped does not depend on the sizes and types around it.
      bool Matters = !IsAroundWrap || (frontend::tokenAt(Words, Index + 1).is(tok::l_paren) &&
                                       !Builds.definitions(Word.Text).empty());
      if (Word.isName() && Matters && !Builds.agreeOn(Word.Text))
        return false;
    }
    return true;
  }

  /// Whether another file declares the function, or any file spells its C++ symbol.
  bool isKnownElsewhere(const report::Premises &Renamed, StringRef Own) const {
    if (Renamed.Function.empty())
      return false;
    return any_of(Project.Files.files(), [&](const workspace::File &Other) {
      // A compiler writes the PTX again.
      if (Other.Kind == FileKind::Ptx || !Other.Failure.empty())
        return false;
      std::string Source =
          expectedToOptional(readText(Other.Path, Project.Request.Unsaved)).value_or("");
      if (StringRef(Source).contains(Renamed.Symbol))
        return true;
      if (Other.Path == Own || Other.Kind >= FileKind::Java ||
          !StringRef(Source).contains(Renamed.Function))
        return false;
      // A variable of the kernel's name, as `CUfunction blur`, is no mention of it.
      bool IsDeclared = false, FollowsName = false;
      frontend::forEachToken(Source, [&](const RawToken &Word) {
        IsDeclared |=
            std::exchange(FollowsName, Word.Text == Renamed.Function) && Word.is(tok::l_paren);
      });
      return IsDeclared;
    });
  }

  const workspace::LoadedProject &Project;
  report::Sources &Text;
  DirectiveCache Cache;
};

} // namespace

void vetFixes(MutableArrayRef<report::Finding> Findings, const workspace::LoadedProject &Project,
              report::Sources &Text) {
  FixVetter Judge(Project, Text);
  for (report::Finding &Found : Findings)
    for (report::Fix &Offered : std::exchange(Found.Fixes, {}))
      if (Judge.vet(Offered))
        Found.Fixes.push_back(std::move(Offered));
}

} // namespace cudalint::driver
