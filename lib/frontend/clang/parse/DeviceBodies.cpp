#include "frontend/clang/parse/DeviceBodies.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudalint::frontend {

DeviceBodies::DeviceBodies(Preprocessor &PP, uint32_t Architecture)
    : PP(PP), CudaArch(PP.getIdentifierInfo("__CUDA_ARCH__")), Architecture(Architecture) {}

void DeviceBodies::noteUse(const Token &Name) {
  BodyUsesMacro |= Name.getIdentifierInfo() == CudaArch;
}

void DeviceBodies::enterBody(SourceLocation Brace) {
  Token Value;
  Value.startToken();
  Value.setKind(tok::numeric_constant);
  PP.CreateString(std::to_string(Architecture * 10), Value);
  MacroInfo *Macro = PP.AllocateMacroInfo(Value.getLocation());
  Macro->setTokens(Value, PP.getPreprocessorAllocator());
  Macro->setDefinitionEndLoc(Value.getLocation());
  PP.appendDefMacroDirective(CudaArch, Macro, Brace);
  Depth = 1;
  BodyBegin = Brace;
  BodyUsesMacro = false;
}

void DeviceBodies::leaveBody(SourceLocation Brace) {
  PP.appendMacroDirective(CudaArch, new (PP.getPreprocessorAllocator()) UndefMacroDirective(Brace));
  if (BodyUsesMacro)
    BodiesUsingMacro.emplace_back(BodyBegin, Brace);
}

/// The keywords have become attributes by now: `__attribute__((device))`.
void DeviceBodies::watchDeclaration(const Token &Tok) {
  const SourceManager &Sources = PP.getSourceManager();
  if (Tok.is(tok::identifier) && FollowsParenthesis && Tok.getLocation().isMacroID()) {
    StringRef Word = Tok.getIdentifierInfo()->getName();
    IsDevice |= Word == "device" || Word == "global";
    IsHost |= Word == "host";
  } else if (Tok.isOneOf(tok::l_brace, tok::r_brace, tok::semi)) {
    if (Tok.is(tok::l_brace) && IsDevice && !IsHost &&
        !Sources.isInSystemHeader(Tok.getLocation()) && !PP.isMacroDefined(CudaArch->getName()))
      enterBody(Sources.getExpansionLoc(Tok.getLocation()));
    IsDevice = IsHost = false;
  }
  FollowsParenthesis = Tok.is(tok::l_paren);
}

void DeviceBodies::watch(const Token &Tok) {
  if (!Depth)
    watchDeclaration(Tok);
  else if (Tok.is(tok::l_brace))
    ++Depth;
  else if (Tok.is(tok::r_brace) && --Depth == 0)
    leaveBody(PP.getSourceManager().getExpansionLoc(Tok.getLocation()));
}

bool DeviceBodies::isAffected(SourceLocation Loc) const {
  const SourceManager &Sources = PP.getSourceManager();
  return Loc.isValid() && llvm::any_of(BodiesUsingMacro, [&](SourceRange Body) {
           return Sources.isPointWithin(Sources.getExpansionLoc(Loc), Body.getBegin(),
                                        Body.getEnd());
         });
}

} // namespace cudalint::frontend
