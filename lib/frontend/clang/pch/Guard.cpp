#include "frontend/clang/pch/Guard.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudalint::frontend {
namespace {

/// Hands on each declaration that the user's code names or declares again.
class UseFinder final : public DynamicRecursiveASTVisitor {
public:
  explicit UseFinder(llvm::function_ref<void(const Decl &)> Found) : Found(Found) {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool VisitDeclRefExpr(DeclRefExpr *Use) override {
    return note(Use->getDecl()) && note(Use->getFoundDecl());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Use) override { return note(Use.getDecl()); }
  bool VisitUsingTypeLoc(UsingTypeLoc Use) override { return note(Use.getDecl()); }
  bool VisitTagTypeLoc(TagTypeLoc Use) override { return note(Use.getDecl()); }
  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc Use) override {
    return note(Use.getTypePtr()->getTemplateName().getAsTemplateDecl());
  }
  bool VisitNamedDecl(NamedDecl *Own) override {
    return isa<NamespaceDecl>(Own) || note(Own->getPreviousDecl());
  }

private:
  bool note(const Decl *Used) {
    if (Used && Met.insert(Used).second)
      Found(*Used);
    return true;
  }

  llvm::function_ref<void(const Decl &)> Found;
  llvm::DenseSet<const Decl *> Met;
};

} // namespace

SharingGuard::SharingGuard(Preprocessor &PP, ArrayRef<Layer> Layers)
    : PP(PP), Sources(PP.getSourceManager()), LayerCount(Layers.size()) {
  for (auto [LayerIndex, Next] : llvm::enumerate(Layers)) {
    // Every parse begins with the first layer's headers.
    for (const Layer::Header &Read : Next.Headers)
      if (Indices.try_emplace(Read.Identity, Headers.size()).second)
        Headers.push_back({Read.Path, LayerIndex, Read.Words, {}, /*IsHidden=*/LayerIndex > 0});
    for (const Layer::Header &Read : Next.Headers)
      for (uint32_t Included : Read.Includes)
        Headers[Indices[Read.Identity]].Includes.push_back(
            Indices[Next.Headers[Included].Identity]);
  }
}

void SharingGuard::blame(const Header &Cause, const Twine &What) {
  if (!Lowest || Cause.LayerIndex < Lowest->LayerIndex)
    Lowest = {Cause.LayerIndex, (What + " " + Cause.Path).str()};
}

void SharingGuard::reach(uint32_t Index) {
  Header &Reached = Headers[Index];
  if (!std::exchange(Reached.IsHidden, false))
    return;
  for (auto [Name, Word] : Changed)
    if (std::binary_search(Reached.Words.begin(), Reached.Words.end(), Word))
      blame(Reached, "the macro '" + Name + "' may change");
  for (uint32_t Included : Reached.Includes)
    reach(Included);
}

void SharingGuard::InclusionDirective(SourceLocation Hash, const Token &, StringRef, bool,
                                      CharSourceRange, OptionalFileEntryRef File, StringRef,
                                      StringRef, const Module *, bool, SrcMgr::CharacteristicKind) {
  auto Found = File ? Indices.find(File->getUniqueID()) : Indices.end();
  if (Found == Indices.end())
    return;
  const Header &Included = Headers[Found->second];
  if (Depth && Included.IsHidden && !Sources.isInSystemHeader(Hash))
    blame(Included, "an inner scope would hold");
  reach(Found->second);
}

void SharingGuard::watch(const Token &Next) {
  if (Next.is(tok::l_brace) && (Depth || !FollowsString))
    ++Depth;
  else if (Next.is(tok::r_brace) && Depth)
    --Depth;
  FollowsString = Next.is(tok::string_literal);
}

void SharingGuard::MacroDefined(const Token &Name, const MacroDirective *Macro) {
  if (Sources.isInSystemHeader(Name.getLocation()))
    return;
  StringRef Text = Name.getIdentifierInfo()->getName();
  bool IsOnlyCalled = Macro->getMacroInfo()->isFunctionLike() && !Macro->getPrevious();
  Changed[Text] = hashWord(Text, IsOnlyCalled);
}

