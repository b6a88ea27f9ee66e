#include "support/ReplaceFile.h"

#include "support/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace cudalint {

namespace {

std::error_code writeContents(int Descriptor, StringRef Bytes,
                              const sys::fs::file_status &OldStatus) {
  raw_fd_ostream Out(Descriptor, /*shouldClose=*/false);
  Out << Bytes;
  Out.flush();
  std::error_code Failure = Out.error();
  Out.clear_error();
  if (Failure || !sys::fs::exists(OldStatus))
    return Failure;
  // Only root may change a file's owner. For anyone else a failure just leaves the file theirs.
  std::ignore = sys::fs::changeFileOwnership(Descriptor, OldStatus.getUser(), OldStatus.getGroup());
  return sys::fs::setPermissions(Descriptor, OldStatus.permissions());
}

Error writeAndRename(const std::string &Path, StringRef Bytes,
                     const sys::fs::file_status &OldStatus) {
  Expected<sys::fs::TempFile> Temp =
      sys::fs::TempFile::create(joinPath(sys::path::parent_path(Path), ".cuda-lint-%%%%%%%%"));
  if (!Temp)
    return Temp.takeError();
  if (std::error_code Failure = writeContents(Temp->FD, Bytes, OldStatus))
    return joinErrors(errorCodeToError(Failure), Temp->discard());
  return Temp->keep(Path);
}

} // namespace

Error replaceFile(const std::string &Path, StringRef Bytes) {
  sys::fs::file_status OldStatus;
  if (!sys::fs::status(Path, OldStatus)) {
    if (!sys::fs::is_regular_file(OldStatus))
      return createStringError("is not a regular file");
    // Renaming would get past the file's own permissions.
    if (!(OldStatus.permissions() & sys::fs::all_write) || !sys::fs::can_write(Path))
      return createStringError("is read-only");
  }
  if (Error Failure = writeAndRename(Path, Bytes, OldStatus))
    return createStringError("cannot be written: " + toString(std::move(Failure)));
  return Error::success();
}

} // namespace cudalint
