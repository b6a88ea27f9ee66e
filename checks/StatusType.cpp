// The libraries number their statuses differently, so one must not be read as another.
#include "checks/Check.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

struct StatusType : Check {
  void onStatus(const StatusCall &Status, Reporter &Report) const override {
    const std::optional<StatusFlow::Misreading> &Wrong = Status.Flows.Misread;
    if (!Wrong || !Status.Callee->Library)
      return;
    static constexpr StringLiteral Ways[] = {"stored", "returned", "compared", "decoded"};
    Report
        .warning({}, "{0} returns a {1}, but it is {2} as a {3}, whose codes mean other things",
                 Report.callee(), Status.Library->StatusTypes.back(), Ways[Wrong->Way],
                 Wrong->As->StatusTypes.back())
        .note(*Wrong->At, "it is {0} here", Ways[Wrong->Way]);
  }
};

} // namespace

DEFINE_CHECK(StatusType)

} // namespace cudalint::checks
