// What a run is asked to do, and how it tells of its progress.
#pragma once

#include "project/Encoding.h"

#include "llvm/ADT/Twine.h"

#include <string>
#include <vector>

namespace cudalint::project {

/// A file that passes one of these fails, and the run goes on.
struct Limits {
  unsigned FileMegabytes = 16;
  /// Of processor time, so a busy machine gives the same result.
  unsigned Seconds = 120;
  unsigned MemoryMegabytes = 4096;
};

struct Request {
  /// Absolute. The other paths, and those in `Flags`, may be relative to it.
  std::string Folder;
  /// Files and folders.
  std::vector<std::string> Paths;
  Overlays Unsaved;
  /// For some of those, another path by which an include may name it.
  llvm::StringMap<std::string> Aliases;

  /// The settings to use; empty for each file's nearest .cuda-lint.yaml. The next five add to them.
  std::string SettingsFile;
  /// Lists of globs, as `applyCheckGlobs` takes them.
  std::vector<std::string> Checks;
  /// Patterns as in .gitignore.
  std::vector<std::string> Excludes;
  std::vector<std::string> ApiFiles;
  /// As nvcc, Clang or GCC take them.
  std::vector<std::string> Flags;
  /// As 90 for sm_90, or 0.
  unsigned Architecture = 0;
  /// A compilation database or its folder; empty to look in the usual places.
  std::string BuildFolder;

  /// Findings to leave out; empty for the baseline that the settings name, if any.
  std::string BaselineFile;
  bool UsesBaseline = true;
  bool ReportsUnusedNolint = false;
  /// Whether like findings, such as one function's dropped statuses, become one with notes.
  bool FoldsRepeats = true;

  /// As `frontend::findResourceDir` gives it.
  std::string ResourceDir;
  /// Empty to start from nothing and keep nothing; see `defaultCacheFolder`.
  std::string CacheFolder;
  unsigned CacheMegabytes = 1024;
  bool SharesHeaders = true;
  /// 0 for one a core.
  unsigned Jobs = 0;
  Limits PerFile;
  /// Without workers a crash ends the process and no limit holds, but a debugger sees everything.
  bool UsesWorkers = true;
  /// The process ends after this run, so memory need not be given back.
  bool EndsProcess = false;
};

/// Called on the thread that started the run.
class Observer {
public:
  virtual ~Observer() = default;

  /// `Done` of the `Total` tasks of a stage such as "parsing" have ended. The two are equal
  /// once the stage is over, for whatever reason.
  virtual void progress(llvm::StringRef /*Stage*/, size_t /*Done*/, size_t /*Total*/) {}
  /// A choice that was made for the user, about a file or, with an empty path, the whole run.
  virtual void explain(llvm::StringRef /*Path*/, const llvm::Twine & /*Choice*/) {}
  /// Something that the run goes on without, and that may cost findings.
  virtual void warn(const llvm::Twine & /*Message*/) {}
  /// What the compiler had to say of a file that it could not parse in full.
  virtual void compilerErrors(llvm::StringRef /*Text*/) {}
  /// Asked many times a second while workers run. Once it is true, the run ends with an error.
  virtual bool isCancelled() { return false; }
};

} // namespace cudalint::project
