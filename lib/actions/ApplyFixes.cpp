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
using Fault = std::tuple<std::string, uint32_t, std::string, report::Severity>;

Fault lineOf(const Finding &Found) {
  return {Found.Where.File, Found.Where.Line, Found.Check, Found.Level};
}

/// The tree with some fixes applied, and what linting it gives.
struct Version {
  Overlays Texts;
  driver::Outcome Linted;
  size_t CompilerErrors = 0;

  /// How many findings there are of each check on each line.
  std::map<Fault, size_t> Counts;

  size_t countOf(const Fault &Wanted) const {
    auto Found = Counts.find(Wanted);
    return Found == Counts.end() ? 0 : Found->second;
  }

  bool isNoWorseThan(const Version &Before) const {
    auto Unfinished = [](const Version &Of) {
      const report::Report &Result = Of.Linted.Report;
      return Result.count(report::FileStatus::Failed) + Result.count(report::FileStatus::Partial);
    };
    return CompilerErrors <= Before.CompilerErrors && Unfinished(*this) <= Unfinished(Before) &&
           all_of(Counts,
                  [&](const auto &Entry) { return Entry.second <= Before.countOf(Entry.first); });
  }
};

Expected<Version> lintWith(Linter Lint, workspace::LintRequest Request, Overlays Texts,
                           SideRun Errors) {
  Request.Unsaved = Texts;
  Expected<driver::Outcome> Linted = Lint(Request, Errors);
  if (!Linted)
    return Linted.takeError();
  Version Result{std::move(Texts), std::move(*Linted), Errors.CompilerErrors};
  for (const Finding &Found : Result.Linted.Report.Findings)
    ++Result.Counts[lineOf(Found)];
  return Result;
}

struct Candidate {
  const Finding *Found;
  const report::Fix *Offered;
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
      if (choose().empty())
        if (Error Failure = tryUnusedMacros(Current.Linted.Report.Findings, Request, Observer))
          return Failure;
      std::vector<Candidate> Batch = choose();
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
    SideRun Errors(Observer, /*TellsAll=*/Texts.empty());
    return lintWith(Lint, Request, std::move(Texts), Errors);
  }

  /// A fix for each finding that has one, as far as they do not touch each other.
  std::vector<Candidate> choose() {
    report::Sources Text = driver::sourceTexts(Current.Texts);
    report::FixSet Together(Text);
    std::vector<Candidate> Batch;
    for (const Finding &Found : Current.Linted.Report.Findings) {
      auto Offered = find_if(
          Found.Fixes, [&](const report::Fix &Tried) { return Tried.IsSafe || TakesUnsafeFixes; });
      if (Offered != Found.Fixes.end() && !GivenUp.contains(lineOf(Found)) &&
          Together.add(*Offered))
        Batch.push_back({&Found, &*Offered});
    }
    return Batch;
  }

  Expected<Overlays> textsWith(ArrayRef<Candidate> Fixes) {
    report::Sources Text = driver::sourceTexts(Current.Texts);
    report::FixSet Together(Text);
    for (const Candidate &Next : Fixes)
      Together.add(*Next.Offered);
    Overlays Texts = Current.Texts;
    for (const auto &[Path, Splices] : Together.splices()) {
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

  /// A header or a wrapper serves files that were not asked for, as when a hook names one file.
  Expected<bool> sparesOtherFiles(const Version &Tried) {
    if (!Surveyed) {
      if (Error Failure = workspace::LoadedProject::open(Request, Quiet, Store).moveInto(Surveyed))
        return Failure;
      workspace::surveyTree(*Surveyed);
    }
    std::vector<const workspace::File *> Changed;
    for (StringRef Path : Tried.Texts.keys())
      if (const workspace::File *Edited = Surveyed->Files.find(Path))
        Changed.push_back(Edited);
    workspace::LintRequest Others = Request;
    Others.UsesBaseline = false;
    Others.Paths.clear();
    for (const workspace::File *Next : dependentsOf(Changed, Surveyed->Files))
      if (!Next->IsRequested)
        Others.Paths.push_back(Next->Path);
    if (Others.Paths.empty())
      return true;
    Expected<Version> Before = lintWith(driver::run, Others, Current.Texts, SideRun(Observer));
    Expected<Version> After =
        Before ? lintWith(driver::run, Others, Tried.Texts, SideRun(Observer)) : Before.takeError();
    if (!After)
      return After.takeError();
    return After->isNoWorseThan(*Before);
  }

  Expected<bool> isBetter(const Version &Tried, ArrayRef<Candidate> Fixes) {
    auto IsMended = [&](const Candidate &Next) {
      return Tried.countOf(lineOf(*Next.Found)) < Current.countOf(lineOf(*Next.Found));
    };
    if (!all_of(Fixes, IsMended) || !Tried.isNoWorseThan(Current))
      return false;
    return sparesOtherFiles(Tried);
  }

  /// Tries the whole batch, and where that fails each half on top of what has been kept.
  Error applyAll(ArrayRef<Candidate> Batch) {
    std::vector<Candidate> Kept;
    std::optional<Version> Best;
    for (SmallVector<ArrayRef<Candidate>> Pending{Batch}; !Pending.empty();) {
      ArrayRef<Candidate> Part = Pending.pop_back_val();
      std::vector<Candidate> Fixes = Kept;
      append_range(Fixes, Part);
      Expected<Overlays> Texts = textsWith(Fixes);
      Expected<Version> Tried = Texts ? lint(std::move(*Texts)) : Texts.takeError();
      Expected<bool> IsBetter = Tried ? isBetter(*Tried, Fixes) : Tried.takeError();
      if (!IsBetter)
        return IsBetter.takeError();
      if (*IsBetter) {
        Kept = std::move(Fixes);
        Best = std::move(*Tried);
      } else if (Part.size() > 1) {
        Pending.append({Part.drop_front(Part.size() / 2), Part.take_front(Part.size() / 2)});
      } else {
        GivenUp.insert(lineOf(*Part.front().Found));
        Result.Refused.push_back(*Part.front().Found);
      }
    }
    Result.Fixes += Kept.size();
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
  std::unique_ptr<workspace::LoadedProject> Surveyed;
  Version Current;
  StringMap<std::string> Originals;
  std::set<Fault> GivenUp;
  FixedFiles Result;
};

} // namespace

Expected<FixedFiles> applyFixes(workspace::LintRequest Request, bool TakesUnsafeFixes, Linter Lint,
                                RunObserver &Observer) {
  return FixApplier(std::move(Request), TakesUnsafeFixes, Lint, Observer).run();
}

} // namespace cudalint::actions
