// Memory used from the side that cannot reach it.
#include "checks/Check.h"
#include "lint/BindingRules.h"
#include "lint/Wording.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

void checkSymbol(const Use &Symbol, Reporter &Report) {
  const Object &Given = *Symbol.At.Target;
  // Only a CUDA compiler sees that a variable is a device's.
  bool MayBeSymbol = Given.Kind == Object::Foreign ||
                     (Given.Kind == Object::Global &&
                      (Given.Where != api::Space::Host || !Given.Static.Home->Code.IsCuda));
  if (MayBeSymbol)
    return;
  Draft &Made = Report.error(
      Symbol, "{0} needs a __device__ or __constant__ variable itself, but {1} is {2}",
      Report.callee(), nameOf(*Symbol.From),
      Given.Kind == Object::Local && Given.Name.empty() ? "a temporary" : kindOf(Given));
  if (Given.Kind == Object::String || Given.Name.empty())
    Made.note({}, "name the variable, with no '&', cast or quotes");
}

void reportWrongSide(const Use &Used, Reporter &Report) {
  const Object &Memory = *Used.At.Target;
  std::string Subject = Used.Via ? formatv("{0} holds a pointer to {1}, which",
                                           Used.Via->Name.empty() && Used.From ? nameOf(*Used.From)
                                                                               : nameOf(*Used.Via),
                                           nameOf(Memory))
                                       .str()
                                 : nameOf(Used);
  std::string Clash =
      Used.Role == Use::HostAccess
          ? formatv("the host {0} it", Used.Writes ? "writes" : "reads").str()
      : Used.Role == Use::KernelArgument
          ? "the kernel uses it on the device"
          : formatv("{0} uses it on the {1}", Report.callee(), nameOf(*Used.Wanted)).str();
  Draft &Made =
      Report.error(Used, "{0} is {1}, but {2}", Subject, kindOf(Memory), Clash).about(&Memory);
  if (Used.Via)
    Made.unobservable("the probe does not follow the pointers that memory holds");
  if (Used.Role == Use::KernelArgument)
    Made.note({}, "only a system with HMM or ATS lets a kernel use pageable host memory");
}

struct MemorySpace : Check {
  void onOperation(const Operation &Call, Reporter &Report) const override {
    reportBindingRule(Call, "cuda-memory-space", Report);
    for (const Use &Used : Call.Uses) {
      const Object *Memory = Used.At.Target;
      if (!Memory || (Used.Role == Use::Scalar && Used.SideFrom) ||
          (Used.Parameter && Used.Parameter->Ty->IsReference && !Used.Via))
        continue;
      if (Used.Role == Use::Symbol)
        checkSymbol(Used, Report);
      else if (Memory->isDeviceSymbol() && !Memory->Static.Code->IsConstant && Used.Wanted &&
               !Used.Via)
        Report
            .error(Used,
                   "{0} is a device variable, whose address on the host is not where its data is",
                   nameOf(*Memory))
            .about(Memory)
            .unobservable("a device variable's address on the host looks like any other")
            .note({}, "use 'cudaMemcpyToSymbol', 'cudaMemcpyFromSymbol' or 'cudaGetSymbolAddress'");
      else if (Used.isOnWrongSide() && !Memory->isDeviceSymbol() &&
               !(Used.Role == Use::CopyEnd && Used.SideFrom))
        reportWrongSide(Used, Report);
    }
  }
};

} // namespace

DEFINE_CHECK(MemorySpace)

} // namespace cudalint::checks
