#include "frontend/clang/Files.h"

#include "frontend/clang/Launches.h"
#include "frontend/clang/MemoryFile.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint::frontend {
namespace {

/// Reading a pipe or a device might never end.
bool isSpecial(const std::string &Path) {
  sys::fs::file_status Status;
  return !sys::fs::status(Path, Status) && sys::fs::is_other(Status);
}

} // namespace

RequestFiles::RequestFiles(const ParseRequest &Request, const Invocation &Options,
                           const RequestFiles *Earlier)
    : ProxyFileSystem(vfs::getRealFileSystem()), Request(Request), Options(Options),
      Earlier(Earlier) {}

std::optional<std::string> RequestFiles::readUsers(const std::string &Path) const {
  std::optional<std::string> Text;
  SmallString<256> Real;
  if (Request.Contents && Path == Request.Path)
    Text = Request.Contents;
  else if (Options.isSystemPath(Path) || sys::fs::is_directory(Path) || isSpecial(Path))
    return std::nullopt;
  else if (Request.Overlay)
    Text = Request.Overlay(sys::fs::real_path(Path, Real) ? StringRef(Path) : Real.str());
  if (Request.Lang != Language::Cuda)
    return Text;

  std::optional<std::string> Joined;
  if (Text)
    Joined = joinLaunchBrackets(*Text);
  else if (auto File = MemoryBuffer::getFile(Path))
    Joined = joinLaunchBrackets((*File)->getBuffer());
  return Joined ? Joined : Text;
}

const std::string *RequestFiles::replacement(const std::string &Path) {
  if (Earlier)
    if (auto Read = Earlier->Replacements.find(Path); Read != Earlier->Replacements.end())
      return Read->second ? &*Read->second : nullptr;
  auto [Known, IsNew] = Replacements.try_emplace(Path);
  if (IsNew)
    Known->second = readUsers(Path);
  return Known->second ? &*Known->second : nullptr;
}

void RequestFiles::noteAbsent(const std::string &Path) {
  if (sys::path::is_absolute(Path) && !Options.isSystemPath(Path + "/"))
    Absent.insert(Path);
}

ErrorOr<vfs::Status> RequestFiles::status(const Twine &Name) {
  std::string Path = Name.str();
  ErrorOr<vfs::Status> Real = ProxyFileSystem::status(Path);
  const std::string *Text = replacement(Path);
  if (!Text) {
    if (!Real)
      noteAbsent(Path);
    return Real;
  }
  if (Real)
    return vfs::Status::copyWithNewSize(*Real, Text->size());
  return MemoryFile::madeUpStatus(Path, Text->size());
}

ErrorOr<std::unique_ptr<vfs::File>> RequestFiles::openFileForRead(const Twine &Name) {
  std::string Path = Name.str();

  if (isSpecial(Path))
    return std::make_error_code(std::errc::invalid_argument);
  if (const std::string *Text = replacement(Path))
    return std::make_unique<MemoryFile>(*status(Path), *Text);
  ErrorOr<std::unique_ptr<vfs::File>> Opened = ProxyFileSystem::openFileForRead(Path);
  if (!Opened)
    noteAbsent(Path);
  return Opened;
}

} // namespace cudalint::frontend
