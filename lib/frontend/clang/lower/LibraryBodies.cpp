// Decides which functions get a body, and from where.
#include "api/Table.h"
#include "frontend/clang/lower/BodyLowering.h"
#include "frontend/clang/models/Models.h"
#include "frontend/clang/parse/LibraryInstances.h"

using namespace clang;

namespace cudalint::frontend {
namespace {

/// The nodes of syntax that a library function may have, with all that it calls.
constexpr unsigned CostLimit = 600;
constexpr unsigned TooCostly = CostLimit + 1;

/// Whether every instance would be too costly, which saves making one to find out.
bool loopsInEveryInstance(const FunctionDecl &Declared) {
  const FunctionDecl *Pattern = Declared.getTemplateInstantiationPattern();
  const auto *Body = dyn_cast_or_null<CompoundStmt>(Pattern ? Pattern->getBody() : nullptr);
  return Body && llvm::any_of(Body->body(), llvm::IsaPred<ForStmt, WhileStmt, CXXForRangeStmt>);
}

} // namespace

bool ModuleLowering::isUsers(const FunctionDecl &Declared) {
  if (const FunctionDecl *Definition = Declared.getDefinition())
    return Sources.isUsers(Definition->getLocation());
  return !Declared.getBuiltinID() && Sources.isUsers(Declared.getFirstDecl()->getLocation()) &&
         !isDescribed(Declared);
}

bool ModuleLowering::isDescribed(const FunctionDecl &Declared) const {
  std::string Name = qualifiedName(Declared);
  if (Table.find(Name, Declared.getNumParams()))
    return true;
  // A project's own `cudaCheck` is not the library's.
  return !Sources.isUsers(Declared.getLocation()) &&
         Declared.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         Table.libraryOfName(Name);
}

BodyEmitter ModuleLowering::chooseBody(const FunctionDecl &Declared, bool IsForBase) {
  bool IsUsers = isUsers(Declared);
  if (!IsUsers) {
    if (isDescribed(Declared))
      return nullptr;
    if (std::optional<BodyEmitter> Model = findModel(Declared, *this))
      return std::move(*Model);
    if (loopsInEveryInstance(Declared))
      return nullptr;
    makePostponedInstance(Sema, Declared);
  }
  if (!Declared.hasBody() || !Declared.getBody() || Declared.isTemplated() ||
      (!IsUsers && libraryCost(Declared) > CostLimit))
    return nullptr;
  return [IsForBase](FunctionLowering &Function) { Function.body().lowerDefinition(IsForBase); };
}

unsigned ModuleLowering::libraryCost(const FunctionDecl &Declared) {
  if (Declared.isTrivial() || Declared.getBuiltinID() || Declared.isNoReturn() ||
      Declared.isReservedGlobalPlacementOperator())
    return 1;
  // Recursion meets this first answer.
  auto [Known, IsNew] = LibraryCosts.try_emplace(Declared.getCanonicalDecl(), TooCostly);
  if (!IsNew)
    return Known->second;
  auto Remember = [&](unsigned Cost) {
    return LibraryCosts[Declared.getCanonicalDecl()] = std::min(Cost, TooCostly);
  };
  if (isUsers(Declared) || isDescribed(Declared))
    return Remember(1);
  if (std::optional<BodyEmitter> Model = findModel(Declared, *this))
    return Remember(*Model ? 1 : TooCostly);
  if (loopsInEveryInstance(Declared))
    return TooCostly;

  makePostponedInstance(Sema, Declared);
  const FunctionDecl *Definition = nullptr;
  const Stmt *Body = Declared.getBody(Definition);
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
  return Remember(Cost);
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
    if (std::optional<const Stmt *> Taken = If->getNondiscardedCase(Context))
      return libraryCost(*Taken);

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
