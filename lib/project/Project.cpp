#include "project/Project.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace cudalint::project {

static Digest frontEndKey(const Project &Whole) {
  Packer Key;
  Key(frontEndBuild(), Whole.Kit.Includes, Whole.Asked.ResourceDir);
  // The text scan takes the names of CUDA's functions from these headers.
  for (const std::string &Folder : Whole.Kit.Includes)
    for (const std::string &Path : listFolder(Folder))
      if (Path.ends_with(".h"))
        Key(Path, stampOf(Path));
  std::vector<const Settings *> All = Whole.Scopes.loaded();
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
static Error applySettings(Project &Whole) {
  Whole.Scopes.setRoots(Whole.Files.roots());
  std::vector<StringRef> Linted(Whole.Scopes.starts().begin(), Whole.Scopes.starts().end());
  for (File &Next : Whole.Files.files()) {
    Next.IsExcluded = Whole.Scopes.excludes(Next.Path);
    if (Next.isLinted())
      Linted.emplace_back(Next.Path);
  }
  for (StringRef Path : Linted) {
    if (Error Failure = Whole.Scopes.verify(Path))
      return Failure;
    Whole.LintedSettings.insert(&Whole.Scopes.of(Path));
  }
  if (all_of(Whole.LintedSettings, [](const Settings *Next) { return Next->Lint.Checks.empty(); }))
    return createStringError("every check is turned off");

  static const Settings Defaults;
  Whole.NamesByApi[""].Source = &Defaults;
  for (const Settings *Next : Whole.Scopes.loaded())
    Whole.NamesByApi[Next->ApiKey].Source = Next;
  return Error::success();
}

Expected<std::unique_ptr<Project>> Project::open(const Request &Asked, Observer &Watcher,
                                                 Cache &Store) {
  auto Whole = std::make_unique<Project>(Asked, Watcher, Store);
  if (Error Failure = findToolkit(Asked.ResourceDir).moveInto(Whole->Kit))
    return Failure;
  if (Error Failure = Tree::walk(Asked, Whole->Kit).moveInto(Whole->Files))
    return Failure;
  if (Error Failure = applySettings(*Whole))
    return Failure;
  for (const std::string &Warning : Whole->Files.warnings())
    Watcher.warn(Warning);
  if (Error Failure = Database::find(Asked, Whole->Files, Watcher).moveInto(Whole->Commands))
    return Failure;
  Whole->Jobs = Asked.Jobs ? Asked.Jobs : hardware_concurrency().compute_thread_count();
  Whole->FrontEndKey = frontEndKey(*Whole);

  Watcher.explain("", "toolkit: " + Whole->Kit.Includes.front() + " (" + Whole->Kit.Origin + ")");
  for (const std::string &Root : Whole->Files.roots())
    Watcher.explain("", "project: " + Root);
  for (const Settings *Next : Whole->LintedSettings)
    if (!Next->Path.empty())
      Watcher.explain("", "settings: " + Next->Path);
  if (Store.isLasting())
    Watcher.explain("", "cache: " + Asked.CacheFolder);
  else if (!Asked.CacheFolder.empty())
    Watcher.explain("", "cache: none, as " + Asked.CacheFolder + " cannot be written");
  return Whole;
}

FileFlags Project::givenFlags(const File &Compiled, size_t Entry) const {
  FileFlags Given = Commands.flagsFor(Compiled.Path, Entry);
  Given.Flags.append(Scopes.of(Compiled.Path).Flags);
  return Given;
}

const frontend::CudaNames &Project::names(StringRef Path) const {
  auto Found = NamesByApi.find(Scopes.of(Path).ApiKey);
  const LazyNames &Lazy = Found == NamesByApi.end() ? NamesByApi.at("") : Found->second;
  std::call_once(Lazy.IsMade, [&] {
    Lazy.Names = std::make_unique<frontend::CudaNames>(Lazy.Source->table(), Kit.Includes);
  });
  return *Lazy.Names;
}

} // namespace cudalint::project
