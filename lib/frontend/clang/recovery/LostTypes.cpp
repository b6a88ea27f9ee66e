#include "frontend/clang/recovery/LostTypes.h"

#include "frontend/clang/scan/Tokens.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Sema/ExternalSemaSource.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cudalint::frontend {
namespace {

/// If the parser is in a function template outside any class, keeps that from having instances,
/// which the lost alias would spoil anyway. It is then lowered as it is written.
bool retireTemplate(const Sema &Actions) {
  FunctionDecl *Outermost = nullptr;
  for (DeclContext *Scope = Actions.CurContext; Scope; Scope = Scope->getParent())
    if (auto *Function = dyn_cast<FunctionDecl>(Scope))
      Outermost = Function;
  if (!Outermost || isa<CXXMethodDecl>(Outermost) || !Outermost->getDescribedFunctionTemplate() ||
      Outermost->getPreviousDecl() || Actions.inTemplateInstantiation())
    return false;
  Outermost->getDescribedFunctionTemplate()->setInvalidDecl();
  return true;
}

/// Whether a name stands before a `*` that cannot be a multiplication.
bool isPointee(ArrayRef<RawToken> Tokens, size_t Index) {
  if (!Tokens[Index].isName() || !tokenAt(Tokens, Index + 1).is(tok::star))
    return false;
  RawToken Before = tokenAt(Tokens, Index - 1);
  RawToken After = tokenAt(Tokens, Index + 2);
  if (Before.is(tok::coloncolon) || Before.Text == "struct" || Before.Text == "class")
    return false;
  return After.is(tok::r_paren) || After.is(tok::greater) || Before.Text == "const" ||
         Before.Text == "static" ||
         (After.isName() && (Before.is(tok::semi) || Before.is(tok::r_brace)));
}

class LostTypes final : public ExternalSemaSource {
public:
  LostTypes(ASTContext &Context, const ErrorLog &Log, const IncludeLog &Includes)
      : Context(Context), Log(Log), Includes(Includes) {}

  bool LookupUnqualified(LookupResult &Result, Scope *) override {
    bool WantsType = Result.getLookupKind() == Sema::LookupOrdinaryName ||
                     Result.getLookupKind() == Sema::LookupNestedNameSpecifierName;
    if (!WantsType || Result.isForRedeclaration() ||
        (Log.Errors.empty() && Includes.Missing.empty()) || Result.getNameLoc().isInvalid() ||
        Sources.isInSystemHeader(Result.getNameLoc()))
      return false;
    for (; Examined < Log.Errors.size(); ++Examined)
      if (SourceLocation Place = Log.Errors[Examined].usersPlace(Sources); Place.isValid())
        listNames(Sources.getFileID(Sources.getExpansionLoc(Place)));
    if (!Includes.Missing.empty())
      for (; Entered < Includes.UserFiles.size(); ++Entered)
        listNames(Includes.UserFiles[Entered]);
    IdentifierInfo *Name = Result.getLookupName().getAsIdentifierInfo();
    SourceLocation Place = Aliases.lookup(Name);
    if (Place.isInvalid() || !Sources.isBeforeInTranslationUnit(Place, Result.getNameLoc()))
      return offerStructure(Result);
    bool IsInTemplate = retireTemplate(Result.getSema());
    TypedefDecl *&Found = StandIns[{Name, IsInTemplate}];
    if (!Found)
      Found = standIn(Name, Place, IsInTemplate);
    Result.addDecl(Found);
    return true;
  }

private:
  bool offerStructure(LookupResult &Result) {
    IdentifierInfo *Name = Result.getLookupName().getAsIdentifierInfo();
    auto Found = Pointees.find(Name);
    if (Includes.Missing.empty() || Found == Pointees.end() || Declared.contains(Name) ||
        Result.getLookupKind() != Sema::LookupOrdinaryName)
      return false;
    if (!Found->second) {
      QualType Structure =
          Context.getCanonicalTagType(Context.buildImplicitRecord(Name->getName()));
      Found->second = TypedefDecl::Create(
          Context, Context.getTranslationUnitDecl(), Result.getNameLoc(), Result.getNameLoc(), Name,
          Context.getTrivialTypeSourceInfo(Structure, Result.getNameLoc()));
    }
    Result.addDecl(Found->second);
    return true;
  }

  /// An alias that is built on a lost one is dropped with no error of its own, so all are listed.
  void listNames(FileID File) {
    if (!Listed.insert(File).second)
      return;
    std::vector<RawToken> Tokens = tokenize(Sources.getBufferData(File));
    for (size_t Index = 0; Index + 2 < Tokens.size(); ++Index) {
      auto NameAt = [&](size_t Ahead) { return &Context.Idents.get(Tokens[Index + Ahead].Text); };
      StringRef Word = Tokens[Index].Text;
      if (Word == "using" && Tokens[Index + 2].is(tok::equal))
        Aliases.try_emplace(NameAt(1), Sources.getComposedLoc(File, Tokens[Index + 2].Offset));
      else if (Word == "class" || Word == "struct" || Word == "typename")
        Declared.insert(NameAt(1));
      else if (isPointee(Tokens, Index))
        Pointees.try_emplace(NameAt(0));
    }
  }

  /// Clang drops a cast or a template's argument whose type has errors. So in a template the type
  /// is a further parameter, and elsewhere that of `decltype` of a broken expression.
  TypedefDecl *standIn(IdentifierInfo *Name, SourceLocation Place, bool IsInTemplate) {
    constexpr int BeyondAllTemplates = 1000;
    QualType Unknown =
        IsInTemplate
            ? Context.getTemplateTypeParmType(BeyondAllTemplates, static_cast<int>(StandIns.size()),
                                              /*ParameterPack=*/false)
            : Context.getDecltypeType(
                  RecoveryExpr::Create(Context, Context.DependentTy, Place, Place, {}),
                  Context.DependentTy);
    return TypedefDecl::Create(Context, Context.getTranslationUnitDecl(), Place, Place, Name,
                               Context.getTrivialTypeSourceInfo(Unknown, Place));
  }

  ASTContext &Context;
  const SourceManager &Sources = Context.getSourceManager();
  const ErrorLog &Log;
  const IncludeLog &Includes;
  size_t Examined = 0;
  size_t Entered = 0;
  llvm::DenseMap<const IdentifierInfo *, TypedefDecl *> Pointees;
  /// The user's own classes and templates' parameters, which are not to be stood in for.
  llvm::DenseSet<const IdentifierInfo *> Declared;
  llvm::DenseSet<FileID> Listed;
  llvm::DenseMap<const IdentifierInfo *, SourceLocation> Aliases;
  llvm::DenseMap<std::pair<const IdentifierInfo *, int>, TypedefDecl *> StandIns;
};

} // namespace

void offerLostTypes(Sema &Actions, const ErrorLog &Log, const IncludeLog &Includes) {
  if (Actions.getLangOpts().CPlusPlus)
    Actions.addExternalSource(llvm::makeIntrusiveRefCnt<LostTypes>(Actions.Context, Log, Includes));
}

} // namespace cudalint::frontend
