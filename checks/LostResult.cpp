// An upload is overwritten before anything reads it, or a result is never fetched.
#include "checks/Check.h"
#include "lint/DataFindings.h"
#include "lint/Wording.h"

namespace cudalint::checks {
namespace {

struct LostResult : Check {
  void onOperation(const Operation &Call, Reporter &Report) const override {
    for (const DataFault &Fault : Call.DataFaults) {
      if (Fault.Kind != DataFault::LostUpload || Call.FollowsErrors)
        continue;
      Draft &Finding = Report
                           .warning(Fault.Source,
                                    "{0} overwrites {1} before anything has read what was uploaded",
                                    actorOf(Call, Report), bufferOf(Fault))
                           .about(Fault.Buffer)
                           .earlier(Fault.Earlier, "the data is uploaded here")
                           .ifUsed(Fault.Awaits, "what replaced it is used here");
      if (Fault.Access)
        Finding.note(*Fault.Access, "it is overwritten here");
      if (Fault.BlankInput)
        Finding.note({}, "{0} is read, but was only filled; are the two swapped?",
                     nameOf(*Fault.BlankInput));
    }
  }

  void onUnfetchedResult(const DeviceResult &Result, Reporter &Report) const override {
    // A batched call writes through a table of pointers, and not to it.
    if (Result.Buffer->Ty && Result.Buffer->Ty->pointee())
      return;
    bool IsLaunch = Result.Computed.Step->Code == ir::Opcode::Launch;
    Report
        .warning({}, "what {0} leaves in {1} is never fetched, but the host goes on to read {2}",
                 IsLaunch ? "the kernel" : Report.callee(), nameOf(*Result.Buffer),
                 nameOf(*Result.Stale))
        .about(Result.Buffer)
        .note(Result.StaleRead, "{0}; copy the result to it first",
              Result.IsStaleCopy ? "this reads the host's old copy"
                                 : "this reads memory of the same size, which has no result");
  }
};

} // namespace

DEFINE_CHECK(LostResult)

} // namespace cudalint::checks
