// The libraries number their statuses differently, so one must not be read as another.
#include "checks/Check.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

struct StatusType : Check {
  void onStatus(const StatusCall &Status, Reporter &Report) const override {
    const std::optional<StatusFlow::Misuse> &Misuse = Status.Flows.Misused;
    if (!Misuse || !Status.Callee->Library)
      return;
    static constexpr StringLiteral Verbs[] = {"stored", "returned", "compared", "decoded"};
    Report
        .warning({}, "{0} returns a {1}, but it is {2} as a {3}, whose codes mean other things",
                 Report.callee(), Status.Library->StatusTypes.back(), Verbs[Misuse->Kind],
                 Misuse->TreatedAs->StatusTypes.back())
        .note(*Misuse->Inst, "it is {0} here", Verbs[Misuse->Kind]);
  }
};

} // namespace

DEFINE_CHECK(StatusType)

} // namespace cudalint::checks
