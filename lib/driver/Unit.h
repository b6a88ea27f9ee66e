// One parsed file, and what a run needs to know of it without loading its IR.
#pragma once

#include "support/Paths.h"
#include "workspace/CompileCommand.h"

namespace cudalint::driver {

/// A function or variable that a unit uses and does not define.
struct Need {
  /// The hash of the linker's name.
  uint64_t Symbol = 0;
  /// Unqualified.
  std::string Name;
  /// For a method, its class, unqualified.
  std::string Class;
  std::string DeclaredIn;
};

/// As `ir::FileCoverage`, but owning its text.
struct Coverage {
  std::string Path;
  std::vector<uint32_t> Written;
  std::vector<uint32_t> Inactive;
  std::vector<uint32_t> Seen;
  std::string Problem;
  std::string InactiveReason;
};

/// One of the tree's files that a parse asked for.
struct Input {
  std::string Path;
  /// Or why it could not be read.
  Digest Content;
};

/// A search of the tree that a parse asked for.
struct TreeSearch {
  std::string Spelled;
  std::string From;
  /// Of the paths that it gave.
  Digest Answer;
};

struct UnitSummary {
  /// Of the stored IR, which the cache keeps under this key.
  Digest Ir;
  uint64_t IrSize = 0;
  std::vector<Coverage> Covered;
  std::string CompilerErrors;
  /// Why it was parsed again with fewer of the shared headers; empty if it was not.
  std::string SharingFault;
  /// As `frontend::ParseResult::LackingBody`.
  std::string LackingBody;
  /// The headers that no folder holds. Only their `Spelled` and `Chosen` are kept.
  std::vector<frontend::HeaderLookup> Lookups;
  /// Names a file that it needs and that is over the limit of size; empty if there is none.
  std::string SizeProblem;

  /// The hashes of the symbols that other units may link to.
  std::vector<uint64_t> Symbols;
  /// The unqualified names of the functions that only this unit defines, sorted.
  std::vector<std::string> Exports;
  std::vector<Need> Needs;
  bool HasMain = false;
  /// Whether any device code, or any use of a GPU library, was compiled.
  bool HasCuda = false;

  /// The summary holds while these get the same answers.
  std::vector<Input> Inputs;
  std::vector<TreeSearch> Searches;
  /// A stored `frontend::FileLog` of the paths in the project.
  std::string Log;
  /// The keys of the logs of all other paths, which many units share.
  std::vector<Digest> SharedLogs;

  /// Makes the file at `Path` partial.
  void addProblem(llvm::StringRef Path, llvm::StringRef Problem);
};

struct Unit {
  workspace::CompileCommand Command;
  /// Why it has no summary; empty if it has.
  std::string Failure;
  UnitSummary Summary;
  /// The stored IR, if the cache would not take it.
  std::string UnkeptIr;

  llvm::StringRef path() const { return Command.Request.Path; }
};

/// Parses units, and keeps them in the cache for as long as they hold.
class UnitStore {
public:
  explicit UnitStore(workspace::LoadedProject &Project);

  /// Fills in the summary if the cache has one that still holds.
  bool recall(Unit &Wanted);
  /// The slow part, for a worker. `accept` takes its result. Without `Waits`, that is empty if it
  /// would have to wait for another worker's shared header.
  /// With `EndsProcess` it does not give memory back.
  llvm::Expected<std::string> parse(const workspace::CompileCommand &Command, bool Waits = true,
                                    bool EndsProcess = false) const;
  void accept(Unit &Parsed, llvm::Expected<std::string> Result);
  /// The unit's IR. It is parsed again, in this process, if the cache has lost it.
  llvm::Expected<std::unique_ptr<ir::Module>> load(const Unit &Parsed);
  /// Of a file's text as it is in this run.
  const Digest &contentOf(llvm::StringRef Path);

  /// Whether to share precompiled headers in what is parsed from now on.
  bool SharesHeaders = false;

private:
  Digest keyOf(const workspace::CompileCommand &Command);
  bool holds(const UnitSummary &Kept);
  bool logHolds(const Digest &Key);

  workspace::LoadedProject &Project;
  /// What the files are like in this run. Each question is asked once.
  frontend::FileLog Disk;
  llvm::StringMap<Digest> Contents;
  llvm::StringMap<bool> CheckedLogs;
  llvm::StringSet<> WrittenLogs;
};

} // namespace cudalint::driver
