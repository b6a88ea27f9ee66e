// One parsed file, and what a run needs to know of it without loading its IR.
#pragma once

#include "driver/MemberUses.h"
#include "support/Paths.h"
#include "workspace/CompileCommand.h"
#include "workspace/HeaderCensus.h"

namespace cudalint::driver {

/// A function or variable that a unit uses and does not define.
struct Import {
  /// The hash of the mangled name.
  uint64_t Symbol = 0;
  /// Unqualified.
  std::string Name;
  /// For a method, its class, unqualified.
  std::string Class;
  std::string DeclaredIn;
  /// The unit's own symbols that lead to it, sorted; unless `IsAlwaysNeeded`.
  std::vector<uint64_t> Users;
  /// It may fill a member or a global with memory, whoever calls it; or it has too many users to
  /// list.
  bool IsAlwaysNeeded = false;
};

/// As `ir::FileCoverage`, but owning its text.
struct CoveredFile {
  std::string Path;
  std::vector<uint32_t> WrittenCalls;
  std::vector<uint32_t> InactiveCalls;
  std::vector<uint32_t> SeenCalls;
  std::string Problem;
  std::string InactiveReason;
  std::vector<uint32_t> WrittenLaunches;
  std::vector<std::string> EnablingMacros;
  /// As `ir::Obstacles`.
  uint32_t ErrorCount = 0;
  std::string FirstError;
  std::string FirstErrorFile;
  uint32_t FirstErrorLine = 0;
  std::vector<std::string> MissingHeaders;
  std::vector<std::string> LackedMacros;
};

/// One of the tree's files that a parse asked for.
struct InputFile {
  std::string Path;
  /// The digest of its text, or the reason why it could not be read.
  Digest Content;
};

/// A search of the tree for a header that no include folder holds.
struct TreeSearch {
  std::string Spelled;
  std::string From;
  /// The digest of the paths that were found, and of the texts of the generated ones.
  Digest Answer;
};

struct UnitSummary {
  /// The digest of the stored IR, which is also its key in the cache.
  Digest Ir;
  uint64_t IrSize = 0;
  std::vector<CoveredFile> Covered;
  std::string CompilerErrors;
  /// Why it was parsed again with fewer of the shared headers; empty if it was not.
  std::string PchFallbackReason;
  /// As `frontend::ParseResult::NeededSkippedBody`.
  std::string NeededSkippedBody;
  /// The headers that no folder holds. Only their `Spelled` and `Chosen` are kept.
  std::vector<frontend::HeaderLookup> Lookups;
  /// Names a file that the unit needs and that is over the size limit; empty if there is none.
  std::string SizeProblem;
  /// Whether a generated header was made from its template.
  bool UsesTemplate = false;

  /// The hashes of the symbols that other units may link to.
  std::vector<uint64_t> Symbols;
  /// The unqualified names of the functions that only this unit defines, sorted.
  std::vector<std::string> Exports;
  /// Those of them that take a pointer to numbers or to bytes.
  std::vector<std::string> BufferExports;
  std::vector<Import> Imports;
  std::vector<RecordUse> Records;
  bool HasMain = false;
  /// Whether any device code, or any use of a GPU library, was compiled.
  bool HasCuda = false;

  /// What the parse depended on. A cached summary is valid while none of these four has changed.
  std::vector<InputFile> Inputs;
  std::vector<TreeSearch> Searches;
  /// A stored `frontend::FileLog` of the paths in the project.
  std::string Log;
  /// The keys of the logs of all other paths, which many units share.
  std::vector<Digest> SharedLogs;

  /// Records why the file at `Path` was understood only in part. An empty `Problem` is ignored.
  void addProblem(llvm::StringRef Path, llvm::StringRef Problem);
};

struct Unit {
  workspace::CompileCommand Command;
  /// Why the parse failed and left no summary; empty on success.
  std::string Failure;
  UnitSummary Summary;
  /// The stored IR, if it could not be written to the cache.
  std::string UncachedIr;
  /// It was not asked for, and is read only for what it defines or stores.
  bool IsSupporting = false;

  llvm::StringRef path() const { return Command.Request.Path; }
};

/// Parses units, and reuses a cached unit while the files that it depends on are unchanged.
class UnitStore {
public:
  explicit UnitStore(workspace::LoadedProject &Project);

  /// Fills in the summary if the cache has one that is up to date.
  bool recall(Unit &Target);
  /// Decides which headers are shared. Counted on first use; call it before workers are started, so
  /// that they need not each count. Thread-safe.
  const workspace::ProjectCensus &census() const;
  /// Parses one file, usually in a worker, and returns serialised bytes for `accept`. If `Waits` is
  /// false and another worker is still building a shared header that it needs, the bytes are empty.
  /// With `EndsProcess` it skips freeing memory, as the process is about to exit.
  llvm::Expected<std::string> parse(const workspace::CompileCommand &Command, bool Waits = true,
                                    bool EndsProcess = false) const;
  /// Stores the result of `parse` in the unit and in the cache.
  void accept(Unit &Target, llvm::Expected<std::string> Bytes);
  /// The unit's IR. It is parsed again, in this process, if the cache has lost it.
  llvm::Expected<std::unique_ptr<ir::Module>> load(const Unit &Target);
  /// Equal for two commands that ask for the same parse.
  Digest keyOf(const workspace::CompileCommand &Command);
  /// The digest of a file's text as it is in this run.
  const Digest &contentOf(llvm::StringRef Path);

  /// Whether to share precompiled headers in what is parsed from now on.
  bool SharesHeaders = false;

private:
  bool isUpToDate(const UnitSummary &Cached, const workspace::CompileCommand &Command);
  bool isLogUpToDate(const Digest &Key);

  workspace::LoadedProject &Project;
  /// The state of the file system in this run, memoised so that each path is checked once.
  frontend::FileLog Disk;
  llvm::StringMap<Digest> Contents;
  llvm::StringMap<bool> CheckedLogs;
  llvm::StringSet<> WrittenLogs;
  mutable std::once_flag HasCensus;
  mutable std::optional<workspace::ProjectCensus> Census;
};

} // namespace cudalint::driver
