#include "frontend/clang/parse/RequestFiles.h"

#include "frontend/clang/parse/MemoryFile.h"
#include "frontend/clang/scan/SplitLaunches.h"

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

RequestFiles::RequestFiles(const ParseRequest &Request, const Invocation &Options, FileLog &Log,
                           const RequestFiles *Earlier)
    : LoggedFiles(Log), Request(Request), Options(Options), Earlier(Earlier) {}

std::optional<std::string> RequestFiles::computeReplacement(const std::string &Path) {
  bool HasRequestContents = Request.Contents && Path == Request.Path;
  if (!HasRequestContents && (Options.isSystemPath(Path) || sys::fs::is_directory(Path) ||
                              isSpecial(Path) || isHidden(Path)))
    return std::nullopt;
  std::optional<std::string> Text;
  SmallString<256> Real;
  if (HasRequestContents)
    Text = Request.Contents;
  else if (Request.Overlay)
    Text = Request.Overlay(sys::fs::real_path(Path, Real) ? StringRef(Path) : Real.str());
  note(Text ? FileLog::Target : FileLog::Content, Path);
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
  if (Earlier && !Replacements.contains(Path))
    if (auto It = Earlier->Replacements.find(Path); It != Earlier->Replacements.end())
      return It->second ? &*It->second : nullptr;
  auto [Cached, IsNew] = Replacements.try_emplace(Path);
  if (IsNew)
    Cached->second = computeReplacement(Path);
  return Cached->second ? &*Cached->second : nullptr;
}

void RequestFiles::overwrite(const std::string &Path, const std::set<unsigned> &Offsets,
                             StringRef Word) {
  auto File = getBufferForFile(Path);
  if (!File)
    return;
  std::string Text = (*File)->getBuffer().str();
  for (unsigned Offset : Offsets)
    if (Offset + Word.size() <= Text.size())
      Text.replace(Offset, Word.size(), Word);
  Replacements[Path] = std::move(Text);
}

ErrorOr<vfs::Status> RequestFiles::status(const Twine &Name) {
  std::string Path = Name.str();
  const std::string *Text = replacement(Path);
  if (!Text)
    return LoggedFiles::status(Path);
  ErrorOr<vfs::Status> Real = getUnderlyingFS().status(Path);
  if (Real)
    return vfs::Status::copyWithNewSize(*Real, Text->size());
  return MemoryFile::virtualStatus(Path, Text->size());
}

ErrorOr<std::unique_ptr<vfs::File>> RequestFiles::openFileForRead(const Twine &Name) {
  std::string Path = Name.str();
  if (isSpecial(Path)) {
    note(FileLog::Target, Path);
    return std::make_error_code(std::errc::invalid_argument);
  }
  if (const std::string *Text = replacement(Path))
    return std::make_unique<MemoryFile>(*status(Path), *Text);
  return LoggedFiles::openFileForRead(Path);
}

} // namespace cudalint::frontend
