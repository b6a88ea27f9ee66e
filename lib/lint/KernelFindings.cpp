#include "lint/KernelFindings.h"

#include "lint/Witnessing.h"
#include "lint/Wording.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint::lint {

SmallVector<const KernelFault *> kernelFaults(const Operation &Call,
                                              bool (KernelFault::*IsWanted)() const) {
  if (!Call.Launched)
    return {};
  return filter_to_vector(Call.Launched->Faults,
                          [&](const KernelFault *Fault) { return (Fault->*IsWanted)(); });
}

Place placeOf(const KernelFault &Fault) {
  Place Where = *Fault.Where.front().Step;
  // A line of a string that the program has put together is in no file, so the launch stands for
  // it.
  return Where.Where && Where.Where.Begin.File->Path.empty() ? Place() : Where;
}

std::string accessOf(const KernelFault &Fault) {
  return accessOf(*Fault.Where.front().Step, Fault.Writes);
}

std::string accessOf(const ir::Instruction &Step, bool Writes) {
  StringRef Text = Step.Code == ir::Opcode::Call ? "" : *Step.Text;
  // A copy has the text of what it writes.
  if (Step.Code == ir::Opcode::Copy && !Writes)
    Text = "";
  return (Writes ? "writes" : "reads") + (Text.empty() ? "" : " " + quoted(Text));
}

std::string bufferOf(const KernelFault &Fault, const Operation &Call) {
  // A name from further off is that of a wrapper's member or parameter, and says little here.
  if (Fault.Target && !Fault.Target->Name.empty() &&
      Fault.Target->Origin.inUserCode().Frame == Call.Where.inUserCode().Frame)
    return nameOf(*Fault.Target);
  return Fault.BufferName.empty() ? "its buffer" : quoted(Fault.BufferName);
}

std::string elementOf(const KernelFault &Fault) {
  if (Fault.IsScalar)
    return quoted(Fault.BufferName);
  return formatv("{0} {1} of {2}", Fault.Element && Fault.Element->Size ? "element" : "byte",
                 analysis::toString(Fault.Index), quoted(Fault.BufferName));
}

/// The numbers on the axes that the shape has.
static SmallVector<std::string, 3> axesOf(const Triple &Numbers, const Triple &Shape) {
  size_t Rank = Shape[2] > 1 ? 3 : Shape[1] > 1 ? 2 : 1;
  return map_to_vector<3>(ArrayRef(Numbers).take_front(Rank),
                          [](Int Number) { return analysis::toString(Number); });
}

std::string threadOf(const KernelFault &Fault, const KernelFault::Position &Where) {
  auto Index = [](const Triple &Numbers, const Triple &Shape) {
    SmallVector<std::string, 3> Axes = axesOf(Numbers, Shape);
    return Axes.size() == 1 ? Axes.front() : "(" + join(Axes, ", ") + ")";
  };
  return formatv("thread {0} of block {1}", Index(Where.Thread, Fault.BlockShape),
                 Index(Where.Block, Fault.GridShape));
}

std::string shapeOf(const KernelFault &Fault) {
  auto Count = [](const Triple &Shape, StringRef Noun) {
    std::string Sizes = join(axesOf(Shape, Shape), "x");
    return formatv("{0} {1}{2}", Sizes, Noun, Sizes == "1" ? "" : "s").str();
  };
  if (is_contained(Fault.BlockShape, 0))
    return "";
  return (is_contained(Fault.GridShape, 0) ? "blocks" : Count(Fault.GridShape, "block")) + " of " +
         Count(Fault.BlockShape, "thread");
}

std::string sizesOf(const KernelFault &Fault, const Operation &Call) {
  NamedSizes Sizes = Fault.Arguments;
  append_range(Sizes, nameSizes(Call, Fault.Sizes, Fault.Values));
  return Sizes.empty() ? "" : ", when " + describeSizes(Sizes);
}

static void noteDeviceCalls(Draft &Finding, const KernelFault &Fault) {
  Finding.Result.Function = Fault.Where.front().In->Code.Name;
  for (size_t Level = Fault.Where.size() - 1; Level > 0; --Level)
    Finding.note(*Fault.Where[Level].Step, "{0} is called here",
                 quoted(Fault.Where[Level - 1].In->Code.Name));
}

Draft &inKernel(Draft &Finding, const KernelFault &Fault, const Operation &Call) {
  Finding.causedBy(Call.Where).when(Fault.Case.is(1) ? Term() : Fault.Case);
  std::string Shape = shapeOf(Fault);
  Finding.note({}, "launched here{0}{1}", Shape.empty() ? "" : " with ", Shape);
  noteDeviceCalls(Finding, Fault);
  return Finding;
}

Draft &inThread(Draft &Finding, const KernelFault &Fault, const Operation &Call) {
  return inKernel(Finding, Fault, Call)
      .note(placeOf(Fault), "in {0}{1}", threadOf(Fault, Fault.Witness), sizesOf(Fault, Call));
}

void ReplayCheck::onOperation(const Operation &Call, Reporter &Report) const {
  for (const KernelFault *Fault :
       Call.Launched ? ArrayRef(Call.Launched->Faults) : ArrayRef<const KernelFault *>())
    if (concerns(*Fault)) {
      Draft &Finding = inKernel(report(*Fault, Report), *Fault, Call);
      if (std::string Sizes = Fault->isOfBarrier() ? sizesOf(*Fault, Call) : ""; !Sizes.empty())
        Finding.note(placeOf(*Fault), "it fails, for example{0}", Sizes);
    }
}

void ReplayCheck::onKernelFault(const KernelFault &Fault, Reporter &Report) const {
  if (!concerns(Fault))
    return;
  Draft &Finding = report(Fault, Report).unlessExplained();
  Finding.note(Fault.Where.back().In->Code.Where,
               "no launch could be checked; the kernel implies {0}", shapeOf(Fault));
  noteDeviceCalls(Finding, Fault);
}

} // namespace cudalint::lint
