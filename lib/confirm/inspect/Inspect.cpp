// The list of checks, and the inspections that need only a call's status.

#include "confirm/inspect/Inspect.h"

using namespace llvm;

namespace cudalint::confirm {
namespace {

constexpr int64_t NotInitialized = 3;
constexpr int64_t ShuttingDown = 4;

Observation inspectLostStatus(const Visit &Seen) {
  const Call &Made = Seen.Call.Made;
  if (Made.Result)
    return faulty("a failure went unreported");
  if (!Made.HasReturned)
    return hidden("the call gave no status");
  if (any_of(Seen.Call.Rules.Operands, [](const api::Operand &Rule) { return Rule.IsInfo; }))
    return hidden("the status was success, but the probe does not read the solver's info");
  return hidden("the call succeeded, and only a failure shows what becomes of its status");
}

Observation inspectStatusType(const Visit &Seen) {
  Number Status = Seen.Call.Made.Result.Value;
  if (const api::Action *Decode = Seen.Call.action(api::Verb::Decode))
    if (Status = Seen.Call.evaluate(Decode->Arguments[0]); Status != 0)
      return hidden("it decoded {0}, and a number does not tell whose status it is",
                    Status.value_or(0));
  if (Status == 0)
    return hidden("the status was 0, which is success in every library, so no misreading shows");
  return faulty("status {0} was taken for another library's", *Status);
}

Observation inspectCheckMacro(const Visit &Seen) {
  const Call &Made = Seen.Call.Made;
  if (!Seen.Previous || Seen.Previous->StackNumber == Made.StackNumber ||
      Seen.Previous->Frames != Made.Frames)
    return hidden("the macro made its call once, which another status or build may change");
  Observation Twice = faulty("one use of the macro made the call twice");
  if (Seen.Previous->Result && !Made.Result)
    Twice.Harm = "the first " + Seen.Previous->outcome() + ", and the second hid it with success";
  return Twice;
}

Observation inspectContext(const Visit &Seen) {
  const Call &Made = Seen.Call.Made;
  constexpr int64_t InvalidContext = 201;
  if (Made.Context == "uninitialised")
    return faulty("the driver was not initialised");
  if (Made.Context == "none" && Made.Result.Value == InvalidContext)
    return faulty("the thread had no current context");
  // The driver lets some calls pass without a context, so success alone shows none.
  if (Made.Context == "current" || (Made.hasSucceeded() && Seen.Call.Rules.NeedsNoContext))
    return right("the driver was ready for it");
  if (Made.Context == "none")
    return hidden(
        "the thread had no context after the call, which the driver did not refuse for that");
  return hidden("the driver did not tell whether the thread had a context");
}

Observation inspectProcessLifetime(const Visit &Seen) {
  int64_t Status = Seen.Call.Made.Result.Value;
  if (Seen.IsForked)
    return faulty("it ran in a fork of a process that had used CUDA");
  if (Status == ShuttingDown)
    return faulty("it ran while CUDA was shutting down");
  if (Status == NotInitialized)
    return faulty("it ran before CUDA could start");
  return hidden("the probe does not see where main begins and ends");
}

constexpr Kind Kinds[] = {
    {"cuda-unchecked-status", inspectLostStatus, Kind::AboutStatus},
    {"cuda-unchecked-launch", inspectLostStatus, Kind::AboutStatus},
    {"cuda-silent-failure", inspectLostStatus, Kind::AboutStatus},
    {"cuda-status-type", inspectStatusType, Kind::AboutStatus},
    {"cuda-check-macro", inspectCheckMacro, Kind::AboutMacros},
    {"cuda-leading-dimension", inspectLeadingDimension},
    {"cuda-pointer-mode", inspectPointerMode},
    {"cuda-element-type", inspectElementType},
    {"cuda-buffer-size", inspectBufferSize},
    {"cuda-argument-value", inspectArgumentValue},
    {"cuda-memory-space", inspectMemorySpace, Kind::AboutHostAccess},
    {"cuda-memcpy-direction", inspectCopyDirection},
    {"cuda-mismatched-free", inspectRelease, Kind::AboutHostAccess},
    {"cuda-use-after-free", inspectUseAfterFree, Kind::AboutHostAccess},
    {"cuda-uninitialized-handle", inspectUninitialized},
    {"cuda-leak", inspectCreation, Kind::AboutLeaks},
    {"cuda-launch-config", inspectLaunchConfig},
    {"cuda-missing-extern-c", inspectLinkage},
    {"cuda-kernel-lookup", inspectLookup},
    {"cuda-kernel-arguments", inspectKernelArguments},
    {"cuda-param-alignment", inspectAlignment},
    {"cuda-missing-context", inspectContext, Kind::AboutStatus},
    {"cuda-process-lifetime", inspectProcessLifetime, Kind::AboutStatus},
    {"cuda-missing-sync", nullptr, Kind::AboutHostAccess,
     "the probe does not see when the host touches memory or reads a timer"},
    {"cuda-one-based-index", nullptr, Kind::None, "the probe does not see how an index is used"},
    {"cuda-printf-format", nullptr, Kind::None, "the probe does not see what is printed"},
    {"cuda-array-layout", nullptr, Kind::None, "the probe does not see how an array is laid out"},
    {"cuda-removed-api", nullptr, Kind::None, "the fault stops the build, so no run shows it"},
};

} // namespace

Observation &Observation::operator|=(Observation Other) {
  if (Other.State > State || (Other.State == State && Text.empty()))
    *this = std::move(Other);
  else if (Other.State == Right && State == Right && !Other.Text.empty())
    Text += ", " + Other.Text;
  return *this;
}

const Kind &kindOf(StringRef Check) {
  static constexpr Kind Other{"", nullptr, Kind::None, "the probe cannot see this kind of fault"};
  const Kind *Found = find_if(Kinds, [&](const Kind &Known) { return Known.Check == Check; });
  return Found == std::end(Kinds) ? Other : *Found;
}

} // namespace cudalint::confirm
