#include "support/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <climits>
#include <sys/stat.h>

using namespace llvm;

namespace cudalint {

std::string absolutePath(StringRef Path, StringRef Folder) {
  SmallString<256> Result(sys::path::is_absolute(Path) ? Path.str() : joinPath(Folder, Path));
  sys::path::remove_dots(Result, /*remove_dot_dot=*/true);
  return Result.str().str();
}

std::string realPath(StringRef Path) {
  // A longer path does not exist.
  if (Path.size() >= PATH_MAX)
    return Path.str();
  SmallString<256> Real;
  for (StringRef Existing = Path; !Existing.empty(); Existing = sys::path::parent_path(Existing))
    if (!sys::fs::real_path(Existing, Real))
      return absolutePath(Path.drop_front(Existing.size()).ltrim('/'), Real);
  return Path.str();
}

std::string joinPath(StringRef Folder, const Twine &Name) {
  return (Folder + (Folder.ends_with("/") ? "" : "/") + Name).str();
}

bool isWithin(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) && (Path.empty() || Path.front() == '/');
}

std::vector<std::string> listFolder(StringRef Folder) {
  std::vector<std::string> Paths;
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry(Folder, Failure), End; !Failure && Entry != End;
       Entry.increment(Failure))
    Paths.push_back(Entry->path());
  sort(Paths);
  return Paths;
}

FileStamp stampOf(const std::string &Path) {
  struct stat Status;
  if (::stat(Path.c_str(), &Status) != 0)
    return {};
  return {static_cast<uint64_t>(Status.st_size), Status.st_ino,
          static_cast<uint64_t>(Status.st_ctim.tv_sec) * 1'000'000'000 + Status.st_ctim.tv_nsec};
}

Expected<std::string> readFile(StringRef Path, uint64_t MaxMegabytes) {
  sys::fs::file_status Status;
  if (std::error_code Failure = sys::fs::status(Path, Status))
    return createStringError("cannot be read: " + Failure.message());
  // A pipe or a device might never end.
  if (!sys::fs::is_regular_file(Status))
    return createStringError("is not a regular file");
  if (Status.getSize() > MaxMegabytes << 20)
    return createStringError("is larger than " + Twine(MaxMegabytes) + " MB");
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false, /*RequiresNullTerminator=*/false,
                                      /*IsVolatile=*/true);
  if (!Buffer)
    return createStringError("cannot be read: " + Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

} // namespace cudalint
