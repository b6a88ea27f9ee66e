#include "frontend/python/Python.h"

#include "frontend/python/Interpreter.h"

extern "C" const TSLanguage *tree_sitter_python(); // NOLINT(readability-identifier-naming)

namespace cudalint::frontend {

std::unique_ptr<ir::Module> lowerPython(const HostRequest &Request) {
  auto Module = std::make_unique<ir::Module>();
  ModuleWriter Out(*Module, Request, tree_sitter_python());
  const SyntaxTree *Main = Out.parse(Request.Path);
  if (!Main)
    return nullptr;
  python::Interpreter(Out).lower(*Main);
  return Module;
}

} // namespace cudalint::frontend
