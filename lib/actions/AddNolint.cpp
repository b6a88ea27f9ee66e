#include "actions/AddNolint.h"

#include "actions/SideRun.h"
#include "actions/Splice.h"
#include "driver/SourceTexts.h"
#include "report/NolintComments.h"
#include "report/Suppression.h"
#include "support/Paths.h"

#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace cudalint::actions {

static std::map<std::string, report::ChecksByLine> wantedComments(const driver::Outcome &Linted) {
  StringSet<> Editable;
  for (const driver::ReadFile &File : Linted.Files)
    if (File.IsEditable)
      Editable.insert(File.Path);
  std::map<std::string, report::ChecksByLine> Wanted;
  for (const report::Finding &F : Linted.Report.Findings) {
    if (F.Check == report::SuppressionRule || !Editable.contains(F.Where.File))
      continue;
    if (std::vector<std::string> &Checks = Wanted[F.Where.File][F.Where.Line];
        !is_contained(Checks, F.Check))
      Checks.push_back(F.Check);
  }
  return Wanted;
}

Expected<FixedFiles> addNolint(workspace::LintRequest Request, Linter Lint, RunObserver &Observer) {
  Request.FoldsRepeats = false;
  SideRun Before(Observer, /*ForwardsAll=*/true), After(Observer);
  FixedFiles Result;
  if (Error Failure = Lint(Request, Before).moveInto(Result.Remaining))
    return Failure;
  Overlays Commented;
  report::Sources Text = driver::sourceTexts(Request.Unsaved);
  for (const auto &[Path, Lines] : wantedComments(Result.Remaining)) {
    std::vector<report::Splice> Comments = report::nolintComments(Path, Text[Path], Lines);
    if (Comments.empty())
      continue;
    ChangedFile &Change = Result.Files[Path];
    Error Failure = readFile(Path).moveInto(Change.Before);
    if (!Failure)
      Failure = spliceEncoded(Change.Before, Comments).moveInto(Change.After);
    if (Failure)
      return createStringError(report::relativePath(Path, Request.Folder) + " " +
                               toString(std::move(Failure)));
    Commented[Path] = Change.After;
    Result.Fixes += Comments.size();
  }
  if (Commented.empty())
    return Result;
  Request.Unsaved = std::move(Commented);
  if (Error Failure = Lint(Request, After).moveInto(Result.Remaining))
    return Failure;
  if (After.CompilerErrors > Before.CompilerErrors)
    return createStringError("no file was changed, as the comments would bring compiler errors");
  return Result;
}

} // namespace cudalint::actions
