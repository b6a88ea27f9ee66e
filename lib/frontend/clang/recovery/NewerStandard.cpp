#include "frontend/clang/recovery/NewerStandard.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::frontend {

bool suggestCxx20(ArrayRef<CompilerError> Errors) {
  // What the standard library or one of its classes lacks, and the new keywords and syntax.
  static constexpr StringRef Signs[] = {
      "in namespace 'std'", "' in 'std::", "'concept'", "'requires'",
      "'consteval'",        "'constinit'", "'char8_t'", "'auto' not allowed in function prototype"};
  return any_of(Errors, [](const CompilerError &Error) {
    return any_of(Signs, [&](StringRef Sign) { return StringRef(Error.Message).contains(Sign); });
  });
}

} // namespace cudalint::frontend
