#include "actions/Revision.h"

#include "actions/Commit.h"
#include "frontend/clang/scan/Directives.h"
#include "support/Git.h"
#include "support/Paths.h"
#include "workspace/Tree.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>

using namespace llvm;
using sys::path::filename;
using sys::path::parent_path;

namespace cudalint::actions {
namespace {

Expected<std::string> gitLine(StringRef Folder, ArrayRef<StringRef> Arguments) {
  Expected<std::string> Output = runGit(Folder, Arguments);
  return Output ? StringRef(*Output).rtrim('\n').str() : std::move(Output);
}

/// A compiler opens no file in a folder that is gone, so such a file moves up to one that is left.
std::string pathForDeleted(StringRef Path) {
  StringRef Folder = parent_path(Path);
  while (!sys::fs::is_directory(Folder))
    Folder = parent_path(Folder);
  return joinPath(Folder, join(split(Path.drop_front(Folder.size()).ltrim('/'), '/'), "%"));
}

class PastReader {
public:
  PastReader(ArrayRef<Revision> Revisions, ArrayRef<driver::ReadFile> CurrentFiles,
             const Limits &FileLimits)
      : Revisions(Revisions), CurrentFiles(CurrentFiles), MaxMegabytes(FileLimits.FileMegabytes) {}

  Expected<PastFiles> read() {
    for (const Revision &Base : Revisions)
      if (Error Failure = addCommit(Base))
        return Failure;
    StringSet<> ReadPaths;
    for (const driver::ReadFile &File : CurrentFiles) {
      ReadPaths.insert(File.Path);
      if (isNew(File))
        Past.Texts.try_emplace(File.Path);
    }
    // Data and documents can be many and large, so a file that is not code is restored only if a
    // restored file includes it.
    std::vector<std::string> Pending;
    for (const auto &[Path, Entry] : Entries)
      if (Entry.Kind == TreeEntry::File) {
        bool IsCode = ReadPaths.contains(Path) || kindOf(Path) != FileKind::Other;
        (IsCode ? Pending : OthersByName[filename(Path)]).push_back(Path);
      }
    while (!Pending.empty())
      if (Error Failure = restore(std::exchange(Pending, {}), Pending))
        return Failure;
    if (Error Failure = restoreLinks())
      return Failure;
    return std::move(Past);
  }

private:
  Error addCommit(const Revision &Base) {
    Expected<TreeEntries> Tree = listCommit(Base.Root, Base.Commit);
    if (!Tree)
      return Tree.takeError();
    auto Moved = listRenames(Base.Root, Base.Commit);
    if (!Moved)
      return Moved.takeError();
    Renames.merge(*Moved);
    for (const auto &[Path, Entry] : *Tree) {
      auto IsInside = [&](const driver::ReadFile &File) { return isWithin(File.Path, Path); };
      if (Entry.Kind == TreeEntry::Submodule && any_of(CurrentFiles, IsInside) &&
          sys::fs::exists(joinPath(Path, ".git")))
        if (Error Failure = addCommit({Path, Entry.Id}))
          return createStringError("in the submodule " + Path + ", " +
                                   toString(std::move(Failure)));
    }
    Entries.merge(*Tree);
    return Error::success();
  }

  /// Whether the file was added since the revision. A generated header or an outside library is
  /// assumed to be unchanged, unless it is linted.
  bool isNew(const driver::ReadFile &File) const {
    auto ContainsFile = [&](const Revision &Base) { return isWithin(File.Path, Base.Root); };
    auto Entry = Entries.find(File.Path);
    return (Entry == Entries.end() || Entry->second.Kind != TreeEntry::File) &&
           (File.IsRequested || (!File.IsIgnored && any_of(Revisions, ContainsFile)));
  }

