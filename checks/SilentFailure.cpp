// A status is tested, and a failure then goes on as if nothing had happened.
#include "checks/Check.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

struct SilentFailure : Check {
  void onStatus(const StatusCall &Status, Reporter &Report) const override {
    if (Status.IgnoringTest && !Status.MayIgnoreStatus && !Status.IsQueriedLater &&
        !Report.function().Code.HasErrors)
      Report
          .warning(*Status.IgnoringTest,
                   "if {0} fails, the code goes on without reporting or recording it",
                   Report.callee())
          .earlier(*Status.Call, "the status comes from here");
  }
};

} // namespace

DEFINE_CHECK(SilentFailure)

} // namespace cudalint::checks
