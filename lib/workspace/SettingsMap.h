// Which settings hold for which file: those of the nearest .cuda-lint.yaml above it.
#pragma once

#include "workspace/Settings.h"

#include <deque>
#include <mutex>

namespace cudalint::workspace {

/// Reads a settings file when it is first asked about a file below it. Paths are absolute, with
/// links resolved. Thread-safe.
class SettingsMap {
public:
  explicit SettingsMap(const LintRequest &Request);

  /// Sets the projects' root folders. A file outside them with no settings above it, such as a
  /// library's header, is only read on behalf of a project, so it gets the request's outermost
  /// settings.
  void setRoots(llvm::ArrayRef<std::string> Folders) { Roots = Folders; }

  /// The settings for a file. An invalid settings file is passed over for the next one above it.
  const Settings &of(llvm::StringRef File) const;
  bool excludes(llvm::StringRef File) const;
  /// Fails if the file's own settings have a mistake, unless outer ones exclude it.
  llvm::Error verify(llvm::StringRef File) const;
  /// The mistakes in the settings files above a file that is not excluded.
  std::vector<std::string> errorsAbove(llvm::StringRef File) const;

  /// For each path of the request, a file path by which to look up its settings.
  llvm::ArrayRef<std::string> starts() const { return Starts; }
  /// Those that have been read so far, in order of path.
  std::vector<const Settings *> loaded() const;

private:
  /// One settings file.
  struct Scope {
    Settings Contents;
    /// Why it cannot be used; empty if it can.
    std::string LoadError;
    const Scope *Outer = nullptr;
    /// Whether the outer settings exclude this settings file itself, as in a vendored folder. Their
    /// exclusions then still apply below it.
    bool IsExcluded = false;
  };

  const Scope &load(llvm::StringRef Path, const Scope *Outer) const;
  const Scope *nearest(llvm::StringRef Folder) const;
  const Scope &fallback() const;
  const Scope &scopeOf(llvm::StringRef File) const;
  const Settings &firstValidSettings(const Scope &Nearest) const;
  bool excludes(const Scope &Nearest, llvm::StringRef File) const;

  const LintRequest &Request;
  std::vector<std::string> Starts;
  std::vector<std::string> Roots;
  const Scope *Outermost = nullptr;

  mutable std::mutex Lock;
  mutable std::deque<Scope> Scopes;
  /// Null for a folder with no settings file in or above it.
  mutable llvm::StringMap<const Scope *> ByFolder;
  /// For those folders: the file that the request names, else the defaults.
  mutable const Scope *Fallback = nullptr;
};

} // namespace cudalint::workspace
