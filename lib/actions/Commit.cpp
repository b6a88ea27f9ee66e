#include "actions/Commit.h"

#include "support/Git.h"
#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SHA1.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

namespace cudalint::actions {

template <typename Hash> static std::string blobId(StringRef Bytes) {
  Hash Hasher;
  Hasher.update("blob " + utostr(Bytes.size()) + '\0');
  Hasher.update(Bytes);
  return toHex(Hasher.final(), /*LowerCase=*/true);
}

bool TreeEntry::matches(StringRef Bytes) const {
  constexpr size_t Sha1Digits = 40;
  auto IdOf = Id.size() == Sha1Digits ? blobId<SHA1> : blobId<SHA256>;
  return IdOf(Bytes) == Id ||
         (Bytes.contains('\r') && IdOf(join(split(Bytes, "\r\n"), "\n")) == Id);
}

Expected<TreeEntries> listCommit(StringRef Root, StringRef Commit) {
  std::string Listing, Index;
  if (Error Failure =
          runGit(Root, {"ls-tree", "-r", "-z", "--full-tree", Commit}).moveInto(Listing))
    return Failure;
  if (Error Failure = runGit(Root, {"ls-files", "-z", "-t"}).moveInto(Index))
    return Failure;
  TreeEntries Entries;
  // Each line is `MODE TYPE ID<tab>PATH`.
  for (StringRef Line : split(Listing, '\0')) {
    auto [Object, Path] = Line.split('\t');
    TreeEntry::Kinds Kind = Object.starts_with("160")   ? TreeEntry::Submodule
                            : Object.starts_with("120") ? TreeEntry::Link
                                                        : TreeEntry::File;
    if (!Path.empty())
      Entries[joinPath(Root, Path)] = {Kind, Object.rsplit(' ').second.str(), Root.str()};
  }
  for (StringRef Line : split(Index, '\0'))
    if (Line.consume_front("S ") && !sys::fs::exists(joinPath(Root, Line)))
      Entries.erase(joinPath(Root, Line));
  return Entries;
}

Expected<std::map<std::string, std::string>> listRenames(StringRef Root, StringRef Commit) {
  Expected<std::string> Listing =
      runGit(Root, {"diff-index", "--cached", "--name-status", "-z", "--find-renames",
                    "--diff-filter=R", "--ignore-submodules", Commit, "--"});
  if (!Listing)
    return Listing.takeError();
  std::map<std::string, std::string> Renames;
  // Each has three fields: the status, the old path and the new.
  SmallVector<StringRef> Fields(split(*Listing, '\0'));
  for (size_t First = 0; First + 2 < Fields.size(); First += 3)
    Renames[joinPath(Root, Fields[First + 1])] = joinPath(Root, Fields[First + 2]);
  return Renames;
}

/// Appends the blobs, which are all in the repository at `Root`.
static Error readFromRepository(StringRef Root, ArrayRef<const TreeEntry *> Blobs,
                                uint64_t MaxMegabytes, std::vector<std::string> &Contents) {
  std::string AllIds, WantedIds, SizeLines, Output;
  for (const TreeEntry *Blob : Blobs)
    AllIds += Blob->Id + '\n';
  if (Error Failure =
          runGit(Root, {"cat-file", "--batch-check=%(objectsize)"}, AllIds).moveInto(SizeLines))
    return Failure;
  std::vector<uint64_t> Sizes;
  SmallVector<StringRef> Lines(split(SizeLines, '\n'));
  for (auto [Blob, Line] : zip_first(Blobs, Lines)) {
    uint64_t &Size = Sizes.emplace_back();
    if (Line.getAsInteger(10, Size))
      return createStringError("git lacks the object " + Blob->Id);
    if (Size > MaxMegabytes << 20)
      Size = 0;
    if (Size)
      WantedIds += Blob->Id + '\n';
  }
  if (Error Failure =
          runGit(Root, {"cat-file", "--batch=%(objectsize)"}, WantedIds).moveInto(Output))
    return Failure;
  // Each blob comes after a line with its size, and before a line end.
  StringRef Rest = Output;
  for (uint64_t Size : Sizes) {
    StringRef Body = Size ? Rest.split('\n').second : Rest;
    Contents.push_back(Body.take_front(Size).str());
    Rest = Body.substr(Size ? Size + 1 : 0);
  }
  return Error::success();
}

Expected<std::vector<std::string>> readBlobs(ArrayRef<const TreeEntry *> Blobs,
                                             uint64_t MaxMegabytes) {
  std::vector<std::string> Contents;
  while (!Blobs.empty()) {
    StringRef Root = Blobs.front()->Repository;
    auto Batch = Blobs.take_while([&](const TreeEntry *Blob) { return Blob->Repository == Root; });
    Blobs = Blobs.drop_front(Batch.size());
    if (Error Failure = readFromRepository(Root, Batch, MaxMegabytes, Contents))
      return createStringError(toString(std::move(Failure)) +
                               "; a partial clone must fetch the commit's files first");
  }
  return Contents;
}

} // namespace cudalint::actions
