#include "workspace/ClangCommands.h"

#include "support/Paths.h"
#include "workspace/CompileCommand.h"
#include "workspace/Survey.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using cudalint::frontend::Language;

namespace cudalint::workspace {
namespace {

using ArgumentList = std::vector<std::string>;

ArgumentList baseArguments(Language Lang, const LoadedProject &Project) {
  if (Lang == Language::C)
    return {"clang", "-xc"};
  if (Lang == Language::Cxx)
    return {"clang++", "-xc++"};
  // The driver knows neither every toolkit's layout nor nvcc's dialect; our header has both.
  return {"clang++",
          "-xcuda",
          "--cuda-host-only",
          "-nocudainc",
          "-nocudalib",
          "--cuda-path=" + Project.Request.ResourceDir,
          "-fgpu-rdc",
          "-Xclang",
          "-target-sdk-version=12.9",
          "-Xclang",
          "-fcuda-allow-variadic-functions",
          "-isystem",
          joinPath(Project.Request.ResourceDir, "dialect"),
          "-include",
          "__cuda_lint_nvcc.h"};
}

void addToolkit(const flags::CudaToolkit &Toolkit, ArgumentList &Arguments) {
  // Naming one of the compiler's own folders again would break its `#include_next`.
  for (const std::string &Include : Toolkit.Includes)
    for (const std::string &Folder : {Include, joinPath(Include, "cccl")})
      if (sys::fs::is_directory(Folder) && Folder != "/usr/include")
        append_values(Arguments, "-isystem", Folder);
}

/// Names the folder of each header that was found by a guess. Clang searches `-iquote` folders
/// only for a name in quotes, so they hide none of the system's headers.
void addGuessedFolders(const File &Source, const LoadedProject &Project, ArgumentList &Arguments) {
  for (const File *Includer : Source.closure())
    for (const frontend::WrittenInclude &Include : Includer->Facts.Scan.Includes)
      for (const File *Header : Includer->Includes) {
        StringRef Folder = Header->Path;
        if (!Folder.consume_back("/" + Include.Spelled) || is_contained(Arguments, Folder))
          continue;
        bool IsFoundByDefault = Include.IsAngled ? Project.Toolkit.hasHeader(Include.Spelled)
                                                 : Folder == sys::path::parent_path(Includer->Path);
        if (!IsFoundByDefault)
          append_values(Arguments, Include.IsAngled ? "-I" : "-iquote", Folder.str());
      }
}

ClangCommand commandFor(const File &Source, const LoadedProject &Project,
                        const CompileCommands &Commands) {
  frontend::ParseRequest Request = Commands.forFile(Source).Request;
  ArgumentList Arguments = baseArguments(Request.Lang, Project);
  addToolkit(Project.Toolkit, Arguments);
  append_range(Arguments, Request.Flags);
  addGuessedFolders(Source, Project, Arguments);
  for (const std::string &Macro : Request.Macros)
    Arguments.push_back("-D" + Macro);
  if (Request.HasPerThreadStream)
    Arguments.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
  append_values(Arguments, "-c", Source.Path);
  return {Source.Path, std::move(Arguments)};
}

} // namespace

Expected<std::vector<ClangCommand>> clangCommands(const LintRequest &Request,
                                                  RunObserver &Observer) {
  Cache Store(Request.CacheFolder, uint64_t{Request.CacheMegabytes} << 20);
  Expected<std::unique_ptr<LoadedProject>> ProjectOrError =
      LoadedProject::open(Request, Observer, Store);
  if (!ProjectOrError)
    return ProjectOrError.takeError();
  LoadedProject &Project = **ProjectOrError;
  surveyTree(Project);
  CompileCommands Commands(Project);
  std::vector<ClangCommand> Result;
  for (const File &Source : Project.Files.files()) {
    if (!Source.isLinted() || !Source.isSource())
      continue;
    if (!Source.Failure.empty())
      return createStringError(Source.Path + ": " + Source.Failure);
    // A source that another includes is read through that one.
    if (Source.Includers.empty() || Source.Facts.Scan.DefinesMain ||
        Project.CompileDatabase.lists(Source.Path))
      Result.push_back(commandFor(Source, Project, Commands));
  }
  return Result;
}

} // namespace cudalint::workspace
