// A kernel with C++ linkage has a mangled name in its module.
#include "checks/Check.h"
#include "lint/Wording.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

struct MissingExternC : Check {
  void onOperation(const Operation &Call, Reporter &Report) const override {
    if (!Call.Lookup || Call.Lookup->Kind != FailedLookup::Mangled)
      return;
    const ir::Function &Kernel = *Call.Lookup->Meant;
    Draft &Finding =
        Report
            .error(Call.Lookup->From,
                   "{0} has C++ linkage, so the module knows it as {1} and the lookup fails",
                   quoted(Call.Lookup->Name), quoted(Kernel.Symbol))
            .note(Kernel.Where && !Kernel.Where.File->Path.empty() ? Place(Kernel.Where) : Place(),
                  "declare the kernel extern \"C\"")
            .insert(true, "add extern \"C\"",
                    Kernel.isDefined() && Kernel.Linkage == ir::Function::External ? Kernel.Begin
                                                                                   : ir::Location(),
                    "extern \"C\" ");
    for (report::Fix &Fix : Finding.Result.Fixes)
      Fix.Assumes = {{Place(Kernel.Where).span()}, Call.Lookup->Name.str(), Kernel.Symbol.str()};
  }
};

} // namespace

DEFINE_CHECK(MissingExternC)

} // namespace cudalint::checks
