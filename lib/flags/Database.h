// The flags that a build gives each file, from its compile_commands.json.
#pragma once

#include "flags/CompileFlags.h"
#include "flags/Relocation.h"
#include "support/RunObserver.h"

#include <map>

namespace cudalint::flags {

struct FileFlags {
  CompileFlags Flags;
  /// Whether the build compiles this very file.
  bool IsListed = false;
  /// If it does not, the file whose folders and macros were taken; empty with no database.
  std::string BorrowedFrom;
};

struct DatabaseQuery {
  /// The database or its folder, if the user named one; absolute.
  std::string ExplicitPath;
  /// The files and folders to be linted, with their links resolved.
  std::vector<std::string> Paths;
  ProjectFiles Files;
  Limits FileLimits;
};

class Database {
public:
  /// Reads the database that the query names, and fails if it is invalid. If none is named, reads
  /// the nearest one to each of the query's paths, and only warns of errors in those. The search
  /// goes up to the project's root, and looks into the build folders on the way.
  static llvm::Expected<Database> find(const DatabaseQuery &Query, RunObserver &Observer);

  bool lists(llvm::StringRef Path) const { return Entries.contains(std::string_view(Path)); }
  /// The flags of each command for a file, or for the one that it borrows from. The first is a CUDA
  /// compiler's, if any is.
  llvm::ArrayRef<CompileFlags> entriesFor(llvm::StringRef Path) const;
  /// In how many ways the file itself is compiled; 1 for one that is not listed.
  size_t countFor(llvm::StringRef Path) const { return lists(Path) ? entriesFor(Path).size() : 1; }
  /// `Entry` is an index into `entriesFor`.
  FileFlags flagsFor(llvm::StringRef Path, size_t Entry) const;

private:
  /// By the resolved path of the file.
  using EntryMap = std::map<std::string, std::vector<CompileFlags>, std::less<>>;

  /// Keeps the valid entries even if it fails.
  llvm::Error load(const std::string &Path, const ProjectFiles &Files, const Limits &FileLimits,
                   RunObserver &Observer);
  /// The entry for `Path`, or else for the listed file nearest to it. `Entries` must not be empty.
  const EntryMap::value_type &nearest(llvm::StringRef Path) const;

  EntryMap Entries;
};

} // namespace cudalint::flags
