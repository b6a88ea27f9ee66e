#include "frontend/clang/pch/Store.h"

#include "frontend/clang/pch/Precompile.h"

#include "clang/Frontend/CompilerInvocation.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

#include <sys/file.h>

using namespace llvm;

namespace cudalint::frontend {
namespace {

constexpr uint64_t MaxFolderBytes = 1 << 30;
/// Layers share lock files, which are never removed.
constexpr uint64_t LockCount = 64;
/// Every file needs this many, so there is nothing better to do than to wait for them.
constexpr size_t CommonLayers = 2;

std::string baseKey(const Invocation &Options) {
  FileLog Program;
  Program.note(FileLog::Content, sys::fs::getMainExecutable("", nullptr));
  return Options.CommonKey + "\n" + Program.store();
}

std::optional<Layer> load(const std::string &Path) {
  auto Bytes = MemoryBuffer::getFile(Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return Bytes ? Layer::read(std::move(*Bytes)) : std::nullopt;
}

/// The caller holds the layer's lock, so one name serves for the unfinished file, and what a killed
/// process left there is overwritten.
void save(const std::string &Path, StringRef Bytes) {
  std::string Unfinished = Path + ".part";
  std::error_code Failure;
  raw_fd_ostream Out(Unfinished, Failure);
  if (Failure)
    return;
  Out << Bytes;
  Out.close();
  if (Out.has_error() || sys::fs::rename(Unfinished, Path))
    std::ignore = sys::fs::remove(Unfinished);
  Out.clear_error();
}

void prune(StringRef Folder) {
  CachePruningPolicy Policy;
  Policy.Interval = std::chrono::seconds(0);
  Policy.Expiration = std::chrono::days(30);
  Policy.MaxSizePercentageOfAvailableSpace = 0;
  Policy.MaxSizeBytes = MaxFolderBytes;
  pruneCache(Folder, Policy);
}

/// Of the processes that want a layer at once, one builds it. The others wait, unless they give
/// `IsBusy` to be set instead.
std::optional<Layer> obtain(StringRef Folder, uint64_t Key, bool *IsBusy,
                            function_ref<LayerContents()> Build) {
  // `pruneCache` looks only at files with this prefix.
  std::string Path = (Folder + "/llvmcache-" + utohexstr(Key)).str();
  if (std::optional<Layer> Stored = load(Path))
    return Stored;

  int Lock = -1;
  if (sys::fs::create_directories(Folder) ||
      sys::fs::openFileForWrite(Folder + "/lock-" + Twine(Key % LockCount), Lock,
                                sys::fs::CD_OpenAlways))
    return std::nullopt;
  scope_exit Unlock([&] { std::ignore = sys::Process::SafelyCloseFileDescriptor(Lock); });
  // Unlike LLVM's locks, this one keeps out other threads too. It ends with the process.
  if (sys::RetryAfterSignal(-1, ::flock, Lock, IsBusy ? LOCK_EX | LOCK_NB : LOCK_EX) != 0) {
    if (IsBusy)
      *IsBusy = errno == EWOULDBLOCK;
    return std::nullopt;
  }
  if (std::optional<Layer> Stored = load(Path))
    return Stored;

  std::string Bytes = Build().store();
  prune(Folder);
  save(Path, Bytes);
  return Layer::read(MemoryBuffer::getMemBufferCopy(Bytes));
}

} // namespace

std::optional<std::vector<Layer>> obtainLayers(ArrayRef<std::string> Plan,
                                               const Invocation &Options, StringRef Folder,
                                               bool Waits, FileLog &Log) {
  std::vector<Layer> Layers;
  SmallVector<StringRef> UserFolders;
  for (const auto &Own : Options.Folders)
    UserFolders.push_back(Own.Path);
  std::string Below = baseKey(Options);
  for (const std::string &Directives : Plan) {
    bool IsBusy = false;
    std::optional<Layer> Next = obtain(Folder, xxh3_64bits(Below + "\n" + Directives),
                                       Waits || Layers.size() < CommonLayers ? nullptr : &IsBusy,
                                       [&] { return precompile(Directives, Layers, Options); });
    if (IsBusy)
      return std::nullopt;
    // The user's folders are searched first, and may hide a header that the layer read.
    if (!Next || Next->Precompiled.empty() || Log.anyHolds(UserFolders, Next->Searched))
      break;
    // A layer fits only the very bytes that it was built on.
    Below += "\n" + utohexstr(Next->Checksum);
    Layers.push_back(std::move(*Next));
  }
  return Layers;
}

} // namespace cudalint::frontend
