#include "frontend/clang/parse/LibraryInstances.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cudalint::frontend {
namespace {

bool isLibrarysAlone(const Decl &Declared);

bool isLibrarysAlone(const TemplateArgument &Argument) {
  if (Argument.getKind() == TemplateArgument::Pack)
    return llvm::all_of(Argument.pack_elements(),
                        [](const TemplateArgument &Each) { return isLibrarysAlone(Each); });
  if (Argument.getKind() != TemplateArgument::Type)
    return Argument.getKind() == TemplateArgument::Integral;
  const Type *Core = Argument.getAsType().getNonReferenceType().getCanonicalType().getTypePtr();
  while (Core != Core->getPointeeOrArrayElementType())
    Core = Core->getPointeeOrArrayElementType();
  const TagDecl *Tag = Core->getAsTagDecl();
  return Tag ? isLibrarysAlone(*Tag) : Core->isBuiltinType();
}

bool isLibrarysAlone(const Decl &Declared) {
  if (!Declared.getASTContext().getSourceManager().isInSystemHeader(Declared.getLocation()))
    return false;
  const TemplateArgumentList *Arguments = nullptr;
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(&Declared))
    Arguments = &Class->getTemplateArgs();
  else if (const auto *Function = dyn_cast<FunctionDecl>(&Declared))
    Arguments = Function->getTemplateSpecializationArgs();
  if (Arguments && !isLibrarysAlone(TemplateArgument(Arguments->asArray())))
    return false;
  // A friend's arguments are those of the class that it is written in.
  const DeclContext *Scope =
      Declared.getFriendObjectKind() ? Declared.getLexicalDeclContext() : Declared.getDeclContext();
  Scope = Scope->getRedeclContext();
  return Scope->isFileContext() || isLibrarysAlone(*cast<Decl>(Scope));
}

bool canPostpone(const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return Pattern && Function.getTemplateSpecializationKind() == TSK_ImplicitInstantiation &&
         Function.getASTContext().getSourceManager().isInSystemHeader(Pattern->getLocation()) &&
         isLibrarysAlone(Function);
}

/// All that matters in these is behind loops, which are not followed in a library.
bool isInNodeContainer(const FunctionDecl &Function) {
  static constexpr StringRef Classes[] = {"deque",
                                          "list",
                                          "map",
                                          "multimap",
                                          "multiset",
                                          "set",
                                          "unordered_map",
                                          "unordered_multimap",
                                          "unordered_multiset",
                                          "unordered_set"};
  const auto *Class = dyn_cast<CXXRecordDecl>(Function.getDeclContext());
  return Class && Class->isInStdNamespace() && llvm::is_contained(Classes, Class->getName());
}

} // namespace

void postponeLibraryInstances(Sema &Sema, size_t Kept) {
  auto &Queue = Sema.PendingInstantiations;
  auto End = std::remove_if(Queue.begin() + std::min(Kept, Queue.size()), Queue.end(),
                            [](const auto &Pending) {
                              const auto *Function = dyn_cast<FunctionDecl>(Pending.first);
                              return Function && canPostpone(*Function);
                            });
  Queue.erase(End, Queue.end());
}

void makePostponedInstance(Sema &Sema, const FunctionDecl &Function) {
  if (!Function.instantiationIsPending() || Function.isDefined() || !canPostpone(Function) ||
      isInNodeContainer(Function))
    return;
  auto &Instance = const_cast<FunctionDecl &>(Function);
  Instance.setInstantiationIsPending(false);
  Sema.InstantiateFunctionDefinition(Function.getPointOfInstantiation(), &Instance,
                                     /*Recursive=*/false, /*DefinitionRequired=*/false,
                                     /*AtEndOfTU=*/true);
  postponeLibraryInstances(Sema);
  Sema.PerformPendingInstantiations();
}

} // namespace cudalint::frontend
