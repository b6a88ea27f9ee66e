#include "Calls.h"

#include "Facts.h"
#include "Stack.h"

#include <cerrno>
#include <cstring>

namespace cudalint::probe {
namespace {

/// Enough for a scalar, or for the few dimensions that a plan is given in an array.
constexpr size_t PeekSize = 24;
constexpr int NotFound = 500;

struct Thread {
  /// The program's own call, while it lasts.
  const Signature *Outermost = nullptr;
  unsigned Depth = 0;
  /// The last failure of the driver inside it.
  int InnerStatus = 0;
  const Signature *InnerFunction = nullptr;
  /// The probe's own queries are not recorded.
  bool IsInProbe = false;
};

Thread &thisThread() {
  static constinit thread_local Thread State;
  return State;
}

/// Hides the probe's work from itself and from the program.
class ProbeScope {
public:
  ProbeScope() { thisThread().IsInProbe = true; }
  ~ProbeScope() {
    thisThread().IsInProbe = false;
    errno = SavedError;
  }

private:
  int SavedError = errno;
};

/// An aggregate stands for its address.
uint64_t valueOf(const Parameter &P, Arguments Given) {
  const void *Place = Given.Struct ? static_cast<const void *>(Given.Struct + P.Offset)
                      : P.Word < IntegerRegisters ? Given.Registers + P.Word
                                                  : Given.Stack + (P.Word - IntegerRegisters);
  if (P.What == Kind::Aggregate)
    return reinterpret_cast<uint64_t>(Place);
  uint64_t Value = 0;
  memcpy(&Value, Place, P.Size);
  unsigned Unused = 64 - 8 * P.Size;
  return P.What == Kind::Signed ? static_cast<int64_t>(Value << Unused) >> Unused : Value;
}

/// The argument of this kind, or 0.
uint64_t valueOf(Kind What, const Signature &Function, Arguments Given) {
  for (const Parameter &P : parametersOf(Function))
    if (P.What == What)
      return valueOf(P, Given);
  return 0;
}

void addArgument(Record &Line, const Parameter &P, Arguments Given) {
  if (P.What == Kind::Floating) {
    Line.word("?");
    return;
  }
  uint64_t Value = valueOf(P, Given);
  if (P.What == Kind::Signed || Value <= UINT32_MAX)
    Line.word().decimal(Value);
  else
    Line.word().address(Value);
  if (P.PointeeSize)
    Line.comma().decimal(P.PointeeSize);
}

void addFacts(Record &Line, const Parameter &P, Arguments Given) {
  if (P.What == Kind::Input || P.What == Kind::Output)
    describeMemory(Line, valueOf(P, Given), PeekSize);
  else if (P.What == Kind::Fields || P.What == Kind::Aggregate)
    describeFields(Line, valueOf(P, Given), P.What == Kind::Fields ? P.PointeeSize : P.Size);
  else if (P.What == Kind::Text)
    describeText(Line, valueOf(P, Given));
}

void logCall(const Signature &Function, Arguments Given) {
  uint64_t Stack = logStack();
  Record Line("call");
  Line.word().address(Stack).word(Function.Name);
  for (const Parameter &P : parametersOf(Function))
    addArgument(Line, P, Given);
  for (const Parameter &P : parametersOf(Function))
    addFacts(Line, P, Given);
  Line.send();
}

/// In a record of its own, so that the call is in the log even if the driver crashes on the handle.
void logKernel(const Signature &Function, Arguments Given) {
  uint64_t Kernel = valueOf(Kind::Function, Function, Given);
  if (!Kernel)
    return;
  Record Line("more");
  describeKernel(Line, Kernel, valueOf(Kind::KernelParams, Function, Given),
                 valueOf(Kind::KernelExtra, Function, Given));
  Line.send();
}

void addFailure(Record &Line, const Signature &Function, Arguments Given, int Status) {
  Line.word("status=").decimal(Status).comma().literal(statusName(Function, Status));
  if (const Thread &State = thisThread(); State.InnerFunction)
    Line.word("inner=")
        .decimal(State.InnerStatus)
        .comma()
        .literal(statusName(*State.InnerFunction, State.InnerStatus));
  if (Status != NotFound)
    return;
  if (uint64_t Module = valueOf(Kind::Module, Function, Given))
    describeModule(Line, Module);
  if (uint64_t Library = valueOf(Kind::Library, Function, Given))
    describeLibrary(Line, Library);
}

void logReturn(const Signature &Function, Arguments Given, int Status) {
  Record Line("done");
  if (Function.StatusType && Status)
    addFailure(Line, Function, Given, Status);
  else
    for (const Parameter &P : parametersOf(Function))
      if (P.What == Kind::Output && P.PointeeSize)
        describeResult(Line, valueOf(P, Given));
  if (isDriverCall(Function.Name))
    describeContext(Line);
  Line.send();
}

} // namespace

void enterCall(const Signature &Function, Arguments Given) {
  Thread &State = thisThread();
  if (State.IsInProbe)
    return;
  bool IsOutermost = State.Depth++ == 0;
  if (IsOutermost) {
    State.Outermost = &Function;
    State.InnerFunction = nullptr;
  }
  if (!isLogging())
    return;
  ProbeScope Hidden;
  if (IsOutermost)
    logCall(Function, Given);
  // The runtime launches through the driver, which alone knows the kernel's parameters.
  if (IsOutermost ||
      (isRuntimeCall(State.Outermost->Name) && valueOf(Kind::KernelParams, Function, Given)))
    logKernel(Function, Given);
}

void leaveCall(const Signature &Function, Arguments Given, int Status) {
  Thread &State = thisThread();
  // CUPTI may be attached in the middle of a call.
  if (State.IsInProbe || State.Depth == 0)
    return;
  if (--State.Depth != 0) {
    if (Status && (isDriverCall(Function.Name) || isRuntimeCall(Function.Name))) {
      State.InnerStatus = Status;
      State.InnerFunction = &Function;
    }
    return;
  }
  ProbeScope Hidden;
  if (isLogging())
    logReturn(Function, Given, Status);
}

} // namespace cudalint::probe
