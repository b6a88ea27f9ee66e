#include "driver/FileStatus.h"

#include "driver/CudaUse.h"
#include "workspace/UnreadCuda.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using cudalint::report::FileReport;
using cudalint::report::FileStatus;

namespace cudalint::driver {
namespace {

constexpr unsigned MaxCausesListed = 3;

/// One unit's sight of a file.
struct View {
  const Unit *Reader;
  const Coverage *Seen;

  bool isOwn() const { return Reader->path() == Seen->Path; }
};

void addReason(FileReport &Entry, StringRef Reason) {
  if (!Reason.empty() && !StringRef(Entry.Reason).contains(Reason))
    Entry.Reason += (Entry.Reason.empty() ? "" : "; ") + Reason.str();
}

/// A call counts as seen if any unit saw it, and as inactive if all found it so.
void countCalls(ArrayRef<View> Views, FileReport &Entry) {
  DenseSet<uint32_t> Written, Seen;
  DenseMap<uint32_t, size_t> Inactive;
  for (const View &Next : Views) {
    Written.insert_range(Next.Seen->Written);
    Seen.insert_range(Next.Seen->Seen);
    for (uint32_t Offset : Next.Seen->Inactive)
      ++Inactive[Offset];
  }
  Entry.CallsWritten = Written.size();
  Entry.CallsSeen = Seen.size();
  Entry.CallsInactive = count(make_second_range(Inactive), Views.size());
}

FileReport uniteViews(StringRef Path, ArrayRef<View> Views, const workspace::File *Known) {
  FileReport Entry{Path.str()};
  countCalls(Views, Entry);
  // A source is judged by its own unit, and a header by the one that understood it best.
  const View &Best = *max_element(Views, [](const View &Left, const View &Right) {
    return std::tuple(Left.isOwn(), Left.Seen->Problem.empty(), Left.Seen->Seen.size()) <
           std::tuple(Right.isOwn(), Right.Seen->Problem.empty(), Right.Seen->Seen.size());
  });
  if (!Best.Seen->Problem.empty())
    Entry.Status = FileStatus::Partial;
  addReason(Entry, Best.Seen->Problem);
  if (Entry.CallsInactive)
    addReason(Entry, Best.Seen->InactiveReason);
  if (Known)
    for (const frontend::GuardMacro &Guard : Known->Facts.Scan.Guards)
      if (Guard.Calls && is_contained(Best.Reader->Command.AssumedMacros, Guard.Name))
        Entry.AssumedMacros.push_back(Guard.Name);
  return Entry;
}

FileReport unreadEntry(StringRef Path, StringRef Reason) {
  return {.File = Path.str(),
          .Status = FileStatus::Skipped,
          .Reason = Reason.str(),
          .HasUnreadCuda = true};
}

class ReportMaker {
public:
  ReportMaker(const workspace::LoadedProject &Project, const Units &Parsed)
      : Project(Project), Parsed(Parsed) {
    for (const Unit &Reader : make_second_range(Parsed))
      for (const Coverage &Seen : Reader.Summary.Covered) {
        Views[Seen.Path].push_back({&Reader, &Seen});
        if (Project.Files.find(Reader.path())->isLinted() && !isExcluded(Seen.Path))
          InScope.insert(Seen.Path);
      }
    for (const workspace::File &Next : Project.Files.files())
      if (Next.isLinted())
        InScope.insert(Next.Path);
  }

  report::Report make(Analysed Found) {
    std::map<std::string, FileReport> Entries;
    for (const workspace::File &Next : Project.Files.files())
      if (Next.IsRequested)
        Entries.emplace(Next.Path, entryFor(Next));
    for (StringRef Path : InScope.keys())
      if (!Entries.contains(Path.str()))
        if (FileReport Entry = uniteViews(Path, Views[Path], Project.Files.find(Path));
            Entry.CallsWritten)
          Entries.emplace(Path, std::move(Entry));
    for (const std::string &Path : Project.Files.otherFiles())
      if (!Views.contains(Path) && !isExcluded(Path))
        if (StringRef Reason = workspace::whyUnread(Path, Project); !Reason.empty())
          Entries.emplace(Path, unreadEntry(Path, Reason));

    auto Lower = [&](ArrayRef<lint::Shortfall> Causes, FileStatus Status) {
      StringMap<unsigned> Counts;
      for (const lint::Shortfall &Cause : Causes) {
        auto Entry = Entries.find(Cause.File);
        if (Entry == Entries.end() || Entry->second.Status == FileStatus::Skipped)
          continue;
        Entry->second.Status = std::max(Entry->second.Status, Status);
        if (!StringRef(Entry->second.Reason).contains(Cause.Reason))
          addReason(Entry->second, ++Counts[Cause.File] <= MaxCausesListed
                                       ? StringRef(Cause.Reason)
                                       : "and more of the kind");
      }
    };
    Lower(Found.Shortfalls, FileStatus::Partial);
    Lower(Found.Failures, FileStatus::Failed);

    report::Report Result{std::move(Found.Findings)};
    Result.HasCheckedCuda = any_of(make_second_range(Parsed), checksCuda);
    erase_if(Result.Findings, [&](const report::Finding &Next) { return !isWanted(Next); });
    for (FileReport &Entry : make_second_range(Entries))
      Result.Files.push_back(std::move(Entry));
    return Result;
  }

private:
  bool isExcluded(StringRef Path) const {
    const workspace::File *Known = Project.Files.find(Path);
    return Known ? Known->IsExcluded : Project.Scopes.excludes(Path);
  }

  bool isWanted(const report::Finding &Found) const {
    auto IsInScope = [&](const auto &Placed) { return InScope.contains(Placed.Where.File); };
    return !isExcluded(Found.Where.File) && (IsInScope(Found) || any_of(Found.Notes, IsInScope) ||
                                             (Found.Call && InScope.contains(Found.Call->File)));
  }

  FileReport entryFor(const workspace::File &Requested) {
    if (Requested.IsExcluded)
      return {Requested.Path, FileStatus::Skipped, "excluded"};
    auto Own = Parsed.find(Requested.Path);
    const std::string &Failure = Own == Parsed.end() ? Requested.Failure : Own->second.Failure;
    // A header of that size is a table of data, which should not stop every run of its project.
    if (Requested.IsTooLarge && Requested.Kind == FileKind::Header)
      return {Requested.Path, FileStatus::Partial, Failure};
    if (!Failure.empty())
      return {Requested.Path, FileStatus::Failed, Failure, Requested.Facts.Calls};
    ArrayRef<View> Seen = Views[Requested.Path];
    if (!Seen.empty())
      return uniteViews(Requested.Path, Seen, &Requested);
    if (StringRef Reason = workspace::whyUnread(Requested); !Reason.empty())
      return unreadEntry(Requested.Path, Reason);
    return {Requested.Path, FileStatus::Skipped, "uses no CUDA"};
  }

  const workspace::LoadedProject &Project;
  const Units &Parsed;
  StringMap<std::vector<View>> Views;
  StringSet<> InScope;
};

} // namespace

report::Report makeReport(const workspace::LoadedProject &Project, const Units &Parsed,
                          Analysed Found) {
  return ReportMaker(Project, Parsed).make(std::move(Found));
}

} // namespace cudalint::driver
