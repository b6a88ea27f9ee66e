#include "frontend/clang/parse/LibraryInstances.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cudalint::frontend {
namespace {

/// Whether the declaration is in a system header and no template argument of it or its enclosing
/// scopes involves the user's code: true for `std::vector<int>`, false for `std::vector<Particle>`.
bool isPureLibrary(const Decl &D);

bool isPureLibrary(const TemplateArgument &Argument) {
  if (Argument.getKind() == TemplateArgument::Pack)
    return llvm::all_of(Argument.pack_elements(),
                        [](const TemplateArgument &Element) { return isPureLibrary(Element); });
  if (Argument.getKind() != TemplateArgument::Type)
    return Argument.getKind() == TemplateArgument::Integral;
  const Type *Innermost =
      Argument.getAsType().getNonReferenceType().getCanonicalType().getTypePtr();
  while (Innermost != Innermost->getPointeeOrArrayElementType())
    Innermost = Innermost->getPointeeOrArrayElementType();
  const TagDecl *Tag = Innermost->getAsTagDecl();
  return Tag ? isPureLibrary(*Tag) : Innermost->isBuiltinType();
}

bool isPureLibrary(const Decl &D) {
  if (!D.getASTContext().getSourceManager().isInSystemHeader(D.getLocation()))
    return false;
  const TemplateArgumentList *Arguments = nullptr;
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(&D))
    Arguments = &Class->getTemplateArgs();
  else if (const auto *Function = dyn_cast<FunctionDecl>(&D))
    Arguments = Function->getTemplateSpecializationArgs();
  if (Arguments && !isPureLibrary(TemplateArgument(Arguments->asArray())))
    return false;
  // A friend's arguments are those of the class that it is written in.
  const DeclContext *Scope =
      D.getFriendObjectKind() ? D.getLexicalDeclContext() : D.getDeclContext();
  Scope = Scope->getRedeclContext();
  return Scope->isFileContext() || isPureLibrary(*cast<Decl>(Scope));
}

bool canPostpone(const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return Pattern && Function.getTemplateSpecializationKind() == TSK_ImplicitInstantiation &&
         Function.getASTContext().getSourceManager().isInSystemHeader(Pattern->getLocation()) &&
         isPureLibrary(Function);
}

/// The members of these containers do their work in loops, and the analysis does not follow loops
/// in library code.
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

void postponeLibraryInstances(Sema &Sema, size_t AlreadyChecked) {
  auto &Queue = Sema.PendingInstantiations;
  auto End = std::remove_if(Queue.begin() + std::min(AlreadyChecked, Queue.size()), Queue.end(),
                            [](const auto &Pending) {
                              const auto *Function = dyn_cast<FunctionDecl>(Pending.first);
                              return Function && canPostpone(*Function);
                            });
  Queue.erase(End, Queue.end());
}

void instantiatePostponed(Sema &Sema, const FunctionDecl &Function) {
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
