#include "lint/BindingRules.h"

#include "lint/Wording.h"

using namespace llvm;

namespace cudalint::lint {

bool isBindingRule(const Operation &Call) {
  return Call.Library && StringRef(Call.Library->Title).starts_with("cuda-");
}

void reportBindingRule(const Operation &Call, StringRef Check, Reporter &Report) {
  if (!Call.Library || Call.Library->Title != Check)
    return;
  for (const BrokenRule &Each : Call.BrokenRules) {
    Draft &Made = Report.errorIf(!Each.Rule->IsWarning, Each.By, "{0} {1}", nameOf(*Each.By),
                                 Each.Rule->Message);
    if (!Call.Uses.empty())
      Made.about(Call.Uses.front().At.Target);
    else
      Made.causedBy(Call.At);
    // The binding refuses the call, or makes it wrongly, where this launch is written.
    Made.showsAt(*Call.At.At, "cuLaunchKernel");
  }
}

} // namespace cudalint::lint
