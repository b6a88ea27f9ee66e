// An argument packed where the kernel does not read it, or a pointer misaligned for its type.
#include "analysis/queries/Extents.h"
#include "checks/Check.h"
#include "lint/BindingRules.h"
#include "lint/Wording.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

struct ParamAlignment : Check {
  void onOperation(const Operation &Call, Reporter &Report) const override {
    reportBindingRule(Call, "cuda-param-alignment", Report);
    for (const Use &Operand : Call.Uses)
      if (std::optional<Int> Past = findMisalignment(Operand))
        Report
            .error(Operand,
                   "{0} must be aligned to {1} bytes, but is {2} bytes past such a boundary",
                   nameOf(Operand), Report.text(Operand.Alignment), toString(*Past))
            .about(Operand.At.Target,
                   ", " + Report.amount(Operand.At.Offset, nullptr) + " before the pointer");
    if (!Call.Launched)
      return;

    for (const Disagreement &Packed : Call.Launched->Disagreements) {
      if (Packed.Kind != Disagreement::Offset)
        continue;
      const ir::Function &Kernel = Call.Launched->Kernel->Code;
      Draft &Made =
          Report.error(Packed.IsOwnCall ? Place(Packed.Placed) : Place(Call.Launched->List),
                       "the argument for {0} is at offset {1}, but {2} reads it at offset {3}",
                       parameterName(Kernel, Packed.Parameter), toString(Packed.Got),
                       quoted(Kernel.Name), toString(Packed.Wanted));
      Made.causedBy(Call.packedAt(Packed));
      if (Packed.IsOwnCall)
        Made.note(Call.At, "the kernel is launched here");
      else
        Made.earlier(Packed.Placed, "it is packed here");
      Made.note(Kernel.Where,
                "each parameter lies at the next multiple of its alignment: {0} for {1}",
                Packed.Expected->Align, quoted(Packed.Expected->Name));
    }
  }
};

} // namespace

DEFINE_CHECK(ParamAlignment)

} // namespace cudalint::checks
