#include "actions/MacroTrials.h"

#include "actions/SideRun.h"
#include "driver/Run.h"
#include "workspace/Project.h"
#include "workspace/Survey.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

#include <set>

using namespace llvm;
using cudalint::report::Finding;

namespace cudalint::actions {

constexpr StringLiteral StatusCheck = "cuda-unchecked-status";

static bool lacksWrapper(const Finding &Found) {
  // Only dropped statuses have a group; the check's other findings are about a solver's `info`.
  return Found.Check == StatusCheck && !Found.Group.empty() && Found.Call && Found.Fixes.empty();
}

/// The macros with one parameter that a file can see. One that opens or closes a block would spoil
/// the trials after it.
static std::set<std::string> candidates(const workspace::File &From, const Overlays &Unsaved) {
  Regex Definition(R"(#[[:blank:]]*define[[:blank:]]+([[:alnum:]_]+)\([^,)]+\))");
  std::set<std::string> Names;
  for (const workspace::File *Read : From.closure()) {
    if (Read->IsTooLarge)
      continue;
    std::string Text = expectedToOptional(readText(Read->Path, Unsaved)).value_or("");
    for (size_t Begin = 0, End = 0; End < Text.size(); Begin = End) {
      do
        End = std::min(Text.find('\n', End), Text.size() - 1) + 1;
      while (End < Text.size() &&
             StringRef(Text).slice(Begin, End).drop_back().rtrim('\r').ends_with("\\"));
      StringRef Line = StringRef(Text).slice(Begin, End);
      if (SmallVector<StringRef> Parts; Line.contains("define") && Definition.match(Line, &Parts) &&
                                        Line.count('{') == Line.count('}'))
        Names.insert(Parts[1].str());
    }
  }
  return Names;
}

/// Each trial is a function of its own, so that one that does not compile costs no other. A header
/// may be read twice, hence the guard.
static std::string trial(StringRef Macro, StringRef StatusType, size_t Number) {
  return formatv("\n\n#if defined({0}) && !defined(CUDA_LINT_TRIAL_{2})\n"
                 "#define CUDA_LINT_TRIAL_{2}\n"
                 "{1} cuda_lint_status_{2}(void);\n"
                 "void cuda_lint_trial_{2}(void) {{ {0}(cuda_lint_status_{2}()); }\n"
                 "#endif\n",
                 Macro, StatusType, Number);
}

/// The text to append to each file that has something to try.
static Expected<Overlays> writeTrials(ArrayRef<Finding> Findings,
                                      const workspace::LintRequest &Request,
                                      RunObserver &Observer) {
  Cache Store(Request.CacheFolder, uint64_t{Request.CacheMegabytes} << 20);
  Expected<std::unique_ptr<workspace::LoadedProject>> Opened =
      workspace::LoadedProject::open(Request, Observer, Store);
  if (!Opened)
    return Opened.takeError();
  workspace::LoadedProject &Project = **Opened;
  workspace::surveyTree(Project);
  std::set<std::pair<std::string, std::string>> Wanted;
  for (const Finding &Found : make_filter_range(Findings, lacksWrapper))
    if (const api::Library *Owner =
            Project.Scopes.of(Found.Where.File).table().libraryOfName(Found.Call->Api);
        Owner && !Owner->StatusTypes.empty() && Project.Files.find(Found.Where.File))
      Wanted.emplace(Found.Where.File, Owner->StatusTypes.back());
  Overlays Trials;
  size_t Count = 0;
  for (const auto &[Path, StatusType] : Wanted)
    for (const std::string &Macro : candidates(*Project.Files.find(Path), Request.Unsaved))
      Trials[Path] += trial(Macro, StatusType, Count++);
  return Trials;
}

Error tryUnusedMacros(MutableArrayRef<Finding> Findings, workspace::LintRequest Request,
                      RunObserver &Observer) {
  if (none_of(Findings, lacksWrapper))
    return Error::success();
  SideRun Quiet(Observer);
  Expected<Overlays> Trials = writeTrials(Findings, Request, Quiet);
  if (!Trials || Trials->empty())
    return Trials.takeError();
  for (const auto &[Path, Appended] : *Trials) {
    std::string Text = expectedToOptional(readText(Path, Request.Unsaved)).value_or("");
    Request.Unsaved[Path] = Text + Appended;
  }
  Request.FoldsRepeats = Request.UsesBaseline = false;
  Expected<driver::Outcome> Tried = driver::run(Request, Quiet);
  if (!Tried)
    return Tried.takeError();
  std::map<report::Span, std::vector<report::Fix>> Offered;
  for (Finding &Found : Tried->Report.Findings)
    if (Found.Check == StatusCheck)
      Offered[Found.Where] = std::move(Found.Fixes);
  for (Finding &Found : make_filter_range(Findings, lacksWrapper))
    Found.Fixes = Offered[Found.Where];
  return Error::success();
}

} // namespace cudalint::actions
