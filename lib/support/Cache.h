// A key-value store on disk, shared between runs. Any failure is just a cache miss.
#pragma once

#include "support/Archive.h"

namespace cudalint {

/// CUDA_LINT_CACHE_DIR, else cuda-lint in the user's cache folder; empty if there is neither.
std::string defaultCacheFolder();

/// An entry is replaced in one step and carries a checksum, so any number of processes may share
/// the folder, and be killed at any time.
class Cache {
public:
  /// Keeps nothing if `Folder` is empty or cannot be written.
  Cache(llvm::StringRef Folder, uint64_t MaxBytes);
  Cache(const Cache &) = delete;
  /// Drops the entries that were used longest ago if the folder has outgrown its bound.
  ~Cache();

  /// Whether entries survive this run.
  bool isPersistent() const { return !Folder.empty() && !IsScratch; }
  /// Gives a cache that has no folder a temporary one, which the destructor removes.
  void useScratchFolder();
  /// Where the front end may keep precompiled headers; empty if nowhere.
  std::string headerFolder() const;

  std::optional<std::string> get(const Digest &Key) const;
  /// Returns whether the entry was stored.
  bool put(const Digest &Key, llvm::StringRef Bytes);

  template <typename T> std::optional<T> getRecord(const Digest &Key) const {
    std::optional<std::string> Bytes = get(Key);
    return Bytes ? unpack<T>(*Bytes) : std::nullopt;
  }

private:
  std::string entryFolder() const;
  std::string entryPath(const Digest &Key) const;

  std::string Folder;
  uint64_t MaxBytes;
  uint64_t BytesWritten = 0;
  bool IsScratch = false;
};

} // namespace cudalint
