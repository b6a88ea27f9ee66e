// A value that the call refuses or misreads.
#include "checks/Check.h"
#include "lint/BindingRules.h"
#include "lint/Wording.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

struct ArgumentValue : Check {
  void onOperation(const Operation &Call, Reporter &Report) const override {
    if (!Call.Entry || Call.followsFailure() || isBindingRule(Call))
      return;
    for (auto [Rule, By, IsDirection] : Call.BrokenRules)
      if (!IsDirection)
        Report.errorIf(!Rule->IsWarning, By, "{0}, but {1}",
                       By->Given.Number->HasAddress ? quoted(By->Name) + " is " + nameOf(*By)
                                                    : Report.valueOf(*By),
                       Rule->Message);

    for (auto [Param, Given] : zip(Call.Entry->Params, Call.Arguments)) {
      const ir::Type *Written = Given.Written ? Given.Written->Written : nullptr;
      if (!Param.IsFillPattern || !Written || Given.Given.Number.is(0))
        continue;
      if (Written->Kind == ir::Type::Float)
        Report.errorIf(Given.IsLiteral || Given.Given.Number.constant(), Given,
                       "{0} is a {1}, but {2} fills with the bits of an integer, so no element "
                       "gets that value",
                       nameOf(Given), Written->Name, Report.callee());
    }
  }
};

} // namespace

DEFINE_CHECK(ArgumentValue)

} // namespace cudalint::checks
