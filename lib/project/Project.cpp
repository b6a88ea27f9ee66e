#include "project/Project.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace cudalint::project {

/// Read once in a process, since the language server makes a run for each edit.
static const api::Table &builtInTable() {
  static const api::Table Table;
  return Table;
}

static Digest frontEndKey(const Project &Whole) {
  Packer Key;
  Key(frontEndBuild(), Whole.Kit.Includes, Whole.Asked.ResourceDir);
  for (const ApiText &Described : Whole.Chosen.Api)
    Key(Described.Text);
  // Clang's driver reads these.
  for (StringRef Name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    Key(sys::Process::GetEnv(Name));
  return digest(Key.Bytes);
}

Expected<std::unique_ptr<Project>> Project::open(const Request &Asked, Observer &Watcher,
                                                 Cache &Store) {
  auto Whole = std::make_unique<Project>(Asked, Watcher, Store);
  if (Error Failure = loadSettings(Asked).moveInto(Whole->Chosen))
    return Failure;
  if (Error Failure = findToolkit(Asked.ResourceDir).moveInto(Whole->Kit))
    return Failure;
  if (Error Failure = Tree::walk(Asked, Whole->Chosen.Excludes, Whole->Kit).moveInto(Whole->Files))
    return Failure;
  for (const std::string &Warning : Whole->Files.warnings())
    Watcher.warn(Warning);
  if (Error Failure =
          Database::find(Asked, Whole->Files.roots(), Watcher).moveInto(Whole->Commands))
    return Failure;
  if (!Whole->Chosen.Api.empty()) {
    Whole->Table = std::make_unique<api::Table>();
    for (const ApiText &Described : Whole->Chosen.Api)
      if (Error Failure = Whole->Table->add(Described.Text, Described.FileName))
        return Failure;
  }
  Whole->Jobs = Asked.Jobs ? Asked.Jobs : hardware_concurrency().compute_thread_count();
  Whole->FrontEndKey = frontEndKey(*Whole);

  Watcher.explain("", "toolkit: " + Whole->Kit.Includes.front() + " (" + Whole->Kit.Origin + ")");
  for (const std::string &Root : Whole->Files.roots())
    Watcher.explain("", "project: " + Root);
  if (!Whole->Chosen.Path.empty())
    Watcher.explain("", "settings: " + Whole->Chosen.Path);
  if (Store.isLasting())
    Watcher.explain("", "cache: " + Asked.CacheFolder);
  else if (!Asked.CacheFolder.empty())
    Watcher.explain("", "cache: none, as " + Asked.CacheFolder + " cannot be written");
  return Whole;
}

FileFlags Project::givenFlags(const File &Compiled) const {
  FileFlags Given = Commands.flagsFor(Compiled.Path);
  Given.Flags.append(Chosen.Flags);
  return Given;
}

const frontend::CudaNames &Project::names() const {
  std::call_once(HasNames, [&] {
    Names = std::make_unique<frontend::CudaNames>(Table ? *Table : builtInTable(), Kit.Includes);
  });
  return *Names;
}

} // namespace cudalint::project
