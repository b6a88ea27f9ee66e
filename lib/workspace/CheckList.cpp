#include "workspace/CheckList.h"

#include "checks/Catalogue.h"
#include "report/Suppression.h"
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

static Error forEachMatch(StringRef Glob, ArrayRef<StringRef> Names,
                          function_ref<void(StringRef Name)> Visit) {
  std::optional<GlobPattern> Pattern = expectedToOptional(GlobPattern::create(Glob));
  auto Matches =
      make_filter_range(Names, [&](StringRef Name) { return Pattern && Pattern->match(Name); });
  for_each(Matches, Visit);
  return Matches.empty() ? unknownCheck(Glob) : Error::success();
}

static SmallVector<StringRef> catalogueNames() {
  SmallVector<StringRef> Names;
  for (const lint::CheckInfo &Check : checks::catalogue())
    Names.push_back(Check.Name);
  return Names;
}

Error applyCheckGlobs(StringRef Globs, CheckList &Checks) {
  SmallVector<StringRef> Items;
  SplitString(Globs, Items, ", \t\r\n");
  for (StringRef Glob : Items) {
    bool IsRemoved = Glob.consume_front("-");
    if (Error Failure = forEachMatch(Glob, catalogueNames(), [&](StringRef Name) {
          if (IsRemoved)
            Checks.erase(Name.str());
          else
            Checks.insert(Name.str());
        }))
      return Failure;
  }
  return Error::success();
}

Error applySeverity(StringRef Glob, StringRef Level, Severities &Levels) {
  if (!is_contained({"error", "warning", "default"}, Level))
    return createStringError("the severity of '" + Glob +
                             "' must be error, warning or default, not '" + Level + "'");
  SmallVector<StringRef> Names = catalogueNames();
  Names.push_back(report::SuppressionRule);
  return forEachMatch(Glob, Names, [&](StringRef Name) {
    if (Level == "default")
      Levels.erase(Name);
    else
      Levels[Name] = Level == "error" ? report::Severity::Error : report::Severity::Warning;
  });
}

Error applySeverityList(StringRef Items, Severities &Levels) {
  for (StringRef Item : split(Items, ',')) {
    if (!Item.contains('='))
      return createStringError("a severity is given as CHECK=error or CHECK=warning, not as '" +
                               Item + "'");
    auto [Glob, Level] = Item.split('=');
    if (Error Failure = applySeverity(Glob.trim(), Level.trim(), Levels))
      return Failure;
  }
  return Error::success();
}

Error unknownCheck(StringRef Name) {
  return createStringError("unknown check '" + Name + "'" +
                           suggestion(Name, catalogueNames(), "; 'cuda-lint explain' lists them"));
}

} // namespace cudalint::workspace
