// An element size, `sizeof` or data type that disagrees with the buffer.
#include "analysis/program/Language.h"
#include "analysis/queries/Elements.h"
#include "analysis/queries/Extents.h"
#include "analysis/queries/KernelElements.h"
#include "analysis/queries/WrongSizeof.h"
#include "analysis/tensors/Tensor.h"
#include "checks/Check.h"
#include "lint/Wording.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

std::string describeType(const ir::Type &Element) {
  if (Element.IsTemplateParameter)
    return quoted(Element.Name) + ", which may have any size";
  return formatv("{0} ({1} bytes)", quoted(Element.Name), Element.Size);
}

std::string describeCallType(const ElementClash &Clash) {
  if (Clash.CallDataType)
    return formatv("{0} ({1} bytes)", Clash.CallDataType->Name, Clash.CallDataType->Size);
  return Clash.CallType ? describeType(*Clash.CallType)
                        : "elements of " + toString(Clash.CallBytes) + " bytes";
}

void reportSizeof(const ElementClash &Clash, Reporter &Report) {
  Report.warning(Clash.Blamed, "the size counts {0}, but the memory is for {1}",
                 describeCallType(Clash), describeType(*Clash.BufferType));
}

void reportTensorType(const TensorTypeClash &Clash, Reporter &Report) {
  Report
      .errorIf(Clash.IsCertain, {}, "{0} holds {1}{2}, so asking for its data as {3} throws",
               nameOf(*Clash.Subject),
               Clash.Held.empty() ? "floating-point numbers" : quoted(Clash.Held),
               Clash.IsCertain ? "" : " on this path", quoted(Clash.Asked))
      .earlier(Clash.Subject->Origin, "it is made here")
      .unobservable("the probe does not see PyTorch's own calls");
}

struct ElementType : Check {
  void onOperation(const Operation &Call, Reporter &Report) const override {
    if (Call.WrongTensorType)
      reportTensorType(*Call.WrongTensorType, Report);
    if (!Call.Library)
      return;
    std::optional<ElementClash> InAllocation = findAllocationClash(Call);
    if (InAllocation)
      reportSizeof(*InAllocation, Report);

    bool IsReported = InAllocation.has_value();
    for (const Use &Operand : Call.Uses) {
      // In C++ the compiler has checked this, or a cast says that it is meant.
      if (languageOf(Report.function()) != Language::C)
        if (std::optional<ElementClash> Clash = findParameterClash(Operand))
          Report
              .errorIf(Operand.Location.Target->Ty == Clash->BufferType &&
                           Clash->BufferType->Size != Clash->CallType->Size,
                       Operand, "{0} holds {1}, but the kernel takes '{2}' as {3}",
                       nameOf(*Operand.Location.Target), describeType(*Clash->BufferType),
                       Operand.Parameter->Name, describeCallType(*Clash))
              .about(Operand.Location.Target);
      std::optional<Overrun> Over = findOverrun(Operand, Call.path());
      bool Overruns = Over && Over->Cause == Overrun::Element;
      std::optional<ElementClash> Clash =
          Overruns ? compareElements(Operand) : findElementClash(Call, Operand);
      IsReported |= Clash || Over;
      if (!Clash)
        continue;
      Draft &Finding = Report.errorIf(
          Overruns, Clash->Blamed, "{0} is told of {1}, but {2} holds {3}", Report.callee(),
          describeCallType(*Clash), nameOf(Operand), describeType(*Clash->BufferType));
      if (Operand.Location.Target && Operand.Location.Target->Kind != Object::Foreign)
        Finding.about(Operand.Location.Target);
      if (Overruns)
        Finding.note({}, "it needs {0}, and there are {1}", Report.amount(Over->Need, nullptr),
                     Report.amount(Over->Room, nullptr));
    }
    if (std::optional<ElementClash> Clash = IsReported ? std::nullopt : findWrongSizeof(Call))
      reportSizeof(*Clash, Report);
  }
};

} // namespace

DEFINE_CHECK(ElementType)

} // namespace cudalint::checks
