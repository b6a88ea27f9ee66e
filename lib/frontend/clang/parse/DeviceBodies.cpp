#include "frontend/clang/parse/DeviceBodies.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudalint::frontend {

DeviceBodies::DeviceBodies(Preprocessor &PP, uint32_t Architecture)
    : PP(PP), Name(PP.getIdentifierInfo("__CUDA_ARCH__")), Architecture(Architecture) {}

void DeviceBodies::noteUse(const Token &Used) { IsUsed |= Used.getIdentifierInfo() == Name; }

void DeviceBodies::enterBody(SourceLocation Brace) {
  Token Value;
  Value.startToken();
  Value.setKind(tok::numeric_constant);
  PP.CreateString(std::to_string(Architecture * 10), Value);
  MacroInfo *Macro = PP.AllocateMacroInfo(Value.getLocation());
  Macro->setTokens(Value, PP.getPreprocessorAllocator());
  Macro->setDefinitionEndLoc(Value.getLocation());
  PP.appendDefMacroDirective(Name, Macro, Brace);
  Depth = 1;
  BodyBegin = Brace;
  IsUsed = false;
}

void DeviceBodies::leaveBody(SourceLocation Brace) {
  PP.appendMacroDirective(Name, new (PP.getPreprocessorAllocator()) UndefMacroDirective(Brace));
  if (IsUsed)
    Affected.emplace_back(BodyBegin, Brace);
}

/// The keywords have become attributes by now: `__attribute__((device))`.
void DeviceBodies::watchDeclaration(const Token &Next) {
  const SourceManager &Sources = PP.getSourceManager();
  if (Next.is(tok::identifier) && FollowsParenthesis && Next.getLocation().isMacroID()) {
    StringRef Word = Next.getIdentifierInfo()->getName();
    IsDevice |= Word == "device" || Word == "global";
    IsHost |= Word == "host";
  } else if (Next.isOneOf(tok::l_brace, tok::r_brace, tok::semi)) {
    if (Next.is(tok::l_brace) && IsDevice && !IsHost &&
        !Sources.isInSystemHeader(Next.getLocation()) && !PP.isMacroDefined(Name->getName()))
      enterBody(Sources.getExpansionLoc(Next.getLocation()));
    IsDevice = IsHost = false;
  }
  FollowsParenthesis = Next.is(tok::l_paren);
}

void DeviceBodies::watch(const Token &Next) {
  if (!Depth)
    watchDeclaration(Next);
  else if (Next.is(tok::l_brace))
    ++Depth;
  else if (Next.is(tok::r_brace) && --Depth == 0)
    leaveBody(PP.getSourceManager().getExpansionLoc(Next.getLocation()));
}

bool DeviceBodies::isAffected(SourceLocation Place) const {
  const SourceManager &Sources = PP.getSourceManager();
  return Place.isValid() && llvm::any_of(Affected, [&](SourceRange Body) {
           return Sources.isPointWithin(Sources.getExpansionLoc(Place), Body.getBegin(),
                                        Body.getEnd());
         });
}

} // namespace cudalint::frontend
