#include "actions/ApplyFixes.h"

#include "actions/Dependents.h"
#include "actions/MacroTrials.h"
#include "actions/SideRun.h"
#include "actions/Splice.h"
#include "driver/SourceTexts.h"
#include "support/Paths.h"
#include "workspace/Project.h"
#include "workspace/Survey.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace llvm;
using cudalint::report::Finding;

namespace cudalint::actions {
namespace {

/// Only fixes that undo each other would need more.
constexpr unsigned MaxRounds = 32;

/// No fix adds or removes a line, so this names the same fault from one round to the next.
using FindingKey = std::tuple<std::string, uint32_t, std::string, report::Severity>;

FindingKey keyOf(const Finding &F) { return {F.Where.File, F.Where.Line, F.Check, F.Level}; }

/// The tree with some fixes applied, and what linting it gives.
struct Version {
  Overlays Texts;
  driver::Outcome Linted;
  size_t CompilerErrors = 0;

  /// How many findings there are of each check on each line.
  std::map<FindingKey, size_t> Counts;

  size_t countOf(const FindingKey &Key) const {
    auto It = Counts.find(Key);
    return It == Counts.end() ? 0 : It->second;
  }

  bool isNoWorseThan(const Version &Before) const {
    auto Unfinished = [](const Version &V) {
      const report::Report &Result = V.Linted.Report;
      return Result.count(report::FileStatus::Failed) + Result.count(report::FileStatus::Partial);
    };
    return CompilerErrors <= Before.CompilerErrors && Unfinished(*this) <= Unfinished(Before) &&
           all_of(Counts,
                  [&](const auto &Entry) { return Entry.second <= Before.countOf(Entry.first); });
  }
};

Expected<Version> lintWith(Linter Lint, workspace::LintRequest Request, Overlays Texts,
                           SideRun Observer) {
  Request.Unsaved = Texts;
  Expected<driver::Outcome> Linted = Lint(Request, Observer);
  if (!Linted)
    return Linted.takeError();
  Version Result{std::move(Texts), std::move(*Linted), Observer.CompilerErrors};
  for (const Finding &F : Result.Linted.Report.Findings)
    ++Result.Counts[keyOf(F)];
  return Result;
}

/// A fix to try, and the finding that it should remove.
struct Candidate {
  const Finding *Target;
  const report::Fix *Fix;
};

class FixApplier {
public:
  FixApplier(workspace::LintRequest Request, bool TakesUnsafeFixes, Linter Lint,
             RunObserver &Observer)
      : Request(std::move(Request)), TakesUnsafeFixes(TakesUnsafeFixes), Lint(Lint),
        Observer(Observer) {
    this->Request.FoldsRepeats = false;
  }

  Expected<FixedFiles> run() {
    if (Error Failure = lint({}).moveInto(Current))
      return Failure;
    for (unsigned Round = 0; Round < MaxRounds; ++Round) {
      Request.Unsaved = Current.Texts;
      if (chooseBatch().empty())
        if (Error Failure = tryUnusedMacros(Current.Linted.Report.Findings, Request, Observer))
          return Failure;
      std::vector<Candidate> Batch = chooseBatch();
      if (Batch.empty())
        break;
      if (Error Failure = applyAll(Batch))
        return Failure;
    }
    for (const auto &[Path, Bytes] : Current.Texts)
      if (Bytes != Originals[Path])
        Result.Files[Path.str()] = {Originals[Path], Bytes};
    Result.Remaining = std::move(Current.Linted);
    return std::move(Result);
  }

private:
  Expected<Version> lint(Overlays Texts) {
    SideRun Errors(Observer, /*ForwardsAll=*/Texts.empty());
    return lintWith(Lint, Request, std::move(Texts), Errors);
  }

  /// A fix for each finding that has one, as far as they do not touch each other.
  std::vector<Candidate> chooseBatch() {
    report::Sources Text = driver::sourceTexts(Current.Texts);
    report::FixSet Compatible(Text);
    std::vector<Candidate> Batch;
    for (const Finding &F : Current.Linted.Report.Findings) {
      auto It =
          find_if(F.Fixes, [&](const report::Fix &Fix) { return Fix.IsSafe || TakesUnsafeFixes; });
      if (It != F.Fixes.end() && !RejectedKeys.contains(keyOf(F)) && Compatible.add(*It))
        Batch.push_back({&F, &*It});
    }
    return Batch;
  }

