// Arguments that disagree with the kernel's parameters, where no compiler compares them.
#include "analysis/program/Language.h"
#include "checks/Check.h"
#include "lint/BindingRules.h"
#include "lint/Wording.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

Draft &describe(const Disagreement &Found, const ir::Function &Kernel, Place At, Reporter &Report) {
  std::string Parameter = parameterName(Kernel, Found.Parameter);
  switch (Found.Kind) {
  case Disagreement::Count:
    return Report.errorIf(Found.Got < Found.Wanted, At,
                          "{0} has {1} parameters, but is given {2} arguments", quoted(Kernel.Name),
                          toString(Found.Wanted), toString(Found.Got));
  case Disagreement::ValueForAddress:
    return Report
        .error(At,
               "the entry for {0} is the argument's value, but must be the address of a variable "
               "that holds it",
               Parameter)
        .earlier(Found.Placed, "it is set here");
  case Disagreement::BufferSize:
    if (languageOf(Report.function()) == Language::Python)
      return Report.error(At, "the arguments take {0} bytes, but the kernel's parameters take {1}",
                          toString(Found.Got), toString(Found.Wanted));
    return Report.error(
        At, "the argument buffer is said to have {0} bytes, but the kernel's parameters take {1}",
        toString(Found.Got), toString(Found.Wanted));
  case Disagreement::Swapped:
    return Report
        .warning(At,
                 "{0} and {1} seem swapped: the kernel reads a buffer that nothing has written, "
                 "and overwrites the one that was just filled",
                 Parameter, parameterName(Kernel, static_cast<unsigned>(Found.Got)))
        .earlier(Found.Placed, "the data is copied here");
  default:
    // The low bytes of a wider integer are right while its value is small.
    bool IsWiderInteger = Found.Given->Kind == ir::Type::Integer &&
                          Found.Expected->Kind == ir::Type::Integer &&
                          Found.Given->Size > Found.Expected->Size;
    return Report
        .errorIf(!IsWiderInteger, At,
                 "{0} has type {1} ({2} bytes), but its argument has type {3} ({4} bytes)",
                 Parameter, quoted(Found.Expected->Name), Found.Expected->Size,
                 quoted(Found.Given->Name), Found.Given->Size)
        .earlier(Found.IsOwnCall ? Site() : Found.Placed, "it is set here");
  }
}

struct KernelArguments : Check {
  void onOperation(const Operation &Call, Reporter &Report) const override {
    reportBindingRule(Call, "cuda-kernel-arguments", Report);
    if (!Call.Launched || !Call.Launched->Kernel || Call.followsFailure())
      return;
    const ir::Function &Kernel = Call.Launched->Kernel->Code;
    for (const Disagreement &Each : Call.Launched->Disagreements)
      if (Each.Kind != Disagreement::Offset)
        describe(Each, Kernel, Each.IsOwnCall ? Place(Each.Placed) : Place(Call.Launched->List),
                 Report)
            .note(Kernel.Where, "the kernel is {0}", quoted(signatureOf(Kernel)))
            .causedBy(Call.packedAt(Each));

    for (const Use &Bound : Call.Uses)
      if (Bound.Parameter && Bound.Parameter->Ty->IsReference && !Bound.Via &&
          Bound.isOnWrongSide())
        Report
            .error(
                Bound,
                "{0} takes {1} by reference, so on the device it gets the address of a host object",
                quoted(Kernel.Name), nameOf(Bound))
            .about(Bound.At.Target)
            .note(Kernel.Where, "take the parameter by value");
  }
};

} // namespace

DEFINE_CHECK(KernelArguments)

} // namespace cudalint::checks
