#include "frontend/clang/parse/SystemBodies.h"

#include "frontend/clang/recovery/Frameworks.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudalint::frontend {
namespace {

/// Empty at file scope.
StringRef outermostNamespace(const Decl &D) {
  StringRef Name;
  for (const DeclContext *Scope = D.getDeclContext(); Scope; Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      Name = Namespace->getName();
  return Name;
}

/// Whether it belongs to a standard class that is modelled, or is too large to be followed.
bool isInOpaqueClass(const FunctionDecl &Function) {
  static constexpr StringRef Classes[] = {
      "basic_string",    "basic_ios",          "basic_istream",       "basic_ostream",
      "basic_filebuf",   "basic_fstream",      "basic_ifstream",      "basic_ofstream",
      "basic_stringbuf", "basic_stringstream", "basic_istringstream", "basic_ostringstream",
      "vector"};
  const auto *Class = dyn_cast<CXXRecordDecl>(Function.getDeclContext());
  return Class && Class->getIdentifier() && llvm::is_contained(Classes, Class->getName());
}

} // namespace

bool canSkipBody(const Decl &D) {
  const FunctionDecl *Function = D.getAsFunction();
  if (!Function || !D.getASTContext().getSourceManager().isInSystemHeader(D.getLocation()))
    return false;
  if (isInFrameworkHeader(*Function))
    return false;
  // A library's device code is opaque to the analysis.
  if (Function->hasAttr<CUDAGlobalAttr>() ||
      (Function->hasAttr<CUDADeviceAttr>() && !Function->hasAttr<CUDAHostAttr>()))
    return true;
  StringRef Namespace = outermostNamespace(*Function);
  // CUB's DoubleBuffer only holds two of the program's pointers.
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Function->getDeclContext());
      Namespace == "cub" && Class && Class->getIdentifier() && Class->getName() == "DoubleBuffer")
    return false;
  // These are described by the API table or modelled, and instantiating them takes seconds.
  if (Namespace == "thrust" || Namespace == "cub" || Namespace == "cooperative_groups")
    return true;
  if (Namespace == "std" && isInOpaqueClass(*Function))
    return true;
  // A template may call the user's code, and the toolkit's small helpers are at file scope.
  return !Function->isTemplated() && !Namespace.empty();
}

} // namespace cudalint::frontend
