// Memory or a handle is used, or released, after its release.
#include "analysis/queries/Extents.h"
#include "checks/Check.h"
#include "lint/Wording.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

struct UseAfterFree : Check {
  void onOperation(const Operation &Call, Reporter &Report) const override {
    for (const Use &Used : Call.Uses) {
      if (!Used.Released || (Used.Role == Use::KernelArgument && !Used.Reads && !Used.Writes))
        continue;
      // Faults of plain host memory are other tools' business.
      const Routine *Releaser = Used.Released.In->Running->callee(*Used.Released.At);
      bool IsPlain = !Used.At.Target || Used.At.Target->Kind == Object::Foreign
                         ? !Releaser || !Releaser->Library
                         : Used.At.Target->Where == api::Space::Host;
      if ((IsPlain && !Call.Library) || (Used.Described && !isTouched(Used, Call.path())))
        continue;
      Draft &Made = Used.Role == Use::Release
                        ? Report.error(Used, "{0} is released a second time", nameOf(Used))
                        : Report.error(Used, "{0} is used after its release", nameOf(Used));
      Made.about(Used.At.Target).causedBy(Used.Released);
      if (const ir::Function &In = Used.Released.In->Running->Code; In.IsDestructor)
        Made.earlier(Used.Released.In->Caller, "'{0}' runs here", In.Name);
      Made.earlier(Used.Released, "it is released here, by {0}", calleeAt(Used.Released));
    }
  }
};

} // namespace

DEFINE_CHECK(UseAfterFree)

} // namespace cudalint::checks
