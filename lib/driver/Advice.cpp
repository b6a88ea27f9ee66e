#include "driver/Advice.h"

#include "driver/Causes.h"
#include "driver/CudaUse.h"
#include "workspace/StrayHeaders.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using cudalint::report::FileStatus;

namespace cudalint::driver {
namespace {

/// Flags that may help, and the files that they may help.
struct Proposal {
  enum Aims : uint8_t { MendErrors, FindHeaders, EnableCalls };

  Aims Aim = MendErrors;
  std::vector<ReportedFile> Files;
  /// As `NAME` or `NAME=VALUE`.
  std::vector<std::string> Macros;
  /// For FindHeaders, the folder and the missing headers that it holds.
  std::string Folder;
  SetVector<StringRef> Headers;
  /// The file that they are tried on, and its unit as parsed with them.
  ReportedFile Sample{};
  Unit Trial;
};

const CoveredFile *findCovered(const Unit &Parsed, StringRef Path) {
  auto Found = std::ranges::find(Parsed.Summary.Covered, Path, &CoveredFile::Path);
  return Found == Parsed.Summary.Covered.end() ? nullptr : &*Found;
}

/// A unit's main file is charged with all its errors.
uint32_t errorCount(const Unit &Parsed) {
  const CoveredFile *Main = findCovered(Parsed, Parsed.path());
  return Main ? Main->ErrorCount : 0;
}

/// Groups the files by the macros that they lack. One that the user has undefined is not proposed.
std::vector<Proposal> proposeMacros(ArrayRef<ReportedFile> Files, Proposal::Aims Aim,
                                    std::vector<std::string> CoveredFile::*Lacked) {
  std::map<std::vector<std::string>, std::vector<ReportedFile>> ByMacros;
  for (const ReportedFile &File : Files) {
    const std::vector<std::string> &Macros = File.Seen.File->*Lacked;
    auto IsRefused = [&](StringRef Macro) {
      return is_contained(File.Seen.Reader->Command.Request.Flags,
                          ("-U" + flags::macroName(Macro)).str());
    };
    if (!Macros.empty() && none_of(Macros, IsRefused))
      ByMacros[Macros].push_back(File);
  }
  std::vector<Proposal> Proposals;
  for (auto &[Macros, Lacking] : ByMacros)
    Proposals.push_back({Aim, std::move(Lacking), Macros});
  return Proposals;
}

void proposeFolders(ArrayRef<ReportedFile> Files, const workspace::Tree &Tree,
                    std::vector<Proposal> &Proposals) {
  workspace::StrayHeaders Search(Tree);
  std::map<std::string, Proposal> ByFolder;
  for (const ReportedFile &File : Files)
    for (StringRef Header : File.Seen.File->MissingHeaders) {
      std::string Folder = Search.folderWith(Header).str();
      if (Folder.empty())
        continue;
      Proposal &Found = ByFolder[Folder];
      Found.Aim = Proposal::FindHeaders;
      Found.Folder = Folder;
      Found.Headers.insert(Header);
      if (Found.Files.empty() || Found.Files.back().Entry != File.Entry)
        Found.Files.push_back(File);
    }
  std::ranges::move(make_second_range(ByFolder), std::back_inserter(Proposals));
}

/// Most trees have code that is rightly switched off, so only the largest part of it is tried.
std::optional<Proposal> proposeForInactiveCalls(report::Report &Result, const FileViews &Views,
                                                const workspace::Tree &Tree) {
  std::vector<ReportedFile> Files;
  for (report::FileReport &Entry : Result.Files)
    // For a header that is only included, the advice is not worth a second parse.
    if (const workspace::File *Known = Tree.find(Entry.File);
        Known && Known->isLinted() && Entry.Status == FileStatus::Analysed && Entry.CallsInactive)
      Files.push_back({&Entry, Views.best(Entry.File)});
  std::vector<Proposal> All =
      proposeMacros(Files, Proposal::EnableCalls, &CoveredFile::EnablingMacros);
  if (All.empty())
    return std::nullopt;
  return std::move(*std::ranges::max_element(All, {}, [](const Proposal &Candidate) {
    size_t Inactive = 0;
    for (const ReportedFile &File : Candidate.Files)
      Inactive += File.Entry->CallsInactive;
    return Inactive;
  }));
}

class Adviser {
public:
  Adviser(const workspace::LoadedProject &Project, UnitStore &Store, WorkerPool &Pool)
      : Project(Project), Store(Store), Pool(Pool) {}

  Error run(MutableArrayRef<Proposal> Proposals) {
    std::vector<Unit *> Stale;
    for (Proposal &Next : Proposals) {
      prepare(Next);
      if (!Store.recall(Next.Trial))
        Stale.push_back(&Next.Trial);
    }
    if (Error Failure = parse(Stale))
      return Failure;
    for (const Proposal &Tried : Proposals)
      if (std::string Effect = effectOf(Tried); !Effect.empty())
        advise(Tried, Effect);
    return Error::success();
  }

private:
  /// A folder outside the project holds a library, whose code is not the user's to lint.
  bool isInProject(StringRef Folder) const {
    return any_of(Project.Files.roots(), [&](StringRef Root) { return isWithin(Folder, Root); });
  }

