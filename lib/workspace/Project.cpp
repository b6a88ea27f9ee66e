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
  std::vector<const Settings *> All = Project.Scopes.loaded();
  // Settings with no descriptions keep those of outer ones from their folder.
  if (any_of(All, [](const Settings *Next) { return !Next->ApiKey.empty(); }))
    for (const Settings *Next : All)
      Key(Next->Path, Next->ApiKey);
  // Clang's driver reads these.
  for (StringRef Name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    Key(sys::Process::GetEnv(Name));
  return digest(Key.Bytes);
}

/// Fails for a mistake in the settings of anything that is to be linted.
static Error applySettings(LoadedProject &Project) {
  Project.Scopes.setRoots(Project.Files.roots());
  std::vector<StringRef> Linted(Project.Scopes.starts().begin(), Project.Scopes.starts().end());
  for (File &Next : Project.Files.files()) {
    Next.IsExcluded = Project.Scopes.excludes(Next.Path);
    if (Next.isLinted())
      Linted.emplace_back(Next.Path);
  }
  for (StringRef Path : Linted) {
    if (Error Failure = Project.Scopes.verify(Path))
      return Failure;
    Project.LintedSettings.insert(&Project.Scopes.of(Path));
  }
  if (all_of(Project.LintedSettings,
             [](const Settings *Next) { return Next->Lint.Checks.empty(); }))
    return createStringError("every check is turned off");

  static const Settings Defaults;
  Project.NamesByApi[""].Source = &Defaults;
  for (const Settings *Next : Project.Scopes.loaded())
    Project.NamesByApi[Next->ApiKey].Source = Next;
  return Error::success();
}

static flags::DatabaseQuery databaseQuery(const LintRequest &Request, const Tree &Files) {
  flags::DatabaseQuery Query{.Files = {.Roots = Files.roots()}, .Allowed = Request.PerFile};
  if (!Request.BuildFolder.empty())
    Query.Named = absolutePath(Request.BuildFolder, Request.Folder);
  for (const std::string &Path : Request.Paths)
    Query.Paths.push_back(realPath(absolutePath(Path, Request.Folder)));
  for (const File &Next : Files.files())
    Query.Files.Paths.insert(Next.Path);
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
  for (const Settings *Next : Project->LintedSettings)
    if (!Next->Path.empty())
      Observer.explain("", "settings: " + Next->Path);
  if (Store.isLasting())
    Observer.explain("", "cache: " + Request.CacheFolder);
  else if (!Request.CacheFolder.empty())
    Observer.explain("", "cache: none, as " + Request.CacheFolder + " cannot be written");
  return Project;
}

flags::FileFlags LoadedProject::givenFlags(const File &Compiled, size_t Entry) const {
  flags::FileFlags Given = CompileDatabase.flagsFor(Compiled.Path, Entry);
  Given.Flags.append(Scopes.of(Compiled.Path).Flags);
  return Given;
}

const frontend::CudaNames &LoadedProject::names(StringRef Path) const {
  auto Found = NamesByApi.find(Scopes.of(Path).ApiKey);
  const LazyNames &Lazy = Found == NamesByApi.end() ? NamesByApi.at("") : Found->second;
  std::call_once(Lazy.IsMade, [&] {
    Lazy.Names = std::make_unique<frontend::CudaNames>(Lazy.Source->table(), Toolkit.Includes);
  });
  return *Lazy.Names;
}

} // namespace cudalint::workspace
