// The file system as Clang sees it during one parse.
#pragma once

#include "frontend/clang/parse/Invocation.h"
#include "frontend/clang/parse/LoggedFiles.h"

namespace cudalint::frontend {

/// Puts the request's texts in place of files. Of such a file the log has only where it is: the
/// request's owner knows what text it gave.
class RequestFiles final : public LoggedFiles {
public:
  /// What `Earlier` has read is not read again.
  RequestFiles(const ParseRequest &Request, const Invocation &Options, FileLog &Log,
               const RequestFiles *Earlier = nullptr);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &Path) override;

private:
  std::optional<std::string> readUsers(const std::string &Path);
  /// Null for a file that is read as it is.
  const std::string *replacement(const std::string &Path);

  const ParseRequest &Request;
  const Invocation &Options;
  const RequestFiles *Earlier;
  llvm::StringMap<std::optional<std::string>> Replacements;
};

} // namespace cudalint::frontend
