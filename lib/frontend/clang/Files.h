// The file system as Clang sees it during one parse.
#pragma once

#include "frontend/clang/Invocation.h"

#include "llvm/Support/VirtualFileSystem.h"

#include <set>

namespace cudalint::frontend {

/// Puts the request's texts in place of files, and notes where a file was sought in vain.
class RequestFiles final : public llvm::vfs::ProxyFileSystem {
public:
  /// What `Earlier` has read is not read again.
  RequestFiles(const ParseRequest &Request, const Invocation &Options,
               const RequestFiles *Earlier = nullptr);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &Path) override;

  /// Those outside the system's folders, sorted.
  std::vector<std::string> absentFiles() const { return {Absent.begin(), Absent.end()}; }

private:
  std::optional<std::string> readUsers(const std::string &Path) const;
  /// Null for a file that is read as it is.
  const std::string *replacement(const std::string &Path);
  void noteAbsent(const std::string &Path);

  const ParseRequest &Request;
  const Invocation &Options;
  const RequestFiles *Earlier;
  llvm::StringMap<std::optional<std::string>> Replacements;
  std::set<std::string> Absent;
};

} // namespace cudalint::frontend
