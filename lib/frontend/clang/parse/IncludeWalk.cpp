#include "frontend/clang/parse/IncludeWalk.h"

#include "frontend/clang/scan/Tokens.h"

#include "clang/Frontend/CompilerInvocation.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;

namespace cudalint::frontend {
namespace {

class IncludeWalk {
public:
  IncludeWalk(const ParseRequest &Request, const Invocation &Options, const HeaderChoices &Choices,
              vfs::FileSystem &Files)
      : Request(Request), Options(Options), Choices(Choices), Files(Files) {}

  IncludedFiles run();

private:
  void scanIncludes(const std::string &Path, StringRef Text);
  std::optional<std::string> findUserHeader(StringRef Spelled, bool IsAngled, StringRef Includer);

  const ParseRequest &Request;
  const Invocation &Options;
  const HeaderChoices &Choices;
  vfs::FileSystem &Files;
  IncludedFiles Result;
  /// Each spelling is followed once from a folder.
  StringSet<> Followed;
  std::vector<std::string> Worklist;
};

/// Resolves an include to one of the user's files. Returns nothing for a missing header, or for a
/// system header, which it records.
std::optional<std::string> IncludeWalk::findUserHeader(StringRef Spelled, bool IsAngled,
                                                       StringRef Includer) {
  std::string Path = Spelled.str();
  auto ExistsIn = [&](StringRef Folder) {
    return Files.exists(Path = (Folder + "/" + Spelled).str());
  };
  auto ExistsInEntry = [&](const auto &Entry) { return ExistsIn(Entry.Path); };
  if (sys::path::is_absolute(Spelled) ||
      (!IsAngled && ExistsIn(sys::path::parent_path(Includer))) ||
      any_of(Options.Folders, ExistsInEntry))
    return Path;
  if (Result.SystemHeaders.contains(Spelled) ||
      any_of(Options.Common->getHeaderSearchOpts().UserEntries, ExistsInEntry)) {
    Result.SystemHeaders.insert(Spelled);
    return std::nullopt;
  }
  if (any_of(Request.GuessedIncludes, ExistsIn))
    return Path;
  if (Request.FindHeader)
    if (std::vector<std::string> Candidates = Request.FindHeader(Spelled, Includer);
        !Candidates.empty())
      return chooseHeader(Candidates, Spelled, Choices);
  return std::nullopt;
}

void IncludeWalk::scanIncludes(const std::string &Path, StringRef Text) {
  // Nothing past the last directive needs to be lexed.
  size_t Last = Text.rfind("include");
  if (Last == StringRef::npos)
    return;
  std::vector<RawToken> Tokens = tokenize(Text.take_front(Text.find('\n', Last)));
  for (size_t Index = 2; Index < Tokens.size(); ++Index) {
    if (!Tokens[Index - 2].is(clang::tok::hash) || Tokens[Index - 1].Text != "include")
      continue;
    StringRef Spelled = Text.drop_front(Tokens[Index].Offset + 1).take_until([](char C) {
      return C == '>' || C == '"' || C == '\n';
    });
    if (Followed.insert((sys::path::parent_path(Path) + "\n" + Spelled).str()).second)
      if (auto Header = findUserHeader(Spelled, Tokens[Index].is(clang::tok::less), Path))
        Worklist.push_back(*Header);
  }
}

IncludedFiles IncludeWalk::run() {
  scanIncludes(Request.Path, Options.Prologue);
  Worklist.push_back(Request.Path);
  DenseSet<sys::fs::UniqueID> Visited;
  while (!Worklist.empty()) {
    std::string Path = std::move(Worklist.back());
    Worklist.pop_back();
    ErrorOr<vfs::Status> Status = Files.status(Path);
    if (!Status || !Status->isRegularFile() || !Visited.insert(Status->getUniqueID()).second)
      continue;
    if (auto Text = Files.getBufferForFile(Path)) {
      Result.UserFiles.push_back({Status->getUniqueID(), (*Text)->getBuffer().str()});
      scanIncludes(Path, (*Text)->getBuffer());
    }
  }
  return std::move(Result);
}

} // namespace

IncludedFiles walkIncludes(const ParseRequest &Request, const Invocation &Options,
                           const HeaderChoices &Choices, vfs::FileSystem &Files) {
  return IncludeWalk(Request, Options, Choices, Files).run();
}

} // namespace cudalint::frontend
