// A name that is not one of the module's kernels.
#include "analysis/program/Language.h"
#include "checks/Check.h"
#include "lint/Wording.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

struct KernelLookup : Check {
  void onOperation(const Operation &Call, Reporter &Report) const override {
    if (!Call.Lookup)
      return;
    auto [Kind, Name, NameArgument, Candidate, Module] = *Call.Lookup;
    if (Kind == FailedLookup::NotAKernel) {
      Report
          .error(NameArgument, "{0} is not a __global__ function, so the lookup fails",
                 quoted(Name))
          .note(Candidate->Where, "only a kernel can be looked up");
    } else if (Kind == FailedLookup::Template) {
      Report
          .error(NameArgument,
                 "{0} is a template, whose instances have mangled names, so the lookup fails",
                 quoted(Name))
          .note({}, "{0}, or wrap the instance in an extern \"C\" kernel",
                languageOf(Report.function()) == Language::Python
                    ? "list it in the 'name_expressions' of CuPy's RawModule"
                    : "look up the name that 'nvrtcGetLoweredName' gives");
    } else if (Kind == FailedLookup::Missing) {
      Draft &Finding =
          Report.error(NameArgument, "the module has no kernel named {0}{1}", quoted(Name),
                       Candidate ? "; did you mean " + quoted(Candidate->Name) + "?" : "");
      if (Candidate && Candidate->HasCLinkage && NameArgument->IsLiteral)
        Finding.fix(false, "look up " + Candidate->Symbol.str(), NameArgument,
                    '"' + Candidate->Symbol.str() + '"');
    }
  }
};

} // namespace

DEFINE_CHECK(KernelLookup)

} // namespace cudalint::checks