  /// Records the old text of each file that has changed. Appends to `Included` the files, not code
  /// by their extension, that those texts include.
  Error restore(ArrayRef<std::string> Paths, std::vector<std::string> &Included) {
    std::vector<StringRef> Changed;
    std::vector<const TreeEntry *> Blobs;
    for (const std::string &Path : Paths) {
      std::optional<std::string> Bytes = expectedToOptional(readFile(Path, MaxMegabytes));
      if (!Bytes || !Entries[Path].matches(*Bytes)) {
        Changed.emplace_back(Path);
        Blobs.push_back(&Entries[Path]);
      }
    }
    Expected<std::vector<std::string>> Texts = readBlobs(Blobs, MaxMegabytes);
    if (!Texts)
      return Texts.takeError();
    for (auto [Path, Text] : zip_equal(Changed, *Texts)) {
      for (const frontend::IncludeDirective &Include : frontend::Directives(Text).Includes)
        append_range(Included, std::exchange(OthersByName[Include.FileName], {}));
      std::string CurrentPath = currentPathOf(Path, Text);
      if (CurrentPath != Path)
        Past.FormerPaths[CurrentPath] = Path;
      Past.Texts[CurrentPath] = std::move(Text);
    }
    return Error::success();
  }

  /// The path that a file of the old revision has today, following renames.
  std::string currentPathOf(StringRef Path, StringRef Text) {
    if (sys::fs::is_regular_file(Path))
      return realPath(Path);
    if (auto Renamed = Renames.find(Path.str());
        Renamed != Renames.end() && sys::fs::is_regular_file(Renamed->second))
      return Renamed->second;
    // Git knows nothing of a plain `mv`.
    if (NewByText.empty())
      for (const driver::ReadFile &File : CurrentFiles)
        if (isNew(File))
          NewByText[digest(expectedToOptional(readFile(File.Path, MaxMegabytes)).value_or(""))]
              .push_back(File.Path);
    std::vector<StringRef> &SameText = NewByText[digest(Text)];
    erase_if(SameText, [&](StringRef New) { return Past.FormerPaths.contains(New); });
    auto SameName =
        find_if(SameText, [&](StringRef New) { return filename(New) == filename(Path); });
    if (!SameText.empty())
      return (SameName == SameText.end() ? SameText.front() : *SameName).str();
    return Past.Deleted.emplace_back(pathForDeleted(Path));
  }

  /// Overlays are keyed by resolved path, so if a symbolic link has changed, its new target gets
  /// the old target's text.
  Error restoreLinks() {
    for (const auto &[Path, Entry] : Entries) {
      if (Entry.Kind != TreeEntry::Link || kindOf(Path) == FileKind::Other ||
          !sys::fs::is_regular_file(Path))
        continue;
      std::error_code IsNoLink;
      if (Entry.matches(std::filesystem::read_symlink(Path, IsNoLink).string()))
        continue;
      Expected<std::vector<std::string>> OldLink = readBlobs({&Entry}, MaxMegabytes);
      if (!OldLink)
        return OldLink.takeError();
      std::string OldTarget = realPath(absolutePath(OldLink->front(), parent_path(Path)));
      std::string Text =
          expectedToOptional(readSource(OldTarget, MaxMegabytes, Past.Texts)).value_or("");
      Past.Texts[realPath(Path)] = std::move(Text);
    }
    return Error::success();
  }

  ArrayRef<Revision> Revisions;
  ArrayRef<driver::ReadFile> CurrentFiles;
  unsigned MaxMegabytes;
  TreeEntries Entries;
  std::map<std::string, std::string> Renames;
  /// The commit's files that are not code by their extension.
  StringMap<std::vector<std::string>> OthersByName;
  /// The files that the commit lacks, by the digest of their bytes.
  StringMap<std::vector<StringRef>> NewByText;
  PastFiles Past;
};

} // namespace

Expected<Revision> findRevision(StringRef Folder, StringRef Ref) {
  Expected<std::string> Top = gitLine(Folder, {"rev-parse", "--show-toplevel"});
  if (!Top)
    return Top.takeError();
  std::string Root = realPath(*Top);
  std::optional<std::string> Commit = expectedToOptional(
      gitLine(Root, {"rev-parse", "--verify", "--end-of-options", (Ref + "^{commit}").str()}));
  if (!Commit)
    return createStringError("'" + Ref + "' is no commit of " + Root +
                             "; a shallow clone must fetch it first");
  // A shallow clone may not have the merge base.
  return Revision{
      Root, expectedToOptional(gitLine(Root, {"merge-base", *Commit, "HEAD"})).value_or(*Commit)};
}

Expected<PastFiles> readPast(ArrayRef<Revision> Revisions, ArrayRef<driver::ReadFile> CurrentFiles,
                             const Limits &FileLimits) {
  return PastReader(Revisions, CurrentFiles, FileLimits).read();
}

} // namespace cudalint::actions
