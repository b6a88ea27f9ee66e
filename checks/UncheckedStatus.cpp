// A status that nothing reads, or a solver's info that is never read back.
#include "analysis/program/Language.h"
#include "checks/Check.h"
#include "lint/Wording.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

/// Every status that the checker is given is lost, so the finding stands in the checker.
void reportChecker(const StatusCall &Status, Reporter &Report) {
  Draft &Finding = Report
                       .warning(*Status.Flows.OverwritingStore,
                                "{0} overwrites the status that it is given before it reads it",
                                quoted(Status.Flows.OverwritingChecker->Code.Name))
                       .note({}, "a failure of {0}, for one, goes unnoticed", Report.callee());
  Finding.Result.Function = Status.Flows.OverwritingChecker->Code.Name;
}

struct UncheckedStatus : Check {
  void onStatus(const StatusCall &Status, Reporter &Report) const override {
    const ir::Function &Function = Report.function().Code;
    if (Status.Flows.IsRead || Status.Call->Site->IsCastToVoid || Status.IsQueriedLater ||
        Status.OverwritingMacro || (Function.HasErrors && Status.Flows.IsStored))
      return;
    if (Status.Flows.OverwritingChecker)
      return reportChecker(Status, Report);
    if (Status.Flows.IdleComparison) {
      Report
          .warning({},
                   "the status of {0} is compared and then dropped, so a failure goes unnoticed",
                   Report.callee())
          .note(*Status.Flows.IdleComparison, "to keep it, write '=' for '=='");
      return;
    }
    // Asking for the last error and dropping it is how it is cleared.
    if ((Status.MayIgnoreStatus && !Report.options().AllStatuses) ||
        Status.Callee->action(api::Verb::LastError))
      return;
    StringRef Loss = !Status.Flows.IsStored          ? "dropped"
                     : Status.Flows.OverwritingStore ? "overwritten before it is read"
                                                     : "stored but never read";
    Draft &Finding = Report
                         .warning({}, "the status of {0} is {1}, so a failure goes unnoticed",
                                  Report.callee(), Loss)
                         .groupBy(formatv("{0}:{1}", Function.Name, Function.Where.Line),
                                  formatv("the status of {0} is also {1}", Report.callee(), Loss),
                                  Report.callee());
    if (Status.Flows.OverwritingStore)
      Finding.note(*Status.Flows.OverwritingStore, "it is overwritten here");
    if (languageOf(Report.function()) == Language::Java && Status.Callee->Library)
      Finding.note({}, "it throws only after 'setExceptionsEnabled(true)' on its own JCuda class");
    else if (!Status.Wrapper.empty())
      Finding.wrap(Status.IsWrapperSafe, *Status.Call, Status.Wrapper);
    for (const ir::Range &Code : Status.WrapperEvidence)
      Finding.assuming(Code);
  }

  void onOperation(const Operation &Call, Reporter &Report) const override {
    for (const Use &Released : Call.Uses)
      if (Released.UnreadInfo && Call.IsExactState)
        Report
            .warning(Released.UnreadInfo,
                     "{0} reports a failed factorisation in {1}, which is never read",
                     calleeAt(Released.UnreadInfo), nameOf(*Released.Location.Target))
            .note(Call.Where, "it is released here; copy it to the host and test it for 0 first")
            .showsAt(Released.UnreadInfo);
  }
};

} // namespace

DEFINE_CHECK(UncheckedStatus)

} // namespace cudalint::checks
