// The input of the Java and Python front ends, and the result of their quick scan of a file.
#pragma once

#include "api/Table.h"
#include "ir/Module.h"

#include <functional>

namespace cudalint::frontend {

struct HostRequest {
  /// The absolute path of the file to lower.
  std::string Path;
  /// The text of that file, or of one that it refers to.
  std::function<std::optional<std::string>(llvm::StringRef Path)> Read;
  /// The tree's files whose path ends in `Spelled`, nearest to `From` first.
  std::function<std::vector<std::string>(llvm::StringRef Suffix, llvm::StringRef From)> Find;
  /// The JCuda classes whose exceptions some file of the tree enables.
  std::vector<std::string> ThrowingClasses;
};

/// What a file's text shows without being parsed.
struct HostScan {
  /// Whether it names a binding's package.
  bool MentionsCuda = false;
  /// Whether a Python file that imports it, however indirectly, may get something to check from it.
  bool OffersKernels = false;
  /// The stems of the files that it may refer to, and the dots of its relative imports, sorted.
  std::vector<std::string> Uses;
  /// The JCuda classes whose exceptions it may enable.
  std::vector<std::string> ThrowingClasses;
};

} // namespace cudalint::frontend
