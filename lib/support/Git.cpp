#include "support/Git.h"

#include "support/Paths.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"

#include <unistd.h>

using namespace llvm;

namespace cudalint {

/// A hook has `GIT_DIR` and its like set for the repository that it runs in. In any other, such as
/// a submodule, they would make git answer for the wrong one.
static bool isOtherRepository(StringRef Folder) {
  return sys::fs::exists(joinPath(Folder, ".git")) && !isWithin(realPath("."), Folder);
}

static std::vector<StringRef> environmentFor(StringRef Folder) {
  // A partial clone fetches what it lacks, through an ssh command or a helper that it chooses.
  std::vector<StringRef> Variables{"GIT_ALLOW_PROTOCOL=", "GIT_NO_LAZY_FETCH=1"};
  SmallVector<StringRef> Dropped{"GIT_ALLOW_PROTOCOL", "GIT_NO_LAZY_FETCH"};
  if (isOtherRepository(Folder))
    Dropped.append({"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"});
  for (char **Variable = environ; *Variable; ++Variable)
    if (!is_contained(Dropped, StringRef(*Variable).split('=').first))
      Variables.emplace_back(*Variable);
  return Variables;
}

Expected<std::string> runGit(StringRef Folder, ArrayRef<StringRef> Arguments, StringRef Input) {
  ErrorOr<std::string> Program = sys::findProgramByName("git");
  if (!Program)
    return createStringError("git is not on PATH");
  SmallString<128> Streams[3];
  FileRemover Removers[3];
  for (auto [Path, Remover] : zip_equal(Streams, Removers)) {
    if (std::error_code Failure = sys::fs::createTemporaryFile("cuda-lint", "git", Path))
      return createStringError("cannot make a temporary file: " + Failure.message());
    Remover.setFile(Path);
  }
  const auto &[In, Out, Complaints] = Streams;
  if (std::error_code Failure = sys::writeFileWithEncoding(In, Input))
    return createStringError("cannot write a temporary file: " + Failure.message());

  SmallVector<StringRef> Words{"git", "--no-optional-locks", "-c", "core.fsmonitor=", "-C", Folder};
  append_range(Words, Arguments);
  if (sys::ExecuteAndWait(*Program, Words, environmentFor(Folder),
                          {In.str(), Out.str(), Complaints.str()}) == 0)
    return readFile(Out);
  std::string Complaint = expectedToOptional(readFile(Complaints)).value_or("");
  return createStringError("git " + Arguments.front() +
                           " failed: " + StringRef(Complaint).split('\n').first);
}

} // namespace cudalint
