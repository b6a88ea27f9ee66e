#include "flags/Toolkit.h"

#include "support/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace cudalint::flags {
namespace {

constexpr StringLiteral SystemFolders[] = {"/usr/local/include", "/usr/include",
                                           "/usr/include/x86_64-linux-gnu",
                                           "/usr/include/aarch64-linux-gnu"};

bool hasRuntime(StringRef Folder) { return sys::fs::exists(joinPath(Folder, "cuda_runtime.h")); }

/// NVIDIA's installers use `include`, conda `targets/TARGET/include`, and the wheels of CUDA 12 one
/// `LIBRARY/include` for each library.
std::vector<std::string> includesBelow(StringRef Root) {
  std::vector<std::string> Targets = listFolder(joinPath(Root, "targets"));
  Targets.insert(Targets.begin(), Root.str());
  for (const std::string &Target : Targets)
    if (std::string Folder = joinPath(Target, "include"); hasRuntime(Folder))
      return {realPath(Folder)};

  std::vector<std::string> Folders;
  if (!hasRuntime(joinPath(Root, "cuda_runtime/include")))
    return Folders;
  for (const std::string &Library : listFolder(Root))
    if (std::string Folder = joinPath(Library, "include"); sys::fs::is_directory(Folder))
      Folders.insert(hasRuntime(Folder) ? Folders.begin() : Folders.end(), realPath(Folder));
  return Folders;
}

std::string environmentVariable(StringRef Name) { return sys::Process::GetEnv(Name).value_or(""); }

/// Where pip puts NVIDIA's packages, in the environment whose `lib` folder this is: CUDA 13 and
/// later in `nvidia/cuNN`, and CUDA 12 in `nvidia` itself.
std::vector<std::string> pythonPackages(StringRef Lib) {
  std::vector<std::string> Roots;
  for (const std::string &Python : listFolder(Lib))
    if (sys::path::filename(Python).starts_with("python"))
      for (const char *Vendor : {"site-packages/nvidia", "dist-packages/nvidia"}) {
        for (const std::string &Folder : listFolder(joinPath(Python, Vendor)))
          if (isDigit(Folder.back()))
            Roots.insert(Roots.begin(), Folder);
        Roots.push_back(joinPath(Python, Vendor));
      }
  return Roots;
}

/// Folders that may hold a toolkit, in order of preference, each with its `CudaToolkit::Origin`.
std::vector<std::pair<std::string, std::string>> candidateRoots(StringRef ResourceDir) {
  std::vector<std::pair<std::string, std::string>> Candidates;
  if (ErrorOr<std::string> Nvcc = sys::findProgramByName("nvcc"))
    Candidates.emplace_back(absolutePath("../..", realPath(*Nvcc)), "nvcc on PATH");
  Candidates.emplace_back("/usr/local/cuda", "the usual place");
  std::vector<std::string> LocalFolders = listFolder("/usr/local");
  sort(LocalFolders,
       [](StringRef Left, StringRef Right) { return Left.compare_numeric(Right) > 0; });
  for (const std::string &Folder : LocalFolders)
    if (sys::path::filename(Folder).starts_with("cuda-"))
      Candidates.emplace_back(Folder, "the newest in /usr/local");
  for (const char *Folder : {"/opt/cuda", "/usr/lib/cuda", "/usr"})
    Candidates.emplace_back(Folder, "the distribution");
  if (std::string Prefix = environmentVariable("CONDA_PREFIX"); !Prefix.empty())
    Candidates.emplace_back(Prefix, "CONDA_PREFIX");
  for (const std::string &Root : pythonPackages(sys::path::parent_path(ResourceDir)))
    Candidates.emplace_back(Root, "NVIDIA's Python packages");
  if (std::string Folder = downloadedToolkitFolder(); !Folder.empty())
    Candidates.emplace_back(Folder, "'cuda-lint headers'");
  return Candidates;
}

} // namespace

std::string downloadedToolkitFolder() {
  if (std::string Data = environmentVariable("XDG_DATA_HOME"); sys::path::is_absolute(Data))
    return joinPath(Data, "cuda-lint/cuda");
  SmallString<256> Home;
  return sys::path::home_directory(Home) ? joinPath(Home, ".local/share/cuda-lint/cuda") : "";
}

bool CudaToolkit::hasHeader(StringRef Spelled) const {
  auto HasHeader = [&](StringRef Folder) { return sys::fs::exists(joinPath(Folder, Spelled)); };
  auto [It, IsNew] = HeaderCache.try_emplace(Spelled);
  if (IsNew)
    It->second = any_of(Includes, HasHeader) || any_of(SystemFolders, HasHeader);
  return It->second;
}

bool CudaToolkit::owns(StringRef Path) const {
  auto ContainsPath = [&](StringRef Folder) { return isWithin(Path, Folder); };
  return any_of(Includes, ContainsPath) || any_of(SystemFolders, ContainsPath);
}

bool CudaToolkit::supersedes(StringRef Folder) const {
  if (is_contained(SystemFolders, Folder))
    return true;
  Folder.consume_back("/cccl");
  return hasRuntime(Folder) && sys::fs::exists(joinPath(Folder, "driver_types.h"));
}

bool CudaToolkit::hasLibrary(StringRef Prefix) const {
  return hasHeader(Prefix.str() + ".h") || any_of(Includes, [&](StringRef Folder) {
           return any_of(listFolder(Folder), [&](StringRef Header) {
             return sys::path::filename(Header).starts_with_insensitive(Prefix);
           });
         });
}

Expected<CudaToolkit> findToolkit(StringRef ResourceDir) {
  for (StringRef Name : {"CUDA_HOME", "CUDA_PATH"}) {
    std::string Root = environmentVariable(Name);
    if (Root.empty())
      continue;
    std::vector<std::string> Includes = includesBelow(Root);
    if (Includes.empty())
      return createStringError("no CUDA toolkit in '" + Root + "', which " + Name +
                               " names: it has no include/cuda_runtime.h");
    return CudaToolkit{Includes, Name.str()};
  }
  for (const auto &[Root, Origin] : candidateRoots(ResourceDir))
    if (std::vector<std::string> Includes = includesBelow(Root); !Includes.empty())
      return CudaToolkit{Includes, Origin};
  return createStringError(
      "no CUDA toolkit found: run 'cuda-lint headers' to download its headers, or set CUDA_HOME to "
      "the folder that holds include/cuda_runtime.h");
}

} // namespace cudalint::flags
