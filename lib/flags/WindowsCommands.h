// Commands that were written on Windows: their quoting, their paths, and the flags of cl.exe.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace cudalint::flags {

/// Whether it begins with a drive, or has backslashes between its folders.
bool isWindowsPath(llvm::StringRef Path);
/// The path with slashes. A drive becomes a top folder: `/C:/src` for `C:\src`.
std::string fromWindowsPath(llvm::StringRef Path);

/// The words that a Windows program would make of a command line.
std::vector<std::string> splitAsWindows(llvm::StringRef Text);

/// GCC's spelling of those flags of cl.exe and clang-cl that change how a file parses.
std::vector<std::string> fromMsvcFlags(llvm::ArrayRef<std::string> Arguments);

/// Finds files by paths whose case may be wrong, which Windows allows.
class CaseCorrector {
public:
  /// An absolute path in the case that it has on disk, as far as it exists.
  std::string correct(llvm::StringRef Path);

private:
  /// For each folder, the paths in it by their names in lower case.
  llvm::StringMap<llvm::StringMap<std::string>> Listings;
};

} // namespace cudalint::flags
