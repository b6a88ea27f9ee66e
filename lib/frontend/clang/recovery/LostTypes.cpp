#include "frontend/clang/recovery/LostTypes.h"

#include "frontend/clang/scan/Tokens.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Sema/ExternalSemaSource.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cudalint::frontend {
namespace {

/// If the parser is in a function template outside any class, marks it invalid so that it is never
/// instantiated: the lost alias would break its instances anyway. The template is then lowered as
/// written. Returns whether it did so.
bool invalidateEnclosingTemplate(const Sema &Actions) {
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

/// Clang consults an external source only after its own lookup has failed, so a real declaration
/// always wins.
class PlaceholderTypeSource final : public ExternalSemaSource {
public:
  PlaceholderTypeSource(ASTContext &Context, const ErrorLog &Log, const IncludeLog &Includes)
      : Context(Context), Log(Log), Includes(Includes) {}

  bool LookupUnqualified(LookupResult &Result, Scope *) override {
    bool WantsType = Result.getLookupKind() == Sema::LookupOrdinaryName ||
                     Result.getLookupKind() == Sema::LookupNestedNameSpecifierName;
    bool MayHaveLostTypes = !Log.Errors.empty() || !Includes.Missing.empty();
    if (!WantsType || Result.isForRedeclaration() || !MayHaveLostTypes ||
        Result.getNameLoc().isInvalid() || Sources.isInSystemHeader(Result.getNameLoc()))
      return false;
    for (; ErrorsIndexed < Log.Errors.size(); ++ErrorsIndexed)
      if (SourceLocation Loc = Log.Errors[ErrorsIndexed].userLocation(Sources); Loc.isValid())
        indexFile(Sources.getFileID(Sources.getExpansionLoc(Loc)));
    if (!Includes.Missing.empty())
      for (; FilesIndexed < Includes.UserFiles.size(); ++FilesIndexed)
        indexFile(Includes.UserFiles[FilesIndexed]);
    IdentifierInfo *Name = Result.getLookupName().getAsIdentifierInfo();
    SourceLocation Loc = Aliases.lookup(Name);
    if (Loc.isInvalid() || !Sources.isBeforeInTranslationUnit(Loc, Result.getNameLoc()))
      return offerIncompleteStruct(Result);
    bool IsInTemplate = invalidateEnclosingTemplate(Result.getSema());
    TypedefDecl *&Placeholder = Placeholders[{Name, IsInTemplate}];
    if (!Placeholder)
      Placeholder = createPlaceholder(Name, Loc, IsInTemplate);
    Result.addDecl(Placeholder);
    return true;
  }

private:
  bool offerIncompleteStruct(LookupResult &Result) {
    IdentifierInfo *Name = Result.getLookupName().getAsIdentifierInfo();
    auto It = Pointees.find(Name);
    if (Includes.Missing.empty() || It == Pointees.end() || UserTypeNames.contains(Name) ||
        Result.getLookupKind() != Sema::LookupOrdinaryName)
      return false;
    if (!It->second) {
      QualType StructType =
          Context.getCanonicalTagType(Context.buildImplicitRecord(Name->getName()));
      It->second = TypedefDecl::Create(
          Context, Context.getTranslationUnitDecl(), Result.getNameLoc(), Result.getNameLoc(), Name,
          Context.getTrivialTypeSourceInfo(StructType, Result.getNameLoc()));
    }
    Result.addDecl(It->second);
    return true;
  }

  /// Records the aliases, pointee names and type names in a file. Every alias is recorded, because
  /// one that depends on a lost alias is dropped with no error of its own.
  void indexFile(FileID File) {
    if (!IndexedFiles.insert(File).second)
      return;
    std::vector<RawToken> Tokens = tokenize(Sources.getBufferData(File));
    for (size_t Index = 0; Index + 2 < Tokens.size(); ++Index) {
      auto NameAt = [&](size_t Ahead) { return &Context.Idents.get(Tokens[Index + Ahead].Text); };
      StringRef Word = Tokens[Index].Text;
      if (Word == "using" && Tokens[Index + 2].is(tok::equal))
        Aliases.try_emplace(NameAt(1), Sources.getComposedLoc(File, Tokens[Index + 2].Offset));
      else if (Word == "class" || Word == "struct" || Word == "typename")
        UserTypeNames.insert(NameAt(1));
      else if (isPointee(Tokens, Index))
        Pointees.try_emplace(NameAt(0));
    }
  }

  /// Clang drops a cast or a template argument whose type has errors, so the placeholder is a
  /// dependent type: an extra template parameter inside a template, and `decltype` of a recovery
  /// expression elsewhere.
  TypedefDecl *createPlaceholder(IdentifierInfo *Name, SourceLocation Loc, bool IsInTemplate) {
    constexpr int UnusedTemplateDepth = 1000;
    QualType UnknownType =
        IsInTemplate ? Context.getTemplateTypeParmType(UnusedTemplateDepth,
                                                       static_cast<int>(Placeholders.size()),
                                                       /*ParameterPack=*/false)
                     : Context.getDecltypeType(
                           RecoveryExpr::Create(Context, Context.DependentTy, Loc, Loc, {}),
                           Context.DependentTy);
    return TypedefDecl::Create(Context, Context.getTranslationUnitDecl(), Loc, Loc, Name,
                               Context.getTrivialTypeSourceInfo(UnknownType, Loc));
  }

  ASTContext &Context;
  const SourceManager &Sources = Context.getSourceManager();
  const ErrorLog &Log;
  const IncludeLog &Includes;
  size_t ErrorsIndexed = 0;
  size_t FilesIndexed = 0;
  llvm::DenseMap<const IdentifierInfo *, TypedefDecl *> Pointees;
  /// The user's own classes and template parameters, which must get no placeholder.
  llvm::DenseSet<const IdentifierInfo *> UserTypeNames;
  llvm::DenseSet<FileID> IndexedFiles;
  llvm::DenseMap<const IdentifierInfo *, SourceLocation> Aliases;
  llvm::DenseMap<std::pair<const IdentifierInfo *, int>, TypedefDecl *> Placeholders;
};

} // namespace

void offerLostTypes(Sema &Actions, const ErrorLog &Log, const IncludeLog &Includes) {
  if (Actions.getLangOpts().CPlusPlus)
    Actions.addExternalSource(
        llvm::makeIntrusiveRefCnt<PlaceholderTypeSource>(Actions.Context, Log, Includes));
}

} // namespace cudalint::frontend
