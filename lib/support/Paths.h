// Paths, and what the file system says of them.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace cudalint {

/// `Path` as seen from `Folder`, without `.` and `..`.
std::string absolutePath(llvm::StringRef Path, llvm::StringRef Folder);
/// An absolute `Path` with its symbolic links resolved, as far as it exists.
std::string realPath(llvm::StringRef Path);
std::string joinPath(llvm::StringRef Folder, const llvm::Twine &Name);
/// Whether `Path` is `Folder` or lies below it.
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);
/// The paths in a folder, sorted; none if it cannot be read.
std::vector<std::string> listFolder(llvm::StringRef Folder);

/// Changes whenever the file does, unless that is within one tick of the file system's clock.
struct FileStamp {
  uint64_t Size = 0;
  uint64_t Inode = 0;
  /// Nanoseconds since the epoch. Unlike the time of modification, no program can set it back.
  uint64_t Changed = 0;

  bool operator==(const FileStamp &) const = default;
};

void fields(auto &Visit, FileStamp &Stamp) { Visit(Stamp.Size, Stamp.Inode, Stamp.Changed); }

/// All zeros for a file that does not exist.
FileStamp stampOf(const std::string &Path);

/// The bytes of a regular file. The error gives the cause without the path.
llvm::Expected<std::string> readFile(llvm::StringRef Path, uint64_t MaxMegabytes = 256);

} // namespace cudalint
