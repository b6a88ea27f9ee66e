#include "workspace/Project.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace cudalint::workspace {

static Digest frontEndKey(const LoadedProject &Project) {
  Packer Key;
  Key(frontEndBuild(), Project.Toolkit.Includes, Project.Request.ResourceDir);
  // The text scan takes the names of CUDA's functions from these headers.
  for (const std::string &Folder : Project.Toolkit.Includes)
    for (const std::string &Path : listFolder(Folder))
      if (Path.ends_with(".h"))
        Key(Path, stampOf(Path));
  std::vector<const Settings *> Configs = Project.Scopes.loaded();
  // Settings without API descriptions count too: they hide an outer file's descriptions from their
  // folder.
  if (any_of(Configs, [](const Settings *Config) { return !Config->ApiKey.empty(); }))
    for (const Settings *Config : Configs)
      Key(Config->Path, Config->ApiKey);
  // Clang's driver reads these.
  for (StringRef Name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    Key(sys::Process::GetEnv(Name));
  return digest(Key.Bytes);
}

/// Fails for a mistake in the settings of anything that is to be linted.
static Error applySettings(LoadedProject &Project) {
  Project.Scopes.setRoots(Project.Files.roots());
  std::vector<StringRef> LintedPaths(Project.Scopes.starts().begin(),
                                     Project.Scopes.starts().end());
  for (File &TreeFile : Project.Files.files()) {
    TreeFile.IsExcluded = Project.Scopes.excludes(TreeFile.Path);
    if (TreeFile.isLinted())
      LintedPaths.emplace_back(TreeFile.Path);
  }
  for (StringRef Path : LintedPaths) {
    if (Error Failure = Project.Scopes.verify(Path))
      return Failure;
    Project.LintedSettings.insert(&Project.Scopes.of(Path));
  }
  if (all_of(Project.LintedSettings,
             [](const Settings *Config) { return Config->Lint.Checks.empty(); }))
    return createStringError("every check is turned off");

  static const Settings Defaults;
  Project.NamesByApi[""].Source = &Defaults;
  for (const Settings *Config : Project.Scopes.loaded())
    Project.NamesByApi[Config->ApiKey].Source = Config;
  return Error::success();
}

static flags::DatabaseQuery databaseQuery(const LintRequest &Request, const Tree &Files) {
  flags::DatabaseQuery Query{.Files = {.Roots = Files.roots()}, .FileLimits = Request.PerFile};
  if (!Request.BuildFolder.empty())
    Query.ExplicitPath = absolutePath(Request.BuildFolder, Request.Folder);
  for (const std::string &Path : Request.Paths)
    Query.Paths.push_back(realPath(absolutePath(Path, Request.Folder)));
  for (const File &TreeFile : Files.files())
    Query.Files.Paths.insert(TreeFile.Path);
  return Query;
}

Expected<std::unique_ptr<LoadedProject>> LoadedProject::open(const LintRequest &Request,
                                                             RunObserver &Observer, Cache &Store) {
  auto Project = std::make_unique<LoadedProject>(Request, Observer, Store);
  if (Error Failure = flags::findToolkit(Request.ResourceDir).moveInto(Project->Toolkit))
    return Failure;
  if (Error Failure = Tree::walk(Request, Project->Toolkit).moveInto(Project->Files))
    return Failure;
  if (Error Failure = applySettings(*Project))
    return Failure;
  for (const std::string &Warning : Project->Files.warnings())
    Observer.warn(Warning);
  if (Error Failure = flags::Database::find(databaseQuery(Request, Project->Files), Observer)
                          .moveInto(Project->CompileDatabase))
    return Failure;
  Project->Jobs = Request.Jobs ? Request.Jobs : hardware_concurrency().compute_thread_count();
  Project->FrontEndKey = frontEndKey(*Project);

  Observer.explain("", "toolkit: " + Project->Toolkit.Includes.front() + " (" +
                           Project->Toolkit.Origin + ")");
  for (const std::string &Root : Project->Files.roots())
    Observer.explain("", "project: " + Root);
  for (const Settings *Config : Project->LintedSettings)
    if (!Config->Path.empty())
      Observer.explain("", "settings: " + Config->Path);
  if (Store.isPersistent())
    Observer.explain("", "cache: " + Request.CacheFolder);
  else if (!Request.CacheFolder.empty())
    Observer.explain("", "cache: none, as " + Request.CacheFolder + " cannot be written");
  return Project;
}

flags::FileFlags LoadedProject::explicitFlags(const File &Source, size_t Entry) const {
  flags::FileFlags Result = CompileDatabase.flagsFor(Source.Path, Entry);
  Result.Flags.append(Scopes.of(Source.Path).Flags);
  return Result;
}

const frontend::CudaNames &LoadedProject::names(StringRef Path) const {
  auto It = NamesByApi.find(Scopes.of(Path).ApiKey);
  const LazyNames &Lazy = It == NamesByApi.end() ? NamesByApi.at("") : It->second;
  std::call_once(Lazy.InitFlag, [&] {
    Lazy.Names = std::make_unique<frontend::CudaNames>(Lazy.Source->table(), Toolkit.Includes);
  });
  return *Lazy.Names;
}

} // namespace cudalint::workspace
