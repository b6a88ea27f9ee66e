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

using Words = std::vector<std::string>;

Words commandStart(Language Lang, const LoadedProject &Project) {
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

void addToolkit(const flags::CudaToolkit &Toolkit, Words &Arguments) {
  // Naming one of the compiler's own folders again would break its `#include_next`.
  for (const std::string &Include : Toolkit.Includes)
    for (const std::string &Folder : {Include, joinPath(Include, "cccl")})
      if (sys::fs::is_directory(Folder) && Folder != "/usr/include")
        append_values(Arguments, "-isystem", Folder);
}

/// Names the folder of each header that was found by a guess. Clang searches `-iquote` folders
/// only for a name in quotes, so they hide none of the system's headers.
void addGuessedFolders(const File &Compiled, const LoadedProject &Project, Words &Arguments) {
  for (const File *Reader : Compiled.closure())
    for (const frontend::WrittenInclude &Include : Reader->Facts.Scan.Includes)
      for (const File *Header : Reader->Includes) {
        StringRef Folder = Header->Path;
        if (!Folder.consume_back("/" + Include.Spelled) || is_contained(Arguments, Folder) ||
            (Include.IsAngled ? Project.Toolkit.hasHeader(Include.Spelled)
                              : Folder == sys::path::parent_path(Reader->Path)))
          continue;
        append_values(Arguments, Include.IsAngled ? "-I" : "-iquote", Folder.str());
      }
}

ClangCommand commandFor(const File &Compiled, const LoadedProject &Project,
                        const CompileCommands &Commands) {
  frontend::ParseRequest Command = Commands.forFile(Compiled).Request;
  Words Arguments = commandStart(Command.Lang, Project);
  addToolkit(Project.Toolkit, Arguments);
  append_range(Arguments, Command.Flags);
  addGuessedFolders(Compiled, Project, Arguments);
  for (const std::string &Macro : Command.Macros)
    Arguments.push_back("-D" + Macro);
  if (Command.HasPerThreadStream)
    Arguments.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
  append_values(Arguments, "-c", Compiled.Path);
  return {Compiled.Path, std::move(Arguments)};
}

} // namespace

Expected<std::vector<ClangCommand>> clangCommands(const LintRequest &Request,
                                                  RunObserver &Observer) {
  Cache Store(Request.CacheFolder, uint64_t{Request.CacheMegabytes} << 20);
  Expected<std::unique_ptr<LoadedProject>> Opened = LoadedProject::open(Request, Observer, Store);
  if (!Opened)
    return Opened.takeError();
  LoadedProject &Project = **Opened;
  surveyTree(Project);
  CompileCommands Commands(Project);
  std::vector<ClangCommand> ForClang;
  for (const File &Next : Project.Files.files()) {
    if (!Next.isLinted() || Next.Kind < FileKind::C || Next.Kind > FileKind::Cuda)
      continue;
    if (!Next.Failure.empty())
      return createStringError(Next.Path + ": " + Next.Failure);
    // A source that another includes is read through that one.
    if (Next.Includers.empty() || Next.Facts.Scan.DefinesMain ||
        Project.CompileDatabase.lists(Next.Path))
      ForClang.push_back(commandFor(Next, Project, Commands));
  }
  return ForClang;
}

} // namespace cudalint::workspace
