// A handle or a pointer that nothing has made.
#include "analysis/queries/Extents.h"
#include "checks/Check.h"
#include "lint/Wording.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

void reportNull(const Use &Used, Reporter &Report) {
  if (Used.Role == Use::Destination) {
    Report.error(Used, "{0} is null, but {1} needs the address of a variable to put its result in",
                 nameOf(Used), Report.callee());
    return;
  }
  // A null that is written in the call is meant, and the library's to judge.
  if (!Used.From || !Used.From->Written || !Used.From->IsLiteral)
    Report.error(Used, "{0} is still null here: nothing has {1} it", nameOf(Used),
                 Used.Role == Use::Handle ? "created" : "allocated");
}

struct UninitializedHandle : Check {
  void onOperation(const Operation &Call, Reporter &Report) const override {
    if (!Call.Library || !Call.IsExactState)
      return;
    for (const Use &Used : Call.Uses) {
      // A missing path or name is no matter of the device's.
      if (Used.Role == Use::Operand && Used.Wanted == Side::Host && !Used.Writes)
        continue;
      bool IsNeeded =
          Used.Role == Use::KernelArgument ? !Used.MayBeNull : isTouched(Used, Call.path());
      if (Used.isUninitialized() && (IsNeeded || Used.Role == Use::Release))
        Report.error(Used, "{0} is used, but nothing has set it", nameOf(Used))
            .unobservable("a variable that nothing has set may hold a valid value by chance")
            .about(static_cast<const Object *>(Used.Address.Number.atom()->Subject));
      else if (Used.isNull() && !Used.MayBeNull && IsNeeded)
        reportNull(Used, Report);
    }
  }
};

} // namespace

DEFINE_CHECK(UninitializedHandle)

} // namespace cudalint::checks
