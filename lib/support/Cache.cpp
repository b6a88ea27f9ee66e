#include "support/Cache.h"

#include "support/Paths.h"

#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace cudalint {

std::string defaultCacheFolder() {
  SmallString<256> Folder(sys::Process::GetEnv("CUDA_LINT_CACHE_DIR").value_or(""));
  if (Folder.empty() && sys::path::cache_directory(Folder))
    sys::path::append(Folder, "cuda-lint");
  if (!Folder.empty() && sys::fs::make_absolute(Folder))
    return "";
  return Folder.str().str();
}

Cache::Cache(StringRef Path, uint64_t MaxBytes) : Folder(Path), MaxBytes(MaxBytes) {
  if (!Folder.empty() &&
      (sys::fs::create_directories(entryFolder()) || !sys::fs::is_directory(entryFolder()) ||
       !sys::fs::can_write(entryFolder())))
    Folder.clear();
}

Cache::~Cache() {
  if (IsScratch) {
    (void)sys::fs::remove_directories(Folder);
    return;
  }
  if (!BytesWritten)
    return;
  // Pruning reads the whole folder, which a run after a small edit should rarely pay for.
  using namespace std::chrono_literals;
  CachePruningPolicy Policy;
  Policy.Interval = BytesWritten > MaxBytes / 256 ? 0s : 60s;
  Policy.Expiration = 30 * 24h;
  Policy.MaxSizeBytes = MaxBytes;
  pruneCache(entryFolder(), Policy);
}

void Cache::useScratchFolder() {
  SmallString<256> ScratchPath;
  if (!Folder.empty() || sys::fs::createUniqueDirectory("cuda-lint", ScratchPath))
    return;
  Folder = ScratchPath.str();
  IsScratch = true;
  (void)sys::fs::create_directory(entryFolder());
}

std::string Cache::headerFolder() const {
  return Folder.empty() ? "" : joinPath(Folder, "headers");
}

std::string Cache::entryFolder() const { return joinPath(Folder, "results"); }

// `pruneCache` touches only files with this prefix.
std::string Cache::entryPath(const Digest &Key) const {
  return joinPath(entryFolder(), "llvmcache-" + Key);
}

std::optional<std::string> Cache::get(const Digest &Key) const {
  if (Folder.empty())
    return std::nullopt;
  std::optional<std::string> Bytes = expectedToOptional(readFile(entryPath(Key)));
  if (!Bytes || Bytes->size() < DigestSize)
    return std::nullopt;
  Digest Checksum = Bytes->substr(Bytes->size() - DigestSize);
  Bytes->resize(Bytes->size() - DigestSize);
  if (Checksum != digestOf(Key, digest(*Bytes)))
    return std::nullopt;
  return Bytes;
}

bool Cache::put(const Digest &Key, StringRef Bytes) {
  int Descriptor = -1;
  SmallString<256> TempPath;
  if (Folder.empty() ||
      sys::fs::createUniqueFile(entryPath("draft-%%%%%%%%%%%%"), Descriptor, TempPath))
    return false;
  BytesWritten += Bytes.size();
  raw_fd_ostream Out(Descriptor, /*shouldClose=*/true);
  Out << Bytes << digestOf(Key, digest(Bytes));
  Out.close();
  bool IsStored = !Out.has_error() && !sys::fs::rename(TempPath, entryPath(Key));
  Out.clear_error();
  if (!IsStored)
    (void)sys::fs::remove(TempPath);
  return IsStored;
}

} // namespace cudalint
