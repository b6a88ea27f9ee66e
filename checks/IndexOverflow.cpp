// An index in a kernel that does not fit the 32 bits that it is computed in.
#include "analysis/queries/TensorUses.h"
#include "checks/Check.h"
#include "lint/KernelFindings.h"
#include "lint/Wording.h"

namespace cudalint::checks {
namespace {

void report(const KernelFault &Fault, const Operation &Call, Reporter &Report) {
  std::string Type = quoted(Fault.Narrow->Name), Index = toString(Fault.Index);
  Place Where = placeOf(Fault);
  if (Fault.Kind == KernelFault::NarrowedData) {
    inKernel(Report.warning(Where,
                            "the offset is computed in {0} from sizes of type 'size_t', and wraps "
                            "if they are large",
                            Type),
             Fault, Call);
    return;
  }
  Draft &Finding =
      Fault.Kind == KernelFault::Overflow
          ? Report.errorIf(Fault.IsCertain, Where, "the index reaches {0}, which {1} cannot hold",
                           Index, Type)
      : Fault.Kind == KernelFault::Narrowing
          ? Report.warning(Where,
                           "a 64-bit value is narrowed to {0} for an offset that can reach {1}",
                           Type, Index)
          : Report.warning(Where,
                           "the product is computed in {0} and widened only afterwards, but can "
                           "reach {1}",
                           Type, Index);
  inThread(Finding, Fault, Call).note(Where, "convert a factor to 'size_t' before multiplying");
}

struct IndexOverflow : Check {
  KernelScrutiny needs() const override { return KernelScrutiny::Indices; }

  void onOperation(const Operation &Call, Reporter &Report) const override {
    for (const KernelFault *Fault : kernelFaults(Call, &KernelFault::isOfOverflow))
      report(*Fault, Call, Report);
    for (const Mark *Narrowed : findNarrowedExtents(Call))
      Report
          .warning(Narrowed->Where,
                   "a tensor's extent is narrowed to {0}, and wraps for a large tensor",
                   quoted(Narrowed->Ty->Name))
          .note({}, "it is used here as an offset, or in 64 bits; keep it in 'int64_t'")
          .unobservable("the probe does not see the extent before it is narrowed")
          .when(isPositive(Narrowed->Exact - boundsOf(*Narrowed->Ty).High))
          .oncePerRun(Narrowed->Where.Step);
  }
};

} // namespace

DEFINE_CHECK(IndexOverflow)

} // namespace cudalint::checks
