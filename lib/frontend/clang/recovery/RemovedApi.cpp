#include "frontend/clang/recovery/RemovedApi.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/ExternalSemaSource.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cudalint::frontend {
namespace {

/// No CUDA function takes more.
constexpr size_t MaxArguments = 32;

class RemovedNames final : public ExternalSemaSource {
public:
  RemovedNames(Sema &Actions, const api::Table &Table)
      : Actions(Actions), Context(Actions.getASTContext()), Table(Table) {}

  bool LookupUnqualified(LookupResult &Result, Scope *) override;

private:
  NamedDecl *findGlobal(StringRef Name);
  const api::Entry *removedEntry(StringRef Name) const;
  FunctionDecl *declare(IdentifierInfo &Name, const api::Entry &Removed);

  Sema &Actions;
  ASTContext &Context;
  const api::Table &Table;
  llvm::DenseMap<const IdentifierInfo *, FunctionDecl *> Declared;
};

NamedDecl *RemovedNames::findGlobal(StringRef Name) {
  LookupResult Lookup(Actions, &Context.Idents.get(Name), {}, Sema::LookupOrdinaryName);
  Actions.LookupQualifiedName(Lookup, Context.getTranslationUnitDecl());
  Lookup.suppressDiagnostics();
  return Lookup.getAsSingle<NamedDecl>();
}

const api::Entry *RemovedNames::removedEntry(StringRef Name) const {
  if (Table.libraryOfName(Name))
    for (size_t Count = 0; Count <= MaxArguments; ++Count)
      if (const api::Entry *Match = Table.find(Name, Count); Match && !Match->Replacement.empty())
        return Match;
  return nullptr;
}

/// The table has no types, so the function takes any arguments.
FunctionDecl *RemovedNames::declare(IdentifierInfo &Name, const api::Entry &Removed) {
  QualType Status = Context.IntTy;
  for (const std::string &TypeName : Removed.Owner->StatusTypes)
    if (auto *StatusDecl = dyn_cast_or_null<TypeDecl>(findGlobal(TypeName)))
      Status = Context.getTypeDeclType(StatusDecl);
  FunctionProtoType::ExtProtoInfo Prototype;
  Prototype.Variadic = true;
  QualType Type = Context.getFunctionType(Status, {}, Prototype);

  // Give it a location in a system header, like the declaration that was removed.
  NamedDecl *Anchor = findGlobal("__cuda_lint_removed_function");
  SourceLocation Loc = Anchor ? Anchor->getLocation() : SourceLocation();
  DeclContext *Parent = Anchor ? Anchor->getDeclContext() : Context.getTranslationUnitDecl();
  FunctionDecl *Function =
      FunctionDecl::Create(Context, Parent, Loc, Loc, &Name, Type,
                           Context.getTrivialTypeSourceInfo(Type, Loc), SC_Extern);
  Function->addAttr(AnnotateAttr::CreateImplicit(Context, "removed", nullptr, 0));
  return Function;
}

bool RemovedNames::LookupUnqualified(LookupResult &Result, Scope *) {
  IdentifierInfo *Name = Result.getLookupName().getAsIdentifierInfo();
  if (!Name || Result.isForRedeclaration() || Result.getNameLoc().isInvalid() ||
      Context.getSourceManager().isInSystemHeader(Result.getNameLoc()))
    return false;
  if (auto *Namespace = dyn_cast_or_null<NamespaceDecl>(findGlobal("__cuda_lint_removed"));
      Namespace && Actions.LookupQualifiedName(Result, Namespace))
    return true;
  if (Result.getLookupKind() != Sema::LookupOrdinaryName)
    return false;
  auto [Cached, IsNew] = Declared.try_emplace(Name, nullptr);
  if (const api::Entry *Removed = IsNew ? removedEntry(Name->getName()) : nullptr)
    Cached->second = declare(*Name, *Removed);
  if (Cached->second)
    Result.addDecl(Cached->second);
  return Cached->second;
}

} // namespace

void offerRemovedNames(Sema &Actions, const api::Table &Table) {
  Actions.addExternalSource(llvm::makeIntrusiveRefCnt<RemovedNames>(Actions, Table));
}

} // namespace cudalint::frontend
