// A strided view, or big-endian bytes, given to code that reads dense native data.
#include "analysis/program/Language.h"
#include "analysis/queries/TensorUses.h"
#include "checks/Check.h"
#include "lint/BindingRules.h"
#include "lint/Wording.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

void checkTensors(const Operation &Call, Reporter &Report) {
  for (const Use &Operand : Call.Uses)
    if (const Tensor *View = findStridedView(Call, Operand))
      Report
          .warning(Operand, "{0} is {1}, but {2} is given only its memory, and not its strides",
                   nameOf(*View),
                   View->Layout == Tensor::Transposed ? "a transposed view" : "a view with gaps",
                   Report.callee())
          .earlier(View->Origin, "the view is taken here; add '.contiguous()'")
          .causedBy(View->Origin)
          .unobservable("the probe does not see a tensor's strides");
  if (std::optional<UntestedTensor> Untested = findUntestedTensor(Call))
    Report
        .warning(*Untested->Operand,
                 "the kernel reads {0} as contiguous, but nothing makes sure that it is",
                 nameOf(*Untested->Subject))
        .note({}, "the launch's other tensors are tested with 'is_contiguous', or made contiguous")
        .causedBy(Call.Where)
        .unobservable("the probe does not see a tensor's strides");
}

struct ArrayLayout : Check {
  void onOperation(const Operation &Call, Reporter &Report) const override {
    checkTensors(Call, Report);
    if (languageOf(Report.function()) != Language::Java)
      return reportBindingRule(Call, "cuda-array-layout", Report);
    if (!isBindingRule(Call) || Call.BrokenRules.empty() || Call.Uses.empty())
      return;
    // The order is chosen where the buffer is made.
    if (const Object *Buffer = Call.Uses.front().Location.Target)
      Report
          .warning(Buffer->Origin, "{0} {1}", nameOf(*Buffer),
                   Call.BrokenRules.front().Rule->Message)
          .oncePerRun(Buffer)
          .note({}, "it is used here; call 'order(ByteOrder.nativeOrder())' on it first")
          .Result.Call.reset();
  }
};

} // namespace

DEFINE_CHECK(ArrayLayout)

} // namespace cudalint::checks
