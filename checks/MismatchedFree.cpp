// Memory or a handle given to the wrong release, or not at its base.
#include "analysis/dataflow/FixSafety.h"
#include "checks/Check.h"
#include "lint/Wording.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

/// `free(pointer)` has no status to lose. With `std::` or an integer address, a name is not enough.
bool isPlainFree(const Operation &Call, const ir::Argument &Pointer) {
  const ir::CallSite &Written = *Call.At.At->Site;
  return Written.Callee == Call.Api &&
         Written.Arguments[0].Where.Begin.Column == Written.Where.Begin.Column && Pointer.Uncast &&
         !Pointer.Uncast->IsIntegerAddress;
}

void reportWrongRelease(const Operation &Call, const Use &Released, Reporter &Report) {
  const Object &Of = *Released.At.Target;
  Draft &Made = Report
                    .error(Released, "{0} is {1}, which {2} cannot release", nameOf(Released),
                           Of.Family && Of.Family->IsMemory ? Of.Family->Title : kindOf(Of),
                           calleeAt(Call.At))
                    .about(&Of);
  if (!Of.Family || Of.Family->Releaser.empty())
    return;
  StringRef Right = Of.Family->Releaser;
  Made.note({}, "release it with {0}", quoted(Right));
  if (Call.Arguments.size() != 1 || !Released.From->Written || Right.ends_with("Async"))
    return;
  // Only a call of the same library keeps its arguments and its status.
  bool KeepsArguments =
      Call.Library
          ? !Call.Library->Prefixes.empty() && Right.starts_with(Call.Library->Prefixes.front())
          : Of.Family->IsMemory && isPlainFree(Call, *Released.From->Written);
  if (!KeepsArguments)
    return;
  // On another path, or for another caller, the pointer may be one that this release suits.
  const Routine &In = Report.function();
  bool IsAlwaysThisMemory = Call.IsExactState && Call.isMadeHere(Released) && !In.Code.IsTemplate &&
                            hasSingleSource(In, Call.At.At->Operands[1]);
  Made.fix(IsAlwaysThisMemory, "use " + Right.str(), Place::calleeOf(*Call.At.At), Right.str())
      .assuming(extentOf(In.Code));
}

struct MismatchedFree : Check {
  void onOperation(const Operation &Call, Reporter &Report) const override {
    for (const Use &Released : Call.Uses) {
      const Object *Of = Released.At.Target;
      if (Released.Role != Use::Release || !Of || (Of->Kind == Object::Foreign && !Of->Family) ||
          Released.Released)
        continue;
      // Faults of plain host memory are other tools' business.
      if (!Call.Library && Of->Where == api::Space::Host)
        continue;
      if (!is_contained(Released.Life->Resources, Of->Family))
        reportWrongRelease(Call, Released, Report);
      else if (!Call.path().range(Released.At.Offset).contains(0))
        Report
            .error(Released, "{0} points {1} into its allocation, but {2} needs its start",
                   nameOf(Released), Report.amount(Released.At.Offset, nullptr), calleeAt(Call.At))
            .about(Of);
    }
  }
};

} // namespace

DEFINE_CHECK(MismatchedFree)

} // namespace cudalint::checks
