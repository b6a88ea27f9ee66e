// A log of file system queries and their answers, for cache invalidation: a result stays valid
// while the queries that it depended on give the same answers. Nothing here needs Clang's headers.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem/UniqueID.h"

#include <string>
#include <vector>

namespace cudalint::frontend {

/// A query keeps its first answer. Note it before reading the file, so that a change in between
/// invalidates the result.
class FileLog {
public:
  enum QueryKind : char {
    /// Whether the path leads to a file, a folder or nothing, and where that really is.
    Target = 't',
    /// Like `Target`, but for a regular file the answer is its version.
    Content = 'c',
    /// The version of a file, or of a folder's list of entries.
    Listing = 'l',
  };

  void note(QueryKind Kind, llvm::StringRef Path) { query(Kind, Path); }
  /// Notes the file's `Content`, and returns its device and inode.
  llvm::sys::fs::UniqueID identityOf(llvm::StringRef Path) { return query(Content, Path).Identity; }
  /// Whether one of the folders has a file at one of the relative paths. It is logged as one query,
  /// which costs a listing of each folder.
  bool anyFolderContains(llvm::ArrayRef<llvm::StringRef> Folders,
                         llvm::ArrayRef<llvm::StringRef> Names);
  /// From now on, `holds` fails for any stored log that depends on the file's `Content`.
  void markChanged(llvm::StringRef Path);
  void add(const FileLog &Other);

  /// Serialises, for `holds`, the queries whose paths pass the filter. Equal logs give equal bytes.
  std::string store(llvm::function_ref<bool(llvm::StringRef Path)> Filter = nullptr) const;
  /// Repeats the queries of a stored log, and returns whether all get the same answers.
  bool holds(llvm::StringRef Stored);
  /// The paths that were queried and did not exist, sorted.
  std::vector<std::string> absentPaths() const;

private:
  struct Answer {
    std::string Text;
    llvm::sys::fs::UniqueID Identity{0, 0};
  };

  const Answer &query(char Kind, llvm::StringRef Subject);
  const Answer &query(llvm::StringRef Key);
  Answer runQuery(char Kind, const std::string &Path);
  std::string resolve(llvm::StringRef Path, bool IsLink);
  bool search(llvm::StringRef Subject);

  /// Keyed by the query's letter followed by its subject.
  llvm::StringMap<Answer> Answers;
  /// Caches that save system calls.
  llvm::StringMap<std::string> RealFolders;
  llvm::StringMap<llvm::StringSet<>> FolderEntries;
};

} // namespace cudalint::frontend
