// A refused launch is reported only by the last error.
#include "checks/Check.h"
#include "lint/Wording.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

struct UncheckedLaunch : Check {
  void onUnqueriedLaunch(const ir::Instruction &Launch, Reporter &Report) const override {
    Report
        .warning({},
                 "no 'cudaGetLastError' follows the launch of {0}, so it goes unnoticed if it is "
                 "refused",
                 quoted(Launch.Site->Callee))
        .note({}, "a synchronisation reports a kernel that failed, but not one that never started");
  }
};

} // namespace

DEFINE_CHECK(UncheckedLaunch)

} // namespace cudalint::checks
