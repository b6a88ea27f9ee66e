#include "workspace/SettingsMap.h"

#include "support/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using sys::path::parent_path;

namespace cudalint::workspace {

constexpr StringLiteral FileName = ".cuda-lint.yaml";

SettingsMap::SettingsMap(const LintRequest &Request) : Request(Request) {
  auto Rank = [](const Scope *Candidate) {
    StringRef Path = Candidate->Contents.Path;
    return std::pair(Path.count('/'), Path);
  };
  for (const std::string &Argument : Request.Paths) {
    std::string Path = realPath(absolutePath(Argument, Request.Folder));
    Starts.push_back(sys::fs::is_directory(Path) ? joinPath(Path, FileName) : Path);
    const Scope *Innermost = nearest(parent_path(Starts.back()));
    if (Innermost && (!Outermost || Rank(Innermost) < Rank(Outermost)))
      Outermost = Innermost;
  }
}

const SettingsMap::Scope &SettingsMap::load(StringRef Path, const Scope *Outer) const {
  Scope &NewScope = Scopes.emplace_back();
  NewScope.Contents.Path = Path;
  NewScope.Outer = Outer;
  NewScope.IsExcluded = Outer && excludes(*Outer, Path);
  if (Error Failure = loadSettings(Path, Request).moveInto(NewScope.Contents))
    NewScope.LoadError = toString(std::move(Failure));
  // A baseline lists files by path, so the outer one knows this folder's old findings too.
  if (Outer && NewScope.Contents.Baseline.empty())
    NewScope.Contents.Baseline = Outer->Contents.Baseline;
  return NewScope;
}

const SettingsMap::Scope *SettingsMap::nearest(StringRef Folder) const {
  if (Folder.empty() || !Request.SettingsFile.empty())
    return nullptr;
  if (auto It = ByFolder.find(Folder); It != ByFolder.end())
    return It->second;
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
  if (const Scope *Innermost = nearest(parent_path(File)))
    return *Innermost;
  auto HoldsFile = [&](StringRef Root) { return isWithin(File, Root); };
  return Outermost && none_of(Roots, HoldsFile) ? *Outermost : fallback();
}

const Settings &SettingsMap::firstValidSettings(const Scope &Nearest) const {
  for (const Scope *Current = &Nearest; Current; Current = Current->Outer)
    if (Current->LoadError.empty())
      return Current->Contents;
  return fallback().Contents;
}

bool SettingsMap::excludes(const Scope &Nearest, StringRef File) const {
  for (const Scope *Current = &Nearest;; Current = Current->Outer) {
    if (firstValidSettings(*Current).Excludes.covers(File))
      return true;
    if (!Current->IsExcluded)
      return false;
  }
}

const Settings &SettingsMap::of(StringRef File) const {
  std::scoped_lock Guard(Lock);
  return firstValidSettings(scopeOf(File));
}

bool SettingsMap::excludes(StringRef File) const {
  std::scoped_lock Guard(Lock);
  return excludes(scopeOf(File), File);
}

Error SettingsMap::verify(StringRef File) const {
  std::scoped_lock Guard(Lock);
  const Scope &Nearest = scopeOf(File);
  if (Nearest.LoadError.empty() || excludes(Nearest, File))
    return Error::success();
  return createStringError(Nearest.LoadError);
}

std::vector<std::string> SettingsMap::errorsAbove(StringRef File) const {
  std::scoped_lock Guard(Lock);
  const Scope &Nearest = scopeOf(File);
  std::vector<std::string> Errors;
  for (const Scope *Current = &Nearest; Current; Current = Current->Outer)
    if (!Current->LoadError.empty() && !excludes(Nearest, File))
      Errors.push_back(Current->LoadError);
  return Errors;
}

std::vector<const Settings *> SettingsMap::loaded() const {
  std::scoped_lock Guard(Lock);
  std::vector<const Settings *> Result;
  for (const Scope &Current : Scopes)
    if (Current.LoadError.empty())
      Result.push_back(&Current.Contents);
  sort(Result,
       [](const Settings *Left, const Settings *Right) { return Left->Path < Right->Path; });
  return Result;
}

} // namespace cudalint::workspace