  Expected<Overlays> textsWith(ArrayRef<Candidate> Fixes) {
    report::Sources Text = driver::sourceTexts(Current.Texts);
    report::FixSet Compatible(Text);
    for (const Candidate &Item : Fixes)
      Compatible.add(*Item.Fix);
    Overlays Texts = Current.Texts;
    for (const auto &[Path, Splices] : Compatible.splices()) {
      Error Failure =
          Originals.contains(Path) ? Error::success() : readFile(Path).moveInto(Originals[Path]);
      std::string &Bytes = Texts.try_emplace(Path, Originals[Path]).first->second;
      if (!Failure)
        Failure = spliceEncoded(Bytes, Splices).moveInto(Bytes);
      if (Failure)
        return createStringError(report::relativePath(Path, Request.Folder) + " " +
                                 toString(std::move(Failure)));
    }
    return Texts;
  }

  /// Whether the edits add no finding or compiler error to files outside the request. A fixed
  /// header or wrapper also affects those, as when a commit hook names just one file.
  Expected<bool> isSafeForDependents(const Version &Trial) {
    if (!Project) {
      if (Error Failure = workspace::LoadedProject::open(Request, Quiet, Store).moveInto(Project))
        return Failure;
      workspace::surveyTree(*Project);
    }
    std::vector<const workspace::File *> Changed;
    for (StringRef Path : Trial.Texts.keys())
      if (const workspace::File *Edited = Project->Files.find(Path))
        Changed.push_back(Edited);
    workspace::LintRequest Others = Request;
    Others.UsesBaseline = false;
    Others.Paths.clear();
    for (const workspace::File *Dependent : dependentsOf(Changed, Project->Files))
      if (!Dependent->IsRequested)
        Others.Paths.push_back(Dependent->Path);
    if (Others.Paths.empty())
      return true;
    Expected<Version> Before = lintWith(driver::run, Others, Current.Texts, SideRun(Observer));
    Expected<Version> After =
        Before ? lintWith(driver::run, Others, Trial.Texts, SideRun(Observer)) : Before.takeError();
    if (!After)
      return After.takeError();
    return After->isNoWorseThan(*Before);
  }

  Expected<bool> isBetter(const Version &Trial, ArrayRef<Candidate> Fixes) {
    auto IsFixed = [&](const Candidate &Item) {
      return Trial.countOf(keyOf(*Item.Target)) < Current.countOf(keyOf(*Item.Target));
    };
    if (!all_of(Fixes, IsFixed) || !Trial.isNoWorseThan(Current))
      return false;
    return isSafeForDependents(Trial);
  }

  /// Tries the whole batch. If that is rejected, bisects it, trying each half on top of the fixes
  /// accepted so far.
  Error applyAll(ArrayRef<Candidate> Batch) {
    std::vector<Candidate> Accepted;
    std::optional<Version> Best;
    for (SmallVector<ArrayRef<Candidate>> Pending{Batch}; !Pending.empty();) {
      ArrayRef<Candidate> Part = Pending.pop_back_val();
      std::vector<Candidate> Fixes = Accepted;
      append_range(Fixes, Part);
      Expected<Overlays> Texts = textsWith(Fixes);
      Expected<Version> Trial = Texts ? lint(std::move(*Texts)) : Texts.takeError();
      Expected<bool> IsBetter = Trial ? isBetter(*Trial, Fixes) : Trial.takeError();
      if (!IsBetter)
        return IsBetter.takeError();
      if (*IsBetter) {
        Accepted = std::move(Fixes);
        Best = std::move(*Trial);
      } else if (Part.size() > 1) {
        Pending.append({Part.drop_front(Part.size() / 2), Part.take_front(Part.size() / 2)});
      } else {
        RejectedKeys.insert(keyOf(*Part.front().Target));
        Result.Rejected.push_back(*Part.front().Target);
      }
    }
    Result.Fixes += Accepted.size();
    if (Best)
      Current = std::move(*Best);
    return Error::success();
  }

  workspace::LintRequest Request;
  bool TakesUnsafeFixes;
  Linter Lint;
  RunObserver &Observer;
  SideRun Quiet{Observer};
  Cache Store{Request.CacheFolder, uint64_t{Request.CacheMegabytes} << 20};
  std::unique_ptr<workspace::LoadedProject> Project;
  Version Current;
  StringMap<std::string> Originals;
  std::set<FindingKey> RejectedKeys;
  FixedFiles Result;
};

} // namespace

Expected<FixedFiles> applyFixes(workspace::LintRequest Request, bool TakesUnsafeFixes, Linter Lint,
                                RunObserver &Observer) {
  return FixApplier(std::move(Request), TakesUnsafeFixes, Lint, Observer).run();
}

} // namespace cudalint::actions
