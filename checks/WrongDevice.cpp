// A resource is used while another device is current, or code takes one device for all.
#include "analysis/queries/DeviceGuards.h"
#include "checks/Check.h"
#include "lint/Wording.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

std::string deviceOf(Term Number, const Reporter &Report) {
  std::string Text = Report.text(Number);
  if (Number.constant())
    return "device " + Text;
  return StringRef(Text).contains('?') ? "another device" : "device " + quoted(Text);
}

void reportResource(const Operation &Call, const DeviceFault &Fault, Reporter &Report) {
  std::string Subject = Fault.Source ? nameOf(*Fault.Source) : nameOf(*Fault.Subject);
  std::string Other = deviceOf(Fault.Other, Report);
  std::string Clash = Fault.Kind == DeviceFault::Mismatch ? nameOf(*Fault.Partner) + " to " + Other
                      : Fault.Kind == DeviceFault::TwoNeeds
                          ? "no device was chosen since a call that needs " + Other
                          : Other + " is current";
  Draft &Finding = Report
                       .errorIf(Fault.IsCertain, Fault.Source, "{0} belongs to {1}, but {2}",
                                Subject, deviceOf(Fault.Home, Report), Clash)
                       .about(Fault.Subject)
                       .causedBy(Call.Where)
                       .when(Fault.When);
  if (Fault.Kind == DeviceFault::TwoNeeds)
    Finding.earlier(Fault.Related, "this call needs {0}", Other);
  else if (Fault.Related)
    Finding.earlier(Fault.Related, "the current device is chosen here");
  else if (Fault.Kind == DeviceFault::NotCurrent)
    Finding.earlier(Call.Thread, "a new thread begins with device 0");
  Finding.note({}, Fault.Kind == DeviceFault::Mismatch ? "create both on one device"
                                                       : "make its own device current first");
}

struct WrongDevice : Check {
  void onOperation(const Operation &Call, Reporter &Report) const override {
    if (auto Missing = analysis::findMissingGuard(Call))
      Report.warning({}, "this runs on the current device, which may not be that of the tensors")
          .earlier(Missing->Sibling->Code.Where, "this entry point has a device guard")
          .note({}, "add `const at::cuda::OptionalCUDAGuard guard(device_of(tensor));`")
          .causedBy(Call.Where)
          .oncePerRun(Missing->EntryPoint)
          .unobservable("the tensors of one run may well be on the current device");
    if (!Call.WrongDevice)
      return;
    const DeviceFault &Fault = *Call.WrongDevice;
    if (Fault.Kind == DeviceFault::SetOnce)
      Report
          .warning({}, "{0} holds for the current device only, but runs once in the whole process",
                   Report.callee())
          .earlier(Fault.Related, "this static flag is for all devices")
          .note({}, "keep a flag for each device, or make the call every time")
          .causedBy(Call.Where);
    else if (Fault.Kind == DeviceFault::FixedQuery)
      Report
          .warning(Fault.Source, "{0} asks about device 0, but the work goes to the current device",
                   Report.callee())
          .earlier(Fault.Related, "the current device is chosen here")
          .note({}, "ask about the current device")
          .causedBy(Call.Where)
          .when(Fault.When);
    else
      reportResource(Call, Fault, Report);
  }
};

} // namespace

DEFINE_CHECK(WrongDevice)

} // namespace cudalint::checks
