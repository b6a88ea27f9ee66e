// The tables are private, so this file alone is compiled without access control.
#include "frontend/clang/parse/TypeTables.h"

#include "clang/AST/ASTContext.h"

namespace cudalint::frontend {

void reserveTypeTables(clang::ASTContext &Context) {
  constexpr unsigned Many = 1 << 15;
  constexpr unsigned Some = 1 << 13;
  Context.FunctionProtoTypes.reserve(Many);
  Context.PointerTypes.reserve(Some);
  Context.LValueReferenceTypes.reserve(Some);
  Context.SubstTemplateTypeParmTypes.reserve(Some);
  Context.TemplateTypeParmTypes.reserve(Some);
}

} // namespace cudalint::frontend
