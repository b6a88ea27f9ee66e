// The file system as Clang sees it during one parse.
#pragma once

#include "frontend/clang/parse/Invocation.h"
#include "frontend/clang/parse/LoggedFiles.h"

#include <set>

namespace cudalint::frontend {

/// Serves the request's texts in place of the files on disk. For such a file the log records only
/// its location, since the caller knows what text it supplied.
class RequestFiles final : public LoggedFiles {
public:
  /// What `Earlier` has read is not read again.
  RequestFiles(const ParseRequest &Request, const Invocation &Options, FileLog &Log,
               const RequestFiles *Earlier = nullptr);

  /// Serves the file with `Word` written over its text at each of the offsets.
  void overwrite(const std::string &Path, const std::set<unsigned> &Offsets, llvm::StringRef Word);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &Path) override;

private:
  std::optional<std::string> computeReplacement(const std::string &Path);
  /// Null for a file that is read as it is.
  const std::string *replacement(const std::string &Path);

  const ParseRequest &Request;
  const Invocation &Options;
  const RequestFiles *Earlier;
  llvm::StringMap<std::optional<std::string>> Replacements;
};

} // namespace cudalint::frontend
