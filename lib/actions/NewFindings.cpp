#include "actions/NewFindings.h"

#include "actions/SideRun.h"
#include "driver/SourceTexts.h"
#include "report/Matching.h"
#include "report/Repeats.h"
#include "support/Paths.h"
#include "workspace/Tree.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <set>

using namespace llvm;

namespace cudalint::actions {

static Expected<report::Baseline> findingsOf(PastFiles Past, workspace::LintRequest Request,
                                             RunObserver &Observer) {
  // Text that is unsaved now, and that the revision does not differ in, was as it is on disk.
  Request.Unsaved = std::move(Past.Texts);
  Request.Aliases = Past.FormerPaths;
  // No walk comes upon a deleted file, and its code may have moved to one that is linted.
  for (const std::string &Path : Past.Deleted)
    if (!is_contained({FileKind::Other, FileKind::Ptx}, kindOf(Path)))
      Request.Paths.push_back(Path);
  SideRun Quiet(Observer);
  Expected<driver::Outcome> Then = driver::run(Request, Quiet);
  if (!Then)
    return Then.takeError();

  report::Sources Text = driver::sourceTexts(Request.Unsaved);
  report::Baseline Known = report::makeBaseline(Then->Report.Findings, Text);
  StringSet<> Deleted(from_range, Past.Deleted);
  for (report::KnownFinding &Entry : Known) {
    Entry.WasLookedFor = true;
    Entry.IsFileGone = Deleted.contains(Entry.File);
    if (Entry.IsFileGone && Past.FormerPaths.contains(Entry.File))
      Entry.File = Past.FormerPaths[Entry.File];
  }
  return Known;
}

Expected<std::vector<Revision>> findRevisions(const workspace::LintRequest &Request,
                                              StringRef Ref) {
  // A hook may have `GIT_DIR` set, and git then takes the folder that it runs in for the top one.
  std::set<std::string> Folders;
  for (StringRef Given :
       sys::Process::GetEnv("GIT_DIR") ? ArrayRef(Request.Folder) : ArrayRef(Request.Paths)) {
    std::string Path = realPath(absolutePath(Given, Request.Folder));
    while (Path.size() > 1 && !sys::fs::is_directory(Path))
      Path = sys::path::parent_path(Path).str();
    Folders.insert(std::move(Path));
  }
  std::vector<Revision> Found;
  for (const std::string &Folder : Folders)
    if (none_of(Found, [&](const Revision &Outer) { return isWithin(Folder, Outer.Root); }))
      if (Error Failure = findRevision(Folder, Ref).moveInto(Found.emplace_back()))
        return Failure;
  return Found;
}

Expected<driver::Outcome> runSince(ArrayRef<Revision> Revisions,
                                   const workspace::LintRequest &Request, RunObserver &Observer) {
  workspace::LintRequest Unfolded = Request;
  Unfolded.FoldsRepeats = false;
  Expected<driver::Outcome> Now = driver::run(Unfolded, Observer);
  if (!Now || Now->Report.Findings.empty())
    return Now;
  Expected<PastFiles> Past = readPast(Revisions, Now->Files, Request.PerFile);
  if (!Past)
    return createStringError("--diff: " + toString(Past.takeError()));
  Expected<report::Baseline> Known = findingsOf(std::move(*Past), std::move(Unfolded), Observer);
  if (!Known)
    return Known.takeError();

  report::Sources Text = driver::sourceTexts(Request.Unsaved);
  Now->OldFindings += report::removeKnown(Now->Report.Findings, *Known, Text).OldFindings;
  if (Request.FoldsRepeats)
    report::foldRepeats(Now->Report.Findings);
  return Now;
}

} // namespace cudalint::actions
