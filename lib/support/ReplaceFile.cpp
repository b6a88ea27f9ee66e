#include "support/ReplaceFile.h"

#include "support/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace cudalint {

namespace {

std::error_code fill(int Descriptor, StringRef Bytes, const sys::fs::file_status &Former) {
  raw_fd_ostream Out(Descriptor, /*shouldClose=*/false);
  Out << Bytes;
  Out.flush();
  std::error_code Failure = Out.error();
  Out.clear_error();
  if (Failure || !sys::fs::exists(Former))
    return Failure;
  // Only root may give a file away, and for all others it is theirs already or becomes so.
  std::ignore = sys::fs::changeFileOwnership(Descriptor, Former.getUser(), Former.getGroup());
  return sys::fs::setPermissions(Descriptor, Former.permissions());
}

Error writeBeside(const std::string &Path, StringRef Bytes, const sys::fs::file_status &Former) {
  Expected<sys::fs::TempFile> Draft =
      sys::fs::TempFile::create(joinPath(sys::path::parent_path(Path), ".cuda-lint-%%%%%%%%"));
  if (!Draft)
    return Draft.takeError();
  if (std::error_code Failure = fill(Draft->FD, Bytes, Former))
    return joinErrors(errorCodeToError(Failure), Draft->discard());
  return Draft->keep(Path);
}

} // namespace

Error replaceFile(const std::string &Path, StringRef Bytes) {
  sys::fs::file_status Former;
  if (!sys::fs::status(Path, Former)) {
    if (!sys::fs::is_regular_file(Former))
      return createStringError("is not a regular file");
    // Renaming would get past the file's own permissions.
    if (!(Former.permissions() & sys::fs::all_write) || !sys::fs::can_write(Path))
      return createStringError("is read-only");
  }
  if (Error Failure = writeBeside(Path, Bytes, Former))
    return createStringError("cannot be written: " + toString(std::move(Failure)));
  return Error::success();
}

} // namespace cudalint
