// An open file whose bytes are in memory.
#pragma once

#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/xxhash.h"

namespace cudalint::frontend {

class MemoryFile final : public llvm::vfs::File {
public:
  /// The bytes must outlive the parse.
  MemoryFile(llvm::vfs::Status Status, llvm::StringRef Bytes)
      : Status(std::move(Status)), Bytes(Bytes) {}

  /// For a path that is not on disk.
  static llvm::vfs::Status virtualStatus(llvm::StringRef Path, uint64_t Size) {
    namespace fs = llvm::sys::fs;
    return {Path,
            fs::UniqueID(0, llvm::xxh3_64bits(Path)),
            {},
            0,
            0,
            Size,
            fs::file_type::regular_file,
            fs::all_read};
  }

  llvm::ErrorOr<llvm::vfs::Status> status() override { return Status; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const llvm::Twine &, int64_t, bool NeedsTerminator, bool) override {
    return llvm::MemoryBuffer::getMemBuffer(Bytes, Status.getName(), NeedsTerminator);
  }
  std::error_code close() override { return {}; }

private:
  llvm::vfs::Status Status;
  llvm::StringRef Bytes;
};

} // namespace cudalint::frontend
