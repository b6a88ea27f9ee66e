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

/// The question of `anyHolds`. Its subject is the list of folders, then the list of names.
constexpr char Search = 's';
constexpr StringLiteral BetweenItems = "\1";
constexpr StringLiteral BetweenLists = "\2";

constexpr StringLiteral Absent = "-";
constexpr StringLiteral Found = "+";

/// Unlike the time of modification, no program can set back the time of the last change.
std::string versionOf(const struct stat &Status) {
  using namespace std::chrono;
  std::string Version = utohexstr(Status.st_size) + " " + utohexstr(Status.st_ino) + " " +
                        utohexstr(Status.st_ctim.tv_sec) + " " + utohexstr(Status.st_ctim.tv_nsec);
  // Where times are whole seconds, a file that has just changed may do so again and keep its time.
  // It gets an answer that is never given twice.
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
  auto [Known, IsNew] = RealFolders.try_emplace(Folder);
  if (IsNew)
    Known->second = realPath(Folder);
  return Known->second + "/" + Name.str();
}

FileLog::Answer FileLog::examine(char Kind, const std::string &Path) {
  if (Kind == Search)
    return {(search(Path) ? Found : Absent).str()};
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
  auto [Folders, Names] = Subject.split(BetweenLists);
  for (StringRef Folder : split(Folders, BetweenItems)) {
    auto [Entries, IsNew] = FolderEntries.try_emplace(Folder);
    std::error_code Failure;
    if (IsNew)
      for (sys::fs::directory_iterator Next(Folder, Failure), End; !Failure && Next != End;
           Next.increment(Failure))
        Entries->second.insert(sys::path::filename(Next->path()));
    for (StringRef Name : split(Names, BetweenItems))
      if (Entries->second.contains(Name.split('/').first) &&
          sys::fs::is_regular_file(Folder + "/" + Name))
        return true;
  }
  return false;
}

const FileLog::Answer &FileLog::ask(StringRef Key) {
  auto [Known, IsNew] = Answers.try_emplace(Key);
  if (IsNew)
    Known->second = examine(Key.front(), Key.drop_front().str());
  return Known->second;
}

const FileLog::Answer &FileLog::ask(char Kind, StringRef Subject) {
  return ask(Kind + Subject.str());
}

bool FileLog::anyHolds(ArrayRef<StringRef> Folders, ArrayRef<StringRef> Names) {
  return !Folders.empty() &&
         ask(Search, join(Folders, BetweenItems) + BetweenLists.str() + join(Names, BetweenItems))
                 .Text == Found;
}

void FileLog::markChanged(StringRef Path) { Answers[char{Content} + Path.str()] = {"changed"}; }

void FileLog::add(const FileLog &Other) {
  for (const auto &[Key, Given] : Other.Answers)
    Answers.try_emplace(Key, Given);
}

std::string FileLog::store(function_ref<bool(StringRef)> Selects) const {
  std::vector<std::pair<StringRef, StringRef>> Sorted;
  for (const auto &Entry : Answers)
    if (!Selects || Selects(Entry.first().drop_front()))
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
    if (Key.empty() || ask(Key).Text != Text)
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
