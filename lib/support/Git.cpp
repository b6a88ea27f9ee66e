#include "support/Git.h"

#include "support/Paths.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"

#include <unistd.h>

using namespace llvm;

namespace cudalint {

/// Inside a git hook, `GIT_DIR` and related variables point at the hook's repository. In any other,
/// such as a submodule, they would make git answer for the wrong one.
static bool isOtherRepository(StringRef Folder) {
  return sys::fs::exists(joinPath(Folder, ".git")) && !isWithin(realPath("."), Folder);
}

static std::vector<StringRef> environmentFor(StringRef Folder) {
  // Forbid fetching: a partial clone would fetch missing objects through an ssh command or a remote
  // helper that the repository's own configuration chooses.
  std::vector<StringRef> Variables{"GIT_ALLOW_PROTOCOL=", "GIT_NO_LAZY_FETCH=1"};
  SmallVector<StringRef> DroppedNames{"GIT_ALLOW_PROTOCOL", "GIT_NO_LAZY_FETCH"};
  if (isOtherRepository(Folder))
    DroppedNames.append({"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"});
  for (char **Variable = environ; *Variable; ++Variable)
    if (!is_contained(DroppedNames, StringRef(*Variable).split('=').first))
      Variables.emplace_back(*Variable);
  return Variables;
}

Expected<std::string> runGit(StringRef Folder, ArrayRef<StringRef> Arguments, StringRef Input) {
  ErrorOr<std::string> GitPath = sys::findProgramByName("git");
  if (!GitPath)
    return createStringError("git is not on PATH");
  SmallString<128> Streams[3];
  FileRemover Removers[3];
  for (auto [Path, Remover] : zip_equal(Streams, Removers)) {
    if (std::error_code Failure = sys::fs::createTemporaryFile("cuda-lint", "git", Path))
      return createStringError("cannot make a temporary file: " + Failure.message());
    Remover.setFile(Path);
  }
  const auto &[In, Out, Err] = Streams;
  if (std::error_code Failure = sys::writeFileWithEncoding(In, Input))
    return createStringError("cannot write a temporary file: " + Failure.message());

  SmallVector<StringRef> Words{"git", "--no-optional-locks", "-c", "core.fsmonitor=", "-C", Folder};
  append_range(Words, Arguments);
  if (sys::ExecuteAndWait(*GitPath, Words, environmentFor(Folder),
                          {In.str(), Out.str(), Err.str()}) == 0)
    return readFile(Out);
  std::string ErrorText = expectedToOptional(readFile(Err)).value_or("");
  return createStringError("git " + Arguments.front() +
                           " failed: " + StringRef(ErrorText).split('\n').first);
}

} // namespace cudalint
