// Finds the CUDA toolkit's headers.
#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace cudalint::flags {

struct CudaToolkit {
  /// Its folders of headers, the one with `cuda_runtime.h` first.
  std::vector<std::string> Includes;
  /// How it was found, such as `CUDA_HOME`. Shown to the user.
  std::string Origin;

  /// Whether the toolkit or the system has this header.
  bool hasHeader(llvm::StringRef Spelled) const;
  /// Whether `Path` is one of the toolkit's or the system's headers.
  bool owns(llvm::StringRef Path) const;
  /// Whether an include flag for this folder should be dropped: it is a default system folder, or
  /// holds the headers of this or another toolkit.
  bool supersedes(llvm::StringRef Folder) const;
  /// Whether the library whose functions begin with `Prefix`, as `cudnn`, is installed.
  bool hasLibrary(llvm::StringRef Prefix) const;

  /// Caches `hasHeader`, which is therefore not thread-safe.
  mutable llvm::StringMap<bool> HeaderCache;
};

/// Where `cuda-lint headers` puts them; empty if the user has no home folder.
std::string downloadedToolkitFolder();

/// Tries CUDA_HOME, CUDA_PATH, nvcc on PATH, /usr/local/cuda, the distribution's folders, conda's,
/// NVIDIA's Python packages in the installation that `ResourceDir` belongs to, and the download. A
/// variable that names a folder with no toolkit is an error.
llvm::Expected<CudaToolkit> findToolkit(llvm::StringRef ResourceDir);

} // namespace cudalint::flags
