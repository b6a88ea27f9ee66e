// Decides which functions get a body, and from where.
#include "api/Table.h"
#include "frontend/clang/lower/BodyLowering.h"
#include "frontend/clang/models/Models.h"
#include "frontend/clang/parse/LibraryInstances.h"
#include "frontend/clang/recovery/Frameworks.h"

using namespace clang;

namespace cudalint::frontend {
namespace {

/// A library function keeps its own body only if it has at most this many AST nodes, counting all
/// that it calls.
constexpr unsigned CostLimit = 600;
constexpr unsigned TooCostly = CostLimit + 1;

/// Whether every instance would be too costly, which saves making one to find out.
bool loopsInEveryInstance(const FunctionDecl &Declaration) {
  const FunctionDecl *Pattern = Declaration.getTemplateInstantiationPattern();
  const auto *Body = dyn_cast_or_null<CompoundStmt>(Pattern ? Pattern->getBody() : nullptr);
  return Body && !isInFrameworkHeader(*Pattern) &&
         llvm::any_of(Body->body(), llvm::IsaPred<ForStmt, WhileStmt, CXXForRangeStmt>);
}

} // namespace

bool ModuleLowering::isUserFunction(const FunctionDecl &Declaration) {
  if (const FunctionDecl *Definition = Declaration.getDefinition())
    return Sources.isUsers(Definition->getLocation());
  return !Declaration.getBuiltinID() &&
         Sources.isUsers(Declaration.getFirstDecl()->getLocation()) && !isDescribed(Declaration);
}

/// Whether the API table describes the function, or knows from its name which library it is in.
bool ModuleLowering::isDescribed(const FunctionDecl &Declaration) const {
  std::string Name = qualifiedName(Declaration);
  if (Table.find(Name, Declaration.getNumParams()))
    return true;
  // A project's own `cudaCheck` is not the library's.
  return !Sources.isUsers(Declaration.getLocation()) &&
         Declaration.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         Table.libraryOfName(Name);
}

BodyEmitter ModuleLowering::chooseBody(const FunctionDecl &Declaration, bool IsForBase) {
  bool IsUserCode = isUserFunction(Declaration);
  if (!IsUserCode) {
    if (isDescribed(Declaration))
      return nullptr;
    if (std::optional<BodyEmitter> Model = findModel(Declaration, *this))
      return std::move(*Model);
    if (loopsInEveryInstance(Declaration))
      return nullptr;
    instantiatePostponed(Sema, Declaration);
  }
  if (!Declaration.hasBody() || !Declaration.getBody() || Declaration.isTemplated() ||
      (!IsUserCode && libraryCost(Declaration) > CostLimit))
    return nullptr;
  return [IsForBase](FunctionLowering &Function) { Function.body().lowerDefinition(IsForBase); };
}

unsigned ModuleLowering::libraryCost(const FunctionDecl &Declaration) {
  if (Declaration.isTrivial() || Declaration.getBuiltinID() || Declaration.isNoReturn() ||
      Declaration.isReservedGlobalPlacementOperator())
    return 1;
  // A recursive call finds this placeholder, so recursive functions are too costly.
  auto [It, IsNew] = LibraryCosts.try_emplace(Declaration.getCanonicalDecl(), TooCostly);
  if (!IsNew)
    return It->second;
  auto CacheCost = [&](unsigned Cost) {
    return LibraryCosts[Declaration.getCanonicalDecl()] = std::min(Cost, TooCostly);
  };
  if (isUserFunction(Declaration) || isDescribed(Declaration) || isInFrameworkHeader(Declaration))
    return CacheCost(1);
  if (std::optional<BodyEmitter> Model = findModel(Declaration, *this))
    return CacheCost(*Model ? 1 : TooCostly);
  if (loopsInEveryInstance(Declaration))
    return TooCostly;

  instantiatePostponed(Sema, Declaration);
  const FunctionDecl *Definition = nullptr;
  const Stmt *Body = Declaration.getBody(Definition);
  if (!Body || Definition->isInvalidDecl())
    return TooCostly;
  unsigned Cost = libraryCost(Body);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      Cost += Cost > CostLimit ? 0 : libraryCost(Initializer->getInit());
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(Definition)) {
    for (const FieldDecl *Field : Destructor->getParent()->fields())
      Cost += destructionCost(Field->getType());
    for (const CXXBaseSpecifier &Base : Destructor->getParent()->bases())
      Cost += destructionCost(Base.getType());
  }
  return CacheCost(Cost);
}

unsigned ModuleLowering::destructionCost(QualType Type) {
  const CXXDestructorDecl *Destructor = destructorOf(Type);
  return Destructor ? libraryCost(*Destructor) : 0;
}

unsigned ModuleLowering::libraryCost(const Stmt *Code) {
  if (!Code || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, ConstantExpr>(Code))
    return 0;
  if (isa<ForStmt, WhileStmt, CXXForRangeStmt, AsmStmt, AtomicExpr, CUDAKernelCallExpr,
          RecoveryExpr>(Code))
    return TooCostly;
  if (const auto *Loop = dyn_cast<DoStmt>(Code); Loop && !Loop->getCond()->isEvaluatable(Context))
    return TooCostly;
  if (const auto *If = dyn_cast<IfStmt>(Code))
    if (std::optional<const Stmt *> LiveBranch = If->getNondiscardedCase(Context))
      return libraryCost(*LiveBranch);

  unsigned Cost = 1;
  if (const auto *Call = dyn_cast<CallExpr>(Code); Call && Call->getDirectCallee())
    Cost += libraryCost(*Call->getDirectCallee());
  else if (const auto *Construct = dyn_cast<CXXConstructExpr>(Code))
    Cost += libraryCost(*Construct->getConstructor());
  else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(Code))
    Cost += libraryCost(*Inherited->getConstructor());
  else if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Code))
    Cost += libraryCost(Default->getExpr());
  for (const Stmt *Child : Code->children()) {
    if (Cost > CostLimit)
      break;
    Cost += libraryCost(Child);
  }
  return std::min(Cost, TooCostly);
}

} // namespace cudalint::frontend
