// A thread of a launch reads or writes outside its buffer.
#include "analysis/queries/GuardPlace.h"
#include "checks/Check.h"
#include "lint/KernelFindings.h"
#include "lint/Wording.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

Draft &reportOverrun(const KernelFault &Fault, const std::string &Buffer, bool IsCertain,
                     Reporter &Report) {
  Term Bytes = Fault.Case.pool().constant(Fault.Extent * (Fault.Element ? Fault.Element->Size : 1));
  std::string Held = Report.amount(Bytes, Fault.Element);
  std::string Where = Fault.Index < 0         ? "before the start of " + Buffer
                      : Fault.IsDynamicShared ? "but the launch gives " + Buffer + " " + Held
                                              : "but " + Buffer + " holds " + Held;
  Draft &Finding =
      Report.errorIf(IsCertain, placeOf(Fault), "the kernel {0} at {1} {2}, {3}", accessOf(Fault),
                     Fault.Element ? "element" : "byte", toString(Fault.Index), Where);
  if (Fault.Target)
    Finding.about(Fault.Target).oncePerRun(nullptr);
  else if (!Fault.IsDynamicShared)
    Finding.earlier(Fault.Declared, "{0} is declared here", Buffer);
  return Finding;
}

Draft &reportSlip(const KernelFault &Fault, const Operation &Call, Reporter &Report) {
  if (Fault.Kind == KernelFault::Unguarded)
    return inThread(Report.warning(placeOf(Fault),
                                   "the kernel {0} with no test of its index, but the grid's {1} "
                                   "is rounded up",
                                   accessOf(Fault), "xyz"[Fault.Axis]),
                    Fault, Call);
  return inThread(Report.warning(placeOf(Fault),
                                 "the kernel {0} where the index equals {1}, one past the end if "
                                 "that is a count",
                                 accessOf(Fault), quoted(Fault.Bound)),
                  Fault, Call)
      .note(*Fault.Test, "this test lets that index through");
}

void offerGuard(Draft &Finding, const KernelFault &Fault, const Routine &Kernel) {
  if (Fault.IndexLocal == ir::None)
    return;
  const ir::Local &Index = Kernel.Code.Locals[Fault.IndexLocal];
  Finding.note(Index.Where, "there are more threads than elements, so test '{0} < {1}' first",
               Index.Name, Fault.Bound);
  if (std::optional<GuardPlace> Next = findGuardPlace(Kernel, Fault.IndexLocal))
    Finding.insert(/*IsSafe=*/false, "return in the spare threads", Next->LineStart,
                   formatv("{0}if ({1} >= {2}) return;\n", std::string(Next->Indent, ' '),
                           Index.Name, Fault.Bound));
}

struct KernelBounds : Check {
  KernelScrutiny needs() const override { return KernelScrutiny::Indices; }

  void onOperation(const Operation &Call, Reporter &Report) const override {
    for (const KernelFault *Fault : kernelFaults(Call, &KernelFault::isOfBounds))
      offerGuard(
          Fault->Kind == KernelFault::OutOfBounds
              ? inThread(reportOverrun(*Fault, bufferOf(*Fault, Call), Fault->IsCertain, Report),
                         *Fault, Call)
              : reportSlip(*Fault, Call, Report),
          *Fault, *Call.Launched->Kernel);
  }

  void onKernelFault(const KernelFault &Fault, Reporter &Report) const override {
    if (Fault.isOfBounds())
      reportOverrun(Fault, quoted(Fault.BufferName), /*IsCertain=*/false, Report)
          .note(placeOf(Fault),
                "no launch could be checked, but this happens in the first thread of any");
  }
};

} // namespace

DEFINE_CHECK(KernelBounds)

} // namespace cudalint::checks
