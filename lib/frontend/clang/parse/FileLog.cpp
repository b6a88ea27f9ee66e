#include "frontend/clang/parse/FileLog.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <chrono>
#include <sys/stat.h>

using namespace llvm;

namespace cudalint::frontend {
namespace {

/// The kind of query that `anyFolderContains` makes. Its subject is the list of folders, then the
/// list of names.
constexpr char Search = 's';
constexpr StringLiteral ItemSeparator = "\1";
constexpr StringLiteral ListsSeparator = "\2";

constexpr StringLiteral Absent = "-";
constexpr StringLiteral Present = "+";

/// Identifies a version of a file. It uses ctime because, unlike mtime, no program can set that
/// back.
std::string versionOf(const struct stat &Status) {
  using namespace std::chrono;
  std::string Version = utohexstr(Status.st_size) + " " + utohexstr(Status.st_ino) + " " +
                        utohexstr(Status.st_ctim.tv_sec) + " " + utohexstr(Status.st_ctim.tv_nsec);
  // With timestamps in whole seconds, a file that has just changed may change again and keep its
  // time. Give it a version that will never match.
  if (Status.st_ctim.tv_nsec == 0)
    if (auto Now = system_clock::now().time_since_epoch();
        abs(Now - seconds(Status.st_ctim.tv_sec)) < 2s)
      Version += " " + utohexstr(Now.count());
  return Version;
}

std::string realPath(StringRef Path) {
  SmallString<256> Real;
  return sys::fs::real_path(Path, Real) ? "" : Real.str().str();
}

} // namespace

std::string FileLog::resolve(StringRef Path, bool IsLink) {
  auto [Folder, Name] = Path.rsplit('/');
  if (IsLink || Folder.empty() || is_contained({"", ".", ".."}, Name))
    return realPath(Path);
  auto [Cached, IsNew] = RealFolders.try_emplace(Folder);
  if (IsNew)
    Cached->second = realPath(Folder);
  return Cached->second + "/" + Name.str();
}

FileLog::Answer FileLog::runQuery(char Kind, const std::string &Path) {
  if (Kind == Search)
    return {(search(Path) ? Present : Absent).str()};
  struct stat Status;
  if (::lstat(Path.c_str(), &Status) != 0)
    return {Absent.str()};
  bool IsLink = S_ISLNK(Status.st_mode);
  if (IsLink && ::stat(Path.c_str(), &Status) != 0)
    return {Absent.str()};

  sys::fs::UniqueID Identity(Status.st_dev, Status.st_ino);
  bool IsFile = S_ISREG(Status.st_mode);
  if (Kind == Listing || (Kind == Content && IsFile))
    return {"version " + versionOf(Status), Identity};
  std::string Text = IsFile ? "file " : S_ISDIR(Status.st_mode) ? "folder " : "other ";
  // To `#pragma once`, two hard links are one file.
  if (IsFile && Status.st_nlink > 1)
    Text += utohexstr(Status.st_ino);
  return {Text + resolve(Path, IsLink), Identity};
}

bool FileLog::search(StringRef Subject) {
  auto [Folders, Names] = Subject.split(ListsSeparator);
  for (StringRef Folder : split(Folders, ItemSeparator)) {
    auto [Entries, IsNew] = FolderEntries.try_emplace(Folder);
    std::error_code Failure;
    if (IsNew)
      for (sys::fs::directory_iterator It(Folder, Failure), End; !Failure && It != End;
           It.increment(Failure))
        Entries->second.insert(sys::path::filename(It->path()));
    for (StringRef Name : split(Names, ItemSeparator))
      if (Entries->second.contains(Name.split('/').first) &&
          sys::fs::is_regular_file(Folder + "/" + Name))
        return true;
  }
  return false;
}

const FileLog::Answer &FileLog::query(StringRef Key) {
  auto [Cached, IsNew] = Answers.try_emplace(Key);
  if (IsNew)
    Cached->second = runQuery(Key.front(), Key.drop_front().str());
  return Cached->second;
}

const FileLog::Answer &FileLog::query(char Kind, StringRef Subject) {
  return query(Kind + Subject.str());
}

bool FileLog::anyFolderContains(ArrayRef<StringRef> Folders, ArrayRef<StringRef> Names) {
  return !Folders.empty() && query(Search, join(Folders, ItemSeparator) + ListsSeparator.str() +
                                               join(Names, ItemSeparator))
                                     .Text == Present;
}

void FileLog::markChanged(StringRef Path) { Answers[char{Content} + Path.str()] = {"changed"}; }

void FileLog::add(const FileLog &Other) {
  for (const auto &[Key, Recorded] : Other.Answers)
    Answers.try_emplace(Key, Recorded);
}

std::string FileLog::store(function_ref<bool(StringRef)> Filter) const {
  std::vector<std::pair<StringRef, StringRef>> Sorted;
  for (const auto &Entry : Answers)
    if (!Filter || Filter(Entry.first().drop_front()))
      Sorted.emplace_back(Entry.first(), Entry.second.Text);
  sort(Sorted);
  std::string Bytes;
  for (auto [Key, Text] : Sorted)
    Bytes.append(Key).append(1, '\0').append(Text).append(1, '\0');
  return Bytes;
}

bool FileLog::holds(StringRef Stored) {
  while (!Stored.empty()) {
    StringRef Key, Text;
    std::tie(Key, Stored) = Stored.split('\0');
    std::tie(Text, Stored) = Stored.split('\0');
    if (Key.empty() || query(Key).Text != Text)
      return false;
  }
  return true;
}

std::vector<std::string> FileLog::absentPaths() const {
  std::vector<std::string> Paths;
  for (const auto &Entry : Answers)
    if (Entry.first().front() != Search && Entry.second.Text == Absent)
      Paths.push_back(Entry.first().drop_front().str());
  sort(Paths);
  return Paths;
}

} // namespace cudalint::frontend
