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

static bool lacksWrapper(const Finding &F) {
  // Only dropped statuses have a group; the check's other findings are about a solver's `info`.
  return F.Check == StatusCheck && !F.Group.empty() && F.Call && F.Fixes.empty();
}

/// The macros with one parameter that a file can see. One that opens or closes a block would spoil
/// the trials after it.
static std::set<std::string> candidateMacros(const workspace::File &From, const Overlays &Unsaved) {
  Regex Definition(R"(#[[:blank:]]*define[[:blank:]]+([[:alnum:]_]+)\([^,)]+\))");
  std::set<std::string> Names;
  for (const workspace::File *File : From.closure()) {
    if (File->IsTooLarge)
      continue;
    std::string Text = expectedToOptional(readText(File->Path, Unsaved)).value_or("");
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
static std::string trialFunction(StringRef Macro, StringRef StatusType, size_t Number) {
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
  std::set<std::pair<std::string, std::string>> FileStatusTypes;
  for (const Finding &F : make_filter_range(Findings, lacksWrapper))
    if (const api::Library *Owner =
            Project.Scopes.of(F.Where.File).table().libraryOfName(F.Call->Api);
        Owner && !Owner->StatusTypes.empty() && Project.Files.find(F.Where.File))
      FileStatusTypes.emplace(F.Where.File, Owner->StatusTypes.back());
  Overlays Trials;
  size_t Count = 0;
  for (const auto &[Path, StatusType] : FileStatusTypes)
    for (const std::string &Macro : candidateMacros(*Project.Files.find(Path), Request.Unsaved))
      Trials[Path] += trialFunction(Macro, StatusType, Count++);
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
  Expected<driver::Outcome> Linted = driver::run(Request, Quiet);
  if (!Linted)
    return Linted.takeError();
  std::map<report::Span, std::vector<report::Fix>> FixesByLocation;
  for (Finding &F : Linted->Report.Findings)
    if (F.Check == StatusCheck)
      FixesByLocation[F.Where] = std::move(F.Fixes);
  for (Finding &F : make_filter_range(Findings, lacksWrapper))
    F.Fixes = FixesByLocation[F.Where];
  return Error::success();
}

} // namespace cudalint::actions