  /// The sample is a file with little else wrong, so that the effect shows, and quick to parse.
  void prepare(Proposal &Next) const {
    Next.Sample = *std::ranges::min_element(Next.Files, {}, [](const ReportedFile &File) {
      return std::tuple(!File.Seen.isMainFile(), File.Seen.File->MissingHeaders.size(),
                        File.Seen.Reader->Summary.IrSize);
    });
    Next.Trial.Command = Next.Sample.Seen.Reader->Command;
    frontend::ParseRequest &Request = Next.Trial.Command.Request;
    append_range(Request.Macros, Next.Macros);
    if (!Next.Folder.empty())
      append_values(Request.Flags, isInProject(Next.Folder) ? "-I" : "-isystem", Next.Folder);
  }

  Error parse(ArrayRef<Unit *> Trials) {
    if (Trials.empty())
      return Error::success();
    return Pool.run(
        {"trying flags", Trials.size(), Project.Jobs, Project.Request.PerFile},
        [&](size_t Task) {
          return Store.parse(Trials[Task]->Command, /*Waits=*/true,
                             /*EndsProcess=*/Project.Request.UsesWorkers);
        },
        [&](size_t Task, Expected<std::string> Bytes) {
          Store.accept(*Trials[Task], std::move(Bytes));
        });
  }

  /// What became of the sample; empty if it is no better. To leave out CUDA code is no cure.
  static std::string effectOf(const Proposal &Tried) {
    const Unit &Reader = *Tried.Sample.Seen.Reader;
    const CoveredFile &Before = *Tried.Sample.Seen.File;
    const CoveredFile *After = findCovered(Tried.Trial, Before.Path);
    if (!After || errorCount(Tried.Trial) > errorCount(Reader) ||
        callsSeen(Tried.Trial) < callsSeen(Reader))
      return "";
    if (Tried.Aim == Proposal::EnableCalls) {
      size_t Old = Tried.Sample.Entry->CallsSeen, New = After->SeenCalls.size();
      return New > Old
                 ? formatv("has {0} CUDA call{1} seen, not {2}", New, New == 1 ? "" : "s", Old)
                       .str()
                 : "";
    }
    if (After->Problem.empty())
      return "parses in full";
    if (After->ErrorCount >= Before.ErrorCount)
      return "";
    return formatv("has {0} compiler error{1}, not {2}", After->ErrorCount,
                   After->ErrorCount == 1 ? "" : "s", Before.ErrorCount);
  }

  /// As the user would type them.
  std::string flagsOf(const Proposal &Tried) const {
    std::string Text = "--";
    for (const std::string &Macro : Tried.Macros)
      Text += " -D" + Macro;
    if (Tried.Folder.empty())
      return Text;
    if (isInProject(Tried.Folder))
      return Text + " -I" + report::relativePath(Tried.Folder, Project.Request.Folder);
    return Text + " -isystem " + Tried.Folder;
  }

  void advise(const Proposal &Tried, StringRef Effect) const {
    std::string Advice =
        formatv("with '{0}', {1} {2}", flagsOf(Tried),
                report::relativePath(Tried.Sample.Entry->File, Project.Request.Folder), Effect);
    // Files that parse in full are not grouped, so each would repeat the advice.
    if (Tried.Aim == Proposal::EnableCalls) {
      Tried.Sample.Entry->Advice = Advice;
      return;
    }
    std::string Cause = Tried.Aim == Proposal::MendErrors
                            ? describeErrors(*Tried.Sample.Seen.File)
                            : describeMissing(Tried.Headers.getArrayRef());
    for (const ReportedFile &File : Tried.Files)
      if (File.Entry->Advice.empty()) {
        File.Entry->Advice = Advice;
        File.Entry->Cause = Cause;
      }
  }

  const workspace::LoadedProject &Project;
  UnitStore &Store;
  WorkerPool &Pool;
};

} // namespace

Error tryAdvice(report::Report &Result, const Units &Parsed, const FileViews &Views,
                const workspace::LoadedProject &Project, UnitStore &Store, WorkerPool &Pool) {
  std::vector<ReportedFile> Partial = unexplainedFiles(Result, Views);
  std::vector<Proposal> Proposals =
      proposeMacros(Partial, Proposal::MendErrors, &CoveredFile::LackedMacros);
  proposeFolders(Partial, Project.Files, Proposals);
  std::ranges::sort(Proposals, {}, [](const Proposal &Next) {
    return std::tuple(-std::ssize(Next.Files), Next.Folder, Next.Macros);
  });
  if (std::optional<Proposal> Enabling = proposeForInactiveCalls(Result, Views, Project.Files))
    Proposals.push_back(std::move(*Enabling));

  size_t Allowed =
      std::min<size_t>(MinAdviceTrials + (Parsed.size() / UnitsPerAdviceTrial), MaxAdviceTrials);
  return Adviser(Project, Store, Pool).run(MutableArrayRef(Proposals).take_front(Allowed));
}

} // namespace cudalint::driver
