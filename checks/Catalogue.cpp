#include "checks/Catalogue.h"

#include "checks/Check.h"

namespace cudalint::checks {

llvm::ArrayRef<CheckInfo> catalogue() {
  static constexpr CheckInfo All[] = {
#define CHECK(Class, Name, IsOn, Summary) {Name, Summary, IsOn, make##Class},
#include "checks/Checks.def"
#undef CHECK
  };
  return All;
}

} // namespace cudalint::checks
