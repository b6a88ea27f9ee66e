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

  NamedFiles run();

private:
  void read(const std::string &Path, StringRef Text);
  std::optional<std::string> findUsers(StringRef Spelled, bool IsAngled, StringRef Includer);

  const ParseRequest &Request;
  const Invocation &Options;
  const HeaderChoices &Choices;
  vfs::FileSystem &Files;
  NamedFiles Named;
  /// Each spelling is followed once from a folder.
  StringSet<> Followed;
  std::vector<std::string> Pending;
};

std::optional<std::string> IncludeWalk::findUsers(StringRef Spelled, bool IsAngled,
                                                  StringRef Includer) {
  std::string Path = Spelled.str();
  auto IsIn = [&](StringRef Folder) { return Files.exists(Path = (Folder + "/" + Spelled).str()); };
  auto IsInEntry = [&](const auto &Entry) { return IsIn(Entry.Path); };
  if (sys::path::is_absolute(Spelled) || (!IsAngled && IsIn(sys::path::parent_path(Includer))) ||
      any_of(Options.Folders, IsInEntry))
    return Path;
  if (Named.System.contains(Spelled) ||
      any_of(Options.Common->getHeaderSearchOpts().UserEntries, IsInEntry)) {
    Named.System.insert(Spelled);
    return std::nullopt;
  }
  if (any_of(Request.GuessedIncludes, IsIn))
    return Path;
  if (Request.FindHeader)
    if (std::vector<std::string> Found = Request.FindHeader(Spelled, Includer); !Found.empty())
      return chooseHeader(Found, Spelled, Choices);
  return std::nullopt;
}

void IncludeWalk::read(const std::string &Path, StringRef Text) {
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
      if (auto Found = findUsers(Spelled, Tokens[Index].is(clang::tok::less), Path))
        Pending.push_back(*Found);
  }
}

NamedFiles IncludeWalk::run() {
  read(Request.Path, Options.Prologue);
  Pending.push_back(Request.Path);
  DenseSet<sys::fs::UniqueID> Met;
  while (!Pending.empty()) {
    std::string Path = std::move(Pending.back());
    Pending.pop_back();
    ErrorOr<vfs::Status> Status = Files.status(Path);
    if (!Status || !Status->isRegularFile() || !Met.insert(Status->getUniqueID()).second)
      continue;
    if (auto Text = Files.getBufferForFile(Path)) {
      Named.Users.push_back({Status->getUniqueID(), (*Text)->getBuffer().str()});
      read(Path, (*Text)->getBuffer());
    }
  }
  return std::move(Named);
}

} // namespace

NamedFiles walkIncludes(const ParseRequest &Request, const Invocation &Options,
                        const HeaderChoices &Choices, vfs::FileSystem &Files) {
  return IncludeWalk(Request, Options, Choices, Files).run();
}

} // namespace cudalint::frontend
