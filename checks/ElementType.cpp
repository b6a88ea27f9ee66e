// An element size, `sizeof` or data type that disagrees with the buffer.
#include "analysis/program/Language.h"
#include "analysis/queries/Elements.h"
#include "analysis/queries/Extents.h"
#include "analysis/queries/KernelElements.h"
#include "checks/Check.h"
#include "lint/Wording.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

std::string sized(const ir::Type &Element) {
  return formatv("{0} ({1} bytes)", quoted(Element.Name), Element.Size);
}

std::string said(const ElementClash &Clash) {
  if (Clash.SaidDataType)
    return formatv("{0} ({1} bytes)", Clash.SaidDataType->Name, Clash.SaidDataType->Size);
  return Clash.Said ? sized(*Clash.Said) : "elements of " + toString(Clash.SaidBytes) + " bytes";
}

struct ElementType : Check {
  void onOperation(const Operation &Call, Reporter &Report) const override {
    if (!Call.Library)
      return;
    if (std::optional<ElementClash> Clash = findAllocationClash(Call))
      Report.warning(Clash->By, "the size counts {0}, but the memory is for {1}", said(*Clash),
                     sized(*Clash->Held));

    for (const Use &Operand : Call.Uses) {
      // In C++ a compiler has seen to this, or a cast says that it is meant.
      if (languageOf(Report.function()) != Language::C)
        if (std::optional<ElementClash> Clash = findParameterClash(Operand))
          Report
              .errorIf(Operand.At.Target->Ty == Clash->Held &&
                           Clash->Held->Size != Clash->Said->Size,
                       Operand, "{0} holds {1}, but the kernel takes '{2}' as {3}",
                       nameOf(*Operand.At.Target), sized(*Clash->Held), Operand.Parameter->Name,
                       said(*Clash))
              .about(Operand.At.Target);
      std::optional<Overrun> Over = findOverrun(Operand, Call.path());
      bool Overruns = Over && Over->Cause == Overrun::Element;
      std::optional<ElementClash> Clash =
          Overruns ? compareElements(Operand) : findElementClash(Call, Operand);
      if (!Clash)
        continue;
      Draft &Made =
          Report.errorIf(Overruns, Clash->By, "{0} is told of {1}, but {2} holds {3}",
                         Report.callee(), said(*Clash), nameOf(Operand), sized(*Clash->Held));
      if (Operand.At.Target && Operand.At.Target->Kind != Object::Foreign)
        Made.about(Operand.At.Target);
      if (Overruns)
        Made.note({}, "it needs {0}, and there are {1}", Report.amount(Over->Need, nullptr),
                  Report.amount(Over->Room, nullptr));
    }
  }
};

} // namespace

DEFINE_CHECK(ElementType)

} // namespace cudalint::checks
