#include "workspace/CheckList.h"

#include "checks/Catalogue.h"
#include "support/Suggest.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;

namespace cudalint::workspace {

CheckList defaultChecks() {
  CheckList Checks;
  for (const lint::CheckInfo &Check : checks::catalogue())
    if (Check.IsOnByDefault)
      Checks.insert(Check.Name.str());
  return Checks;
}

Error applyCheckGlobs(StringRef Globs, CheckList &Checks) {
  SmallVector<StringRef> Items;
  SplitString(Globs, Items, ", \t\r\n");
  for (StringRef Glob : Items) {
    bool IsRemoved = Glob.consume_front("-");
    std::optional<GlobPattern> Pattern = expectedToOptional(GlobPattern::create(Glob));
    bool HasMatch = false;
    for (const lint::CheckInfo &Check : checks::catalogue()) {
      if (!Pattern || !Pattern->match(Check.Name))
        continue;
      HasMatch = true;
      if (IsRemoved)
        Checks.erase(Check.Name.str());
      else
        Checks.insert(Check.Name.str());
    }
    if (!HasMatch)
      return unknownCheck(Glob);
  }
  return Error::success();
}

Error unknownCheck(StringRef Name) {
  SmallVector<StringRef> Names;
  for (const lint::CheckInfo &Check : checks::catalogue())
    Names.push_back(Check.Name);
  return createStringError("unknown check '" + Name + "'" +
                           suggestion(Name, Names, "; 'cuda-lint explain' lists them"));
}

} // namespace cudalint::workspace