void SharingGuard::MacroUndefined(const Token &Name, const MacroDefinition &Old,
                                  const MacroDirective *) {
  if (!Old || Sources.isInSystemHeader(Name.getLocation()))
    return;
  StringRef Text = Name.getIdentifierInfo()->getName();
  if (PP.getLocalMacroDirectiveHistory(Name.getIdentifierInfo())->getPrevious() ||
      Sources.isInSystemHeader(Old.getMacroInfo()->getDefinitionLoc()))
    Changed[Text] = hashWord(Text, /*IsCalled=*/false);
  else
    Changed.erase(Text);
}

const SharingGuard::Header *SharingGuard::hiddenHeaderAt(SourceLocation Place) const {
  if (Place.isInvalid() || !Sources.isLoadedSourceLocation(Place))
    return nullptr;
  OptionalFileEntryRef File =
      Sources.getFileEntryRefForID(Sources.getFileID(Sources.getExpansionLoc(Place)));
  auto Found = File ? Indices.find(File->getUniqueID()) : Indices.end();
  return Found != Indices.end() && Headers[Found->second].IsHidden ? &Headers[Found->second]
                                                                   : nullptr;
}

void SharingGuard::checkMacro(const Token &Name, const MacroDefinition &Macro) {
  if (!Macro || Sources.isInSystemHeader(Name.getLocation()))
    return;
  const MacroInfo &Used = *Macro.getMacroInfo();
  const Header *Hidden = hiddenHeaderAt(Used.getDefinitionLoc());
  if (!Hidden)
    return;
  // Several headers may define it alike.
  for (const MacroDirective *Earlier = PP.getLocalMacroDirectiveHistory(Name.getIdentifierInfo());
       Earlier; Earlier = Earlier->getPrevious())
    if (const auto *Defined = dyn_cast<DefMacroDirective>(Earlier);
        Defined && !hiddenHeaderAt(Defined->getInfo()->getDefinitionLoc()) &&
        Used.isIdenticalTo(*Defined->getInfo(), PP, /*Syntactically=*/true))
      return;
  blame(*Hidden, "the macro '" + Name.getIdentifierInfo()->getName() + "' would come from");
}

void SharingGuard::checkDeclaration(const Decl &Used) {
  // A built-in function is declared wherever it is first used.
  if (const auto *Function = dyn_cast<FunctionDecl>(&Used);
      Function && Function->isImplicit() && Function->getBuiltinID())
    return;
  // `using std::exit` adds nothing where ::exit is declared, which is checked too.
  if (const auto *Alias = dyn_cast<UsingShadowDecl>(&Used);
      Alias && Alias->getDeclContext()->getRedeclContext()->Equals(
                   Alias->getTargetDecl()->getDeclContext()->getRedeclContext()))
    return;
  const Header *Hidden = nullptr;
  for (const Decl *Again : Used.redecls()) {
    if (!Again->isFromASTFile() && Again != &Used)
      continue;
    Hidden = hiddenHeaderAt(Again->getLocation());
    if (!Hidden)
      return;
  }
  if (const auto *Named = dyn_cast<NamedDecl>(&Used); Named && Hidden)
    blame(*Hidden, "'" + Named->getNameAsString() + "' would come from");
}

std::optional<SharingGuard::Fault> SharingGuard::findFault(ArrayRef<Decl *> TopLevel,
                                                           ArrayRef<CompilerError> Errors) {
  if (LayerCount <= 1)
    return std::nullopt;
  auto Check = [&](const Decl &Used) { checkDeclaration(Used); };
  UseFinder Uses(Check);
  for (Decl *Own : TopLevel)
    if (!Sources.isInSystemHeader(Own->getLocation()))
      Uses.TraverseDecl(Own);
  // An error that a hidden declaration causes has a note that points to it. One that lies wholly
  // within the system's headers may come from the order in which they were read.
  for (const CompilerError &Error : Errors) {
    if (Error.usersPlace(Sources).isInvalid())
      return Fault{1, "there are errors in the system's headers"};
    for (SourceLocation Place : Error.Places)
      if (const Header *Hidden = hiddenHeaderAt(Place))
        blame(*Hidden, "an error involves");
  }

  return Lowest;
}

std::vector<std::string> SharingGuard::reachedHeaders() const {
  std::vector<std::string> Paths;
  for (const Header &Read : Headers)
    if (!Read.IsHidden)
      Paths.push_back(Read.Path.str());
  return Paths;
}

} // namespace cudalint::frontend
