// A call that the installed toolkit no longer declares.
#include "checks/Check.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

struct RemovedApi : Check {
  void onCall(const ir::Instruction &, const Routine &Callee, Reporter &Report) const override {
    if (!Callee.Code.IsRemoved)
      return;
    std::string Advice = Callee.Entry && !Callee.Entry->Replacement.empty()
                             ? "; use " + Callee.Entry->Replacement
                             : "";
    Report.warning({}, "the installed toolkit no longer has {0}{1}", Report.callee(), Advice)
        .groupBy("file", formatv("nor {0}{1}", Report.callee(), Advice));
  }
};

} // namespace

DEFINE_CHECK(RemovedApi)

} // namespace cudalint::checks
