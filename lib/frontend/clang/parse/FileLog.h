// The questions that were put to the file system, with their answers. What was computed from the
// answers holds for as long as they do. Nothing here needs Clang's headers.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem/UniqueID.h"

#include <string>
#include <vector>

namespace cudalint::frontend {

/// A question keeps the answer that it got first, so it must be noted before the file is read.
class FileLog {
public:
  enum Question : char {
    /// Whether the path leads to a file, a folder or nothing, and where that really is.
    Target = 't',
    /// As `Target`, but of a file, which version of it this is.
    Content = 'c',
    /// Which version of a file, or of a folder's list of entries, this is.
    Listing = 'l',
  };

  void note(Question Kind, llvm::StringRef Path) { ask(Kind, Path); }
  /// Notes the file's `Content`, and returns its device and inode.
  llvm::sys::fs::UniqueID identityOf(llvm::StringRef Path) { return ask(Content, Path).Identity; }
  /// Whether one of the folders holds a file at one of the relative paths. This is one question,
  /// which costs a listing of each folder.
  bool anyHolds(llvm::ArrayRef<llvm::StringRef> Folders, llvm::ArrayRef<llvm::StringRef> Names);
  /// From now on no stored log holds that depends on the file's `Content`.
  void markChanged(llvm::StringRef Path);
  void add(const FileLog &Other);

  /// The questions about the paths that are selected, as `holds` takes them. Equal logs give equal
  /// bytes.
  std::string store(llvm::function_ref<bool(llvm::StringRef Path)> Selects = nullptr) const;
  /// Asks the questions of a stored log, and returns whether all get the same answers.
  bool holds(llvm::StringRef Stored);
  /// Sorted.
  std::vector<std::string> absentPaths() const;

private:
  struct Answer {
    std::string Text;
    llvm::sys::fs::UniqueID Identity{0, 0};
  };

  const Answer &ask(char Kind, llvm::StringRef Subject);
  const Answer &ask(llvm::StringRef Key);
  Answer examine(char Kind, const std::string &Path);
  std::string resolve(llvm::StringRef Path, bool IsLink);
  bool search(llvm::StringRef Subject);

  /// By the question's letter and its subject.
  llvm::StringMap<Answer> Answers;
  /// These only save system calls.
  llvm::StringMap<std::string> RealFolders;
  llvm::StringMap<llvm::StringSet<>> FolderEntries;
};

} // namespace cudalint::frontend
