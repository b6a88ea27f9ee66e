// Work that a kernel's own guard or loop admits, and that no thread does or several do.
#include "analysis/queries/SplitWork.h"
#include "checks/Check.h"
#include "lint/KernelFindings.h"
#include "lint/Wording.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

std::string boundOf(const KernelFault &Fault) {
  std::string Number = toString(Fault.Extent);
  if (is_contained(make_first_range(Fault.Arguments), Fault.Bound))
    return quoted(Fault.Bound);
  return Fault.Bound.empty() ? Number : formatv("{0} ({1})", quoted(Fault.Bound), Number).str();
}

void offerGrid(Draft &Finding, const KernelFault &Fault, const Operation &Call) {
  const Launch &Config = *Call.Launched;
  auto IsFlat = [](const Triple &Shape) { return Shape[1] == 1 && Shape[2] == 1; };
  if (!Fault.NeedsRoundedGrid || Config.List || !IsFlat(Fault.GridShape) ||
      !IsFlat(Fault.BlockShape))
    return;
  const ir::Argument *Count = Call.Arguments[Fault.BoundParameter].Syntax;
  const ir::Argument *Block = Config.Block[0].Syntax;
  if (!Count || !Block || !Block->WrittenType)
    return;
  auto Operand = [](StringRef Text) {
    return Text.find_first_of(" +-*/?<") == StringRef::npos ? Text.str() : "(" + Text.str() + ")";
  };
  std::string Threads = Operand(Block->Text) + (Block->WrittenType->isScalar() ? "" : ".x");
  Finding.fix(/*IsSafe=*/false, "round the grid up", Config.Grid[0],
              formatv("({0} + {1} - 1) / {1}", Operand(Count->Text), Threads));
}

/// These are mended at the launch.
void reportLaunch(const KernelFault &Fault, const Operation &Call, Reporter &Report) {
  const Launch &Config = *Call.Launched;
  std::string Kernel = quoted(Config.Kernel->Code.Name);
  bool IsOfBlock = Fault.Kind == KernelFault::NarrowBlock;
  Place Where = (IsOfBlock ? Config.Block : Config.Grid)[Fault.Axis];
  if (Fault.Kind == KernelFault::RepeatedBlocks) {
    Report
        .warning(Where, "{0} never reads 'blockIdx', so with {1} each block repeats its work{2}",
                 Kernel, shapeOf(Fault), sizesOf(Fault, Call))
        .causedBy(Call.Where)
        .note(placeOf(Fault), "it {0} in place", accessOf(Fault));
    return;
  }
  if (mayLaunchTheRest(Call))
    return;
  Draft &Finding = Report.warning(
      Where, "the {0}'s {1} is too small: no thread of {2} has the index {3}",
      IsOfBlock ? "block" : "grid", "xyz"[Fault.Axis], Kernel, toString(Fault.Index));
  Finding.causedBy(Call.Where)
      .when(Fault.Case.is(1) ? Term() : Fault.Case)
      .note({}, "the launch has {0}{1}", shapeOf(Fault), sizesOf(Fault, Call))
      .note(*Fault.Test, "the kernel expects indices up to {0}", boundOf(Fault));
  offerGrid(Finding, Fault, Call);
}

/// These are mended in the kernel.
Draft &reportKernel(const KernelFault &Fault, const Operation &Call, Reporter &Report) {
  std::string Index = toString(Fault.Index), Extent = toString(Fault.Extent);
  std::string Sizes = sizesOf(Fault, Call), Thread = threadOf(Fault, Fault.Witness);
  Place Where = Fault.Test ? Place(*Fault.Test) : placeOf(Fault);
  switch (Fault.Kind) {
  case KernelFault::WideStride:
    return Report.warning(
        Where, "the loop's start and step give no thread the index {0}, which is below {1}{2}",
        Index, boundOf(Fault), Sizes);
  case KernelFault::DroppedTail:
    return Report.warning(Where,
                          "the test turns away the thread whose share is not full, so nothing "
                          "does the elements from {0} up to {1}{2}",
                          Index, boundOf(Fault), Sizes);
  case KernelFault::RepeatedIndex:
    return Report.warning(Where,
                          "the loop's start and step give the index {0} to both {1} and {2}{3}",
                          Index, Thread, threadOf(Fault, Fault.OtherWitness), Sizes);
  case KernelFault::EarlyReturn:
    return Report
        .warning(Where,
                 "this 'return' also skips the thread's later elements, such as {0} in {1}{2}",
                 Index, Thread, Sizes)
        .note(Where, "'continue' skips only this one");
  case KernelFault::OddHalving:
    return Report
        .warning(Where, "the loop halves {0} partial results, and so leaves out '{1}[{2}]'", Extent,
                 Fault.BufferName, Index)
        .note(Where, "it needs a block whose size is a power of two");
  default:
    return Report
        .warning(Where, "'& (blockDim - 1)' is no remainder for a block of {0} threads", Extent)
        .note(Where, "use '%', or a block whose size is a power of two");
  }
}

struct GridCoverage : Check {
  KernelScrutiny needs() const override { return KernelScrutiny::Indices; }

  void onOperation(const Operation &Call, Reporter &Report) const override {
    for (const KernelFault *Fault : kernelFaults(Call, &KernelFault::isOfCoverage)) {
      if (Fault->Kind == KernelFault::ShortGrid && !Fault->Arguments.empty() &&
          mayCallersTestDivisibility(Call))
        continue;
      if (is_contained(
              {KernelFault::ShortGrid, KernelFault::NarrowBlock, KernelFault::RepeatedBlocks},
              Fault->Kind))
        reportLaunch(*Fault, Call, Report);
      else if (Fault->Kind != KernelFault::WideStride || !mayLaunchTheRest(Call))
        inKernel(reportKernel(*Fault, Call, Report), *Fault, Call);
    }
  }
};

} // namespace

DEFINE_CHECK(GridCoverage)

} // namespace cudalint::checks
