// The real file system, with a log of all that is asked of it. An installed PyTorch is left out.
#pragma once

#include "frontend/clang/parse/FileLog.h"
#include "frontend/clang/recovery/Frameworks.h"

#include "llvm/Support/VirtualFileSystem.h"

namespace cudalint::frontend {

class LoggedFiles : public llvm::vfs::ProxyFileSystem {
public:
  /// The log must outlive all use of this.
  explicit LoggedFiles(FileLog &Log) : ProxyFileSystem(llvm::vfs::getRealFileSystem()), Log(Log) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override {
    if (isHidden(Path))
      return std::make_error_code(std::errc::no_such_file_or_directory);
    note(FileLog::Content, Path);
    return ProxyFileSystem::status(Path);
  }
  bool exists(const llvm::Twine &Path) override { return static_cast<bool>(status(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override {
    if (isHidden(Path))
      return std::make_error_code(std::errc::no_such_file_or_directory);
    note(FileLog::Content, Path);
    return ProxyFileSystem::openFileForRead(Path);
  }
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &Folder,
                                          std::error_code &Failure) override {
    note(FileLog::Listing, Folder);
    return ProxyFileSystem::dir_begin(Folder, Failure);
  }
  std::error_code getRealPath(const llvm::Twine &Path, llvm::SmallVectorImpl<char> &Real) override {
    note(FileLog::Target, Path);
    return ProxyFileSystem::getRealPath(Path, Real);
  }

protected:
  /// Whether it is a header of an installed PyTorch, for which we have stand-ins.
  bool isHidden(const llvm::Twine &Path) {
    std::string Marker = installationMarkerFor(Path.str());
    if (Marker.empty())
      return false;
    note(FileLog::Content, Marker);
    return getUnderlyingFS().exists(Marker);
  }

  void note(FileLog::QueryKind Kind, const llvm::Twine &Name) {
    // Clang always looks at the working folder. That matters only if it then looks for a file
    // there, which is logged separately.
    if (std::string Path = Name.str(); Path != ".")
      Log.note(Kind, Path);
  }

private:
  FileLog &Log;
};

} // namespace cudalint::frontend
