#include "frontend/clang/parse/IncludeWalk.h"

#include "frontend/clang/recovery/Frameworks.h"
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
              vfs::FileSystem &Files);

  IncludedFiles run();

private:
  struct Directive {
    std::string Spelled;
    bool IsAngled = false;
    std::string Includer;
  };

  void read(const std::string &Path);
  void scanIncludes(const std::string &Path, StringRef Text);
  void addFramework(StringRef StandIn);

  const ParseRequest &Request;
  const Invocation &Options;
  vfs::FileSystem &Files;
  IncludeResolver Resolver;
  std::vector<std::string> SystemFolders;
  IncludedFiles Result;
  DenseSet<sys::fs::UniqueID> Visited;
  /// The next to follow is the last.
  std::vector<Directive> Pending;
};

IncludeWalk::IncludeWalk(const ParseRequest &Request, const Invocation &Options,
                         const HeaderChoices &Choices, vfs::FileSystem &Files)
    : Request(Request), Options(Options), Files(Files),
      Resolver(guessingResolver(Request, Choices, /*Lookups=*/nullptr)) {
  for (const auto &Folder : Options.Folders)
    Resolver.UserFolders.push_back(Folder.Path);
  Resolver.IsFile = [&Files](const std::string &Path) {
    ErrorOr<vfs::Status> Status = Files.status(Path);
    return Status && !Status->isDirectory();
  };
  for (const auto &Folder : Options.Common->getHeaderSearchOpts().UserEntries)
    SystemFolders.push_back(Folder.Path);
  Resolver.SearchSystem = [this](const IncludeQuery &Include) {
    return Resolver.findIn(SystemFolders, Include);
  };
}

void IncludeWalk::scanIncludes(const std::string &Path, StringRef Text) {
  // Nothing past the last directive needs to be lexed.
  size_t Last = Text.rfind("include");
  if (Last == StringRef::npos)
    return;
  std::vector<RawToken> Tokens = tokenize(Text.take_front(Text.find('\n', Last)));
  for (size_t Index = Tokens.size(); Index-- > 2;) {
    if (!Tokens[Index - 2].is(clang::tok::hash) || Tokens[Index - 1].Text != "include")
      continue;
    StringRef Spelled = Text.drop_front(Tokens[Index].Offset + 1).take_until([](char C) {
      return C == '>' || C == '"' || C == '\n';
    });
    Pending.push_back({Spelled.str(), Tokens[Index].is(clang::tok::less), Path});
  }
}

void IncludeWalk::read(const std::string &Path) {
  ErrorOr<vfs::Status> Status = Files.status(Path);
  if (!Status || !Status->isRegularFile() || !Visited.insert(Status->getUniqueID()).second)
    return;
  if (auto Text = Files.getBufferForFile(Path)) {
    Result.UserFiles.push_back({Status->getUniqueID(), (*Text)->getBuffer().str()});
    scanIncludes(Path, (*Text)->getBuffer());
  }
}

/// A stand-in for PyTorch is a line or two, which includes what takes time to read.
void IncludeWalk::addFramework(StringRef StandIn) {
  if (StandIn.contains("cud"))
    Pending.push_back({"frameworks/torch_cuda.h", /*IsAngled=*/true, Request.Path});
  if (!StandIn.starts_with("pybind11/"))
    Pending.push_back({"frameworks/torch.h", /*IsAngled=*/true, Request.Path});
}

IncludedFiles IncludeWalk::run() {
  read(Request.Path);
  scanIncludes(Request.Path, Options.Prologue);
  // Each spelling is followed once from a folder.
  StringSet<> Followed, SystemNames;
  while (!Pending.empty()) {
    Directive Next = std::move(Pending.back());
    Pending.pop_back();
    bool IsKnownSystemHeader = Next.IsAngled && SystemNames.contains(Next.Spelled);
    StringRef Folder = sys::path::parent_path(Next.Includer);
    if (IsKnownSystemHeader || !Followed.insert((Folder + "\n" + Next.Spelled).str()).second)
      continue;
    auto Header = Resolver.resolve({Next.Spelled, Next.IsAngled, Next.Includer});
    if (Header && !Header->IsSystem)
      read(Header->Path);
    else if (Header && SystemNames.insert(Next.Spelled).second)
      Result.SystemHeaders.push_back({Next.Spelled, Header->Path});
    else if (StringRef StandIn = frameworkStandIn(Next.Spelled); !Header && !StandIn.empty())
      addFramework(StandIn);
  }
  return std::move(Result);
}

} // namespace

IncludedFiles walkIncludes(const ParseRequest &Request, const Invocation &Options,
                           const HeaderChoices &Choices, vfs::FileSystem &Files) {
  return IncludeWalk(Request, Options, Choices, Files).run();
}

} // namespace cudalint::frontend
