// Device memory is read before anything has written it.
#include "analysis/dataflow/LoneSetters.h"
#include "analysis/queries/SkippedCreation.h"
#include "checks/Check.h"
#include "lint/DataFindings.h"
#include "lint/KernelFindings.h"
#include "lint/Wording.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

/// Completes "the kernel reads 'x', but ...".
std::string whatIsMissing(const DataFault &Fault, const Reporter &Report) {
  if (Fault.Kind == DataFault::Destroyed)
    return formatv("an earlier {0} may have destroyed its data", calleeAt(Fault.Earlier));
  if (Fault.Kind == DataFault::Unwritten)
    return Fault.When ? "on some paths nothing has written it" : "nothing has written it";
  if (!Fault.WrittenBegin.is(0))
    return formatv("nothing has written it before byte {0} or from byte {1} on",
                   Report.text(Fault.WrittenBegin), Report.text(Fault.WrittenEnd));
  return formatv("only its first {0} have been written", Report.amount(Fault.WrittenEnd, nullptr));
}

struct UninitializedMemory : ReplayCheck {
  bool concerns(const KernelFault &Fault) const override { return Fault.isOfUnsetMemory(); }

  Draft &report(const KernelFault &Fault, Reporter &Report) const override {
    return Report
        .errorIf(Fault.IsCertain, placeOf(Fault),
                 "{0} reads {1}, which no thread of its block has written",
                 threadOf(Fault, Fault.Witness), elementOf(Fault))
        .earlier(Fault.Declared, "shared memory starts with whatever an earlier block left");
  }

  void onOperation(const Operation &Call, Reporter &Report) const override {
    ReplayCheck::onOperation(Call, Report);
    for (const DataFault &Fault : Call.DataFaults) {
      if (Fault.Kind == DataFault::LostUpload ||
          (Fault.Kind == DataFault::Unwritten && isMadeOnDemand(Call, *Fault.Buffer)))
        continue;
      StringRef Verb = Fault.IsCopy ? "copies" : Fault.Accumulates ? "updates" : "reads";
      Draft &Finding =
          Report
              .errorIf(Fault.IsCertain, Fault.Source, "{0} {1} {2}, but {3}", actorOf(Call, Report),
                       Verb, bufferOf(Fault), whatIsMissing(Fault, Report))
              .about(Fault.Buffer)
              .when(Fault.When)
              .ifUsed(Fault.Awaits, Fault.Awaits && Fault.Awaits->Buffer
                                        ? "its graph is launched here"
                                        : "what comes of it is used here");
      if (Fault.Kind == DataFault::Destroyed)
        Finding.earlier(Fault.Earlier, "this call works in its input; give it a copy");
      else if (Fault.Kind == DataFault::PartlyWritten)
        Finding.earlier(Fault.Earlier, "part of it is written here");
      if (Fault.Access)
        Finding.note(*Fault.Access, "it is read here");
      if (Fault.Factor)
        Finding.note(Fault.Factor, "{0} is not 0, so the old contents go into the result",
                     quoted(Fault.Factor->Name));
    }
  }

  void onLoneSetter(const LoneSetter &Setter, Reporter &Report) const override {
    Report
        .warning({}, "every thread reads its own {0}, but only one thread has set it",
                 quoted(Setter.Variable->Name))
        .earlier(Setter.Variable->Where, "it is not '__shared__', and has no first value")
        .earlier(*Setter.Store, "one thread sets it here");
  }
};

} // namespace

DEFINE_CHECK(UninitializedMemory)

} // namespace cudalint::checks
