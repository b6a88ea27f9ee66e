#include "workspace/SettingsMap.h"

#include "support/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using sys::path::parent_path;

namespace cudalint::workspace {

constexpr StringLiteral FileName = ".cuda-lint.yaml";

SettingsMap::SettingsMap(const LintRequest &Request) : Request(Request) {
  auto Rank = [](const Scope *Ranked) {
    StringRef Path = Ranked->Contents.Path;
    return std::pair(Path.count('/'), Path);
  };
  for (const std::string &Named : Request.Paths) {
    std::string Path = realPath(absolutePath(Named, Request.Folder));
    Starts.push_back(sys::fs::is_directory(Path) ? joinPath(Path, FileName) : Path);
    const Scope *Found = nearest(parent_path(Starts.back()));
    if (Found && (!Outermost || Rank(Found) < Rank(Outermost)))
      Outermost = Found;
  }
}

const SettingsMap::Scope &SettingsMap::load(StringRef Path, const Scope *Outer) const {
  Scope &Added = Scopes.emplace_back();
  Added.Contents.Path = Path;
  Added.Outer = Outer;
  Added.IsExcluded = Outer && excludes(*Outer, Path);
  if (Error Failure = loadSettings(Path, Request).moveInto(Added.Contents))
    Added.Mistake = toString(std::move(Failure));
  // A baseline lists files by path, so the outer one knows this folder's old findings too.
  if (Outer && Added.Contents.Baseline.empty())
    Added.Contents.Baseline = Outer->Contents.Baseline;
  return Added;
}

const SettingsMap::Scope *SettingsMap::nearest(StringRef Folder) const {
  if (Folder.empty() || !Request.SettingsFile.empty())
    return nullptr;
  if (auto Known = ByFolder.find(Folder); Known != ByFolder.end())
    return Known->second;
  const Scope *Outer = nearest(parent_path(Folder));
  std::string Path = joinPath(Folder, FileName);
  return ByFolder[Folder] = sys::fs::exists(Path) ? &load(Path, Outer) : Outer;
}

const SettingsMap::Scope &SettingsMap::fallback() const {
  if (!Fallback)
    Fallback = &load(Request.SettingsFile.empty()
                         ? ""
                         : realPath(absolutePath(Request.SettingsFile, realPath(Request.Folder))),
                     /*Outer=*/nullptr);
  return *Fallback;
}

const SettingsMap::Scope &SettingsMap::scopeOf(StringRef File) const {
  if (const Scope *Found = nearest(parent_path(File)))
    return *Found;
  auto HoldsFile = [&](StringRef Root) { return isWithin(File, Root); };
  return Outermost && none_of(Roots, HoldsFile) ? *Outermost : fallback();
}

const Settings &SettingsMap::usable(const Scope &Nearest) const {
  for (const Scope *Tried = &Nearest; Tried; Tried = Tried->Outer)
    if (Tried->Mistake.empty())
      return Tried->Contents;
  return fallback().Contents;
}

bool SettingsMap::excludes(const Scope &Nearest, StringRef File) const {
  for (const Scope *Tried = &Nearest;; Tried = Tried->Outer) {
    if (usable(*Tried).Excludes.covers(File))
      return true;
    if (!Tried->IsExcluded)
      return false;
  }
}

const Settings &SettingsMap::of(StringRef File) const {
  std::scoped_lock Held(Lock);
  return usable(scopeOf(File));
}

bool SettingsMap::excludes(StringRef File) const {
  std::scoped_lock Held(Lock);
  return excludes(scopeOf(File), File);
}

Error SettingsMap::verify(StringRef File) const {
  std::scoped_lock Held(Lock);
  const Scope &Nearest = scopeOf(File);
  if (Nearest.Mistake.empty() || excludes(Nearest, File))
    return Error::success();
  return createStringError(Nearest.Mistake);
}

std::vector<std::string> SettingsMap::mistakesAbove(StringRef File) const {
  std::scoped_lock Held(Lock);
  const Scope &Nearest = scopeOf(File);
  std::vector<std::string> Mistakes;
  for (const Scope *Next = &Nearest; Next; Next = Next->Outer)
    if (!Next->Mistake.empty() && !excludes(Nearest, File))
      Mistakes.push_back(Next->Mistake);
  return Mistakes;
}

std::vector<const Settings *> SettingsMap::loaded() const {
  std::scoped_lock Held(Lock);
  std::vector<const Settings *> All;
  for (const Scope &Next : Scopes)
    if (Next.Mistake.empty())
      All.push_back(&Next.Contents);
  sort(All, [](const Settings *Left, const Settings *Right) { return Left->Path < Right->Path; });
  return All;
}

} // namespace cudalint::workspace
