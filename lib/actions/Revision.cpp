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
std::string placeForDeleted(StringRef Path) {
  StringRef Folder = parent_path(Path);
  while (!sys::fs::is_directory(Folder))
    Folder = parent_path(Folder);
  return joinPath(Folder, join(split(Path.drop_front(Folder.size()).ltrim('/'), '/'), "%"));
}

class PastReader {
public:
  PastReader(ArrayRef<Revision> Revisions, ArrayRef<driver::ReadFile> Present,
             const Limits &Allowed)
      : Revisions(Revisions), Present(Present), MaxMegabytes(Allowed.FileMegabytes) {}

  Expected<PastFiles> read() {
    for (const Revision &Next : Revisions)
      if (Error Failure = addCommit(Next))
        return Failure;
    StringSet<> IsRead;
    for (const driver::ReadFile &Next : Present) {
      IsRead.insert(Next.Path);
      if (isNew(Next))
        Past.Texts.try_emplace(Next.Path);
    }
    // Data and documents can be many and large, so others are looked at once the past includes
    // them.
    std::vector<std::string> Wanted;
    for (const auto &[Path, Entry] : Entries)
      if (Entry.Kind == TreeEntry::File) {
        bool IsCode = IsRead.contains(Path) || kindOf(Path) != FileKind::Other;
        (IsCode ? Wanted : OthersByName[filename(Path)]).push_back(Path);
      }
    while (!Wanted.empty())
      if (Error Failure = restore(std::exchange(Wanted, {}), Wanted))
        return Failure;
    if (Error Failure = restoreLinks())
      return Failure;
    return std::move(Past);
  }

private:
  Error addCommit(const Revision &Base) {
    Expected<TreeEntries> Listed = listCommit(Base.Root, Base.Commit);
    if (!Listed)
      return Listed.takeError();
    auto Moved = listRenames(Base.Root, Base.Commit);
    if (!Moved)
      return Moved.takeError();
    Renames.merge(*Moved);
    for (const auto &[Path, Entry] : *Listed) {
      auto IsInside = [&](const driver::ReadFile &Next) { return isWithin(Next.Path, Path); };
      if (Entry.Kind == TreeEntry::Submodule && any_of(Present, IsInside) &&
          sys::fs::exists(joinPath(Path, ".git")))
        if (Error Failure = addCommit({Path, Entry.Id}))
          return createStringError("in the submodule " + Path + ", " +
                                   toString(std::move(Failure)));
    }
    Entries.merge(*Listed);
    return Error::success();
  }

  /// A generated header or an outside library is taken to have been as it is, unless it is linted.
  bool isNew(const driver::ReadFile &Tried) const {
    auto Holds = [&](const Revision &Next) { return isWithin(Tried.Path, Next.Root); };
    auto Entry = Entries.find(Tried.Path);
    return (Entry == Entries.end() || Entry->second.Kind != TreeEntry::File) &&
           (Tried.IsRequested || (!Tried.IsIgnored && any_of(Revisions, Holds)));
  }

  /// Adds the past text of those of the files that differ, and to `Included` what that includes.
  Error restore(ArrayRef<std::string> Paths, std::vector<std::string> &Included) {
    std::vector<StringRef> Changed;
    std::vector<const TreeEntry *> Blobs;
    for (const std::string &Path : Paths) {
      std::optional<std::string> Bytes = expectedToOptional(readFile(Path, MaxMegabytes));
      if (!Bytes || !Entries[Path].holds(*Bytes)) {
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
      std::string Place = placeOf(Path, Text);
      if (Place != Path)
        Past.FormerPaths[Place] = Path;
      Past.Texts[Place] = std::move(Text);
    }
    return Error::success();
  }

  /// Where a file of the past stands today.
  std::string placeOf(StringRef Path, StringRef Text) {
    if (sys::fs::is_regular_file(Path))
      return realPath(Path);
    if (auto Renamed = Renames.find(Path.str());
        Renamed != Renames.end() && sys::fs::is_regular_file(Renamed->second))
      return Renamed->second;
    // Git knows nothing of a plain `mv`.
    if (NewByText.empty())
      for (const driver::ReadFile &Next : Present)
        if (isNew(Next))
          NewByText[digest(expectedToOptional(readFile(Next.Path, MaxMegabytes)).value_or(""))]
              .push_back(Next.Path);
    std::vector<StringRef> &Same = NewByText[digest(Text)];
    erase_if(Same, [&](StringRef New) { return Past.FormerPaths.contains(New); });
    auto Namesake = find_if(Same, [&](StringRef New) { return filename(New) == filename(Path); });
    if (!Same.empty())
      return (Namesake == Same.end() ? Same.front() : *Namesake).str();
    return Past.Deleted.emplace_back(placeForDeleted(Path));
  }

  /// Texts are laid over the targets of links, so a link's new target gets the old one's text.
  Error restoreLinks() {
    for (const auto &[Path, Entry] : Entries) {
      if (Entry.Kind != TreeEntry::Link || kindOf(Path) == FileKind::Other ||
          !sys::fs::is_regular_file(Path))
        continue;
      std::error_code IsNoLink;
      if (Entry.holds(std::filesystem::read_symlink(Path, IsNoLink).string()))
        continue;
      Expected<std::vector<std::string>> Written = readBlobs({&Entry}, MaxMegabytes);
      if (!Written)
        return Written.takeError();
      std::string Former = realPath(absolutePath(Written->front(), parent_path(Path)));
      std::string Text =
          expectedToOptional(readSource(Former, MaxMegabytes, Past.Texts)).value_or("");
      Past.Texts[realPath(Path)] = std::move(Text);
    }
    return Error::success();
  }

  ArrayRef<Revision> Revisions;
  ArrayRef<driver::ReadFile> Present;
  unsigned MaxMegabytes;
  TreeEntries Entries;
  std::map<std::string, std::string> Renames;
  /// The commit's files that are no code by their extension.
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
  // A shallow clone may not have the commit where the two parted.
  return Revision{
      Root, expectedToOptional(gitLine(Root, {"merge-base", *Commit, "HEAD"})).value_or(*Commit)};
}

Expected<PastFiles> readPast(ArrayRef<Revision> Revisions, ArrayRef<driver::ReadFile> Present,
                             const Limits &Allowed) {
  return PastReader(Revisions, Present, Allowed).read();
}

} // namespace cudalint::actions
