// An argument packed where the kernel does not read it, or a pointer misaligned for its type.
#include "analysis/queries/Extents.h"
#include "checks/Check.h"
#include "lint/BindingRules.h"
#include "lint/KernelFindings.h"
#include "lint/Wording.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

struct ParamAlignment : Check {
  KernelScrutiny needs() const override { return KernelScrutiny::Indices; }

  void onOperation(const Operation &Call, Reporter &Report) const override {
    reportBindingRule(Call, "cuda-param-alignment", Report);
    for (const Use &Operand : Call.Uses)
      if (std::optional<Int> Remainder = findMisalignment(Operand))
        Report
            .error(Operand,
                   "{0} must be aligned to {1} bytes, but is {2} bytes past such a boundary",
                   nameOf(Operand), Report.text(Operand.Alignment), toString(*Remainder))
            .about(Operand.Location.Target,
                   ", " + Report.amount(Operand.Location.Offset, nullptr) + " before the pointer");
    if (!Call.Launched)
      return;

    for (const KernelFault *Fault : kernelFaults(Call, &KernelFault::isOfAlignment))
      inThread(Report.errorIf(Fault->IsCertain, placeOf(*Fault),
                              "the kernel {0} at byte {1} of {2}, but its type must be aligned to "
                              "{3} bytes",
                              accessOf(*Fault), toString(Fault->Index), bufferOf(*Fault, Call),
                              toString(Fault->Extent)),
               *Fault, Call);
    for (const Disagreement &Mismatch : Call.Launched->Disagreements) {
      if (Mismatch.Kind != Disagreement::Offset)
        continue;
      const ir::Function &Kernel = Call.Launched->Kernel->Code;
      Draft &Finding =
          Report.error(Mismatch.IsOwnCall ? Place(Mismatch.Placed) : Place(Call.Launched->List),
                       "the argument for {0} is at offset {1}, but {2} reads it at offset {3}",
                       parameterName(Kernel, Mismatch.Parameter), toString(Mismatch.Actual),
                       quoted(Kernel.Name), toString(Mismatch.Expected));
      Finding.causedBy(Call.packedAt(Mismatch));
      if (Mismatch.IsOwnCall)
        Finding.note(Call.Where, "the kernel is launched here");
      else
        Finding.earlier(Mismatch.Placed, "it is packed here");
      Finding.note(Kernel.Where,
                   "each parameter lies at the next multiple of its alignment: {0} for {1}",
                   Mismatch.ExpectedType->Align, quoted(Mismatch.ExpectedType->Name));
    }
  }
};

} // namespace

DEFINE_CHECK(ParamAlignment)

} // namespace cudalint::checks
