// Runs the checks over a set of modules. This is all that an entry point needs of the analysis.
#pragma once

#include "analysis/DeviceCode.h"
#include "report/Finding.h"

#include "llvm/ADT/ArrayRef.h"

namespace cudalint::api {
class Table;
} // namespace cudalint::api

namespace cudalint::lint {

class Check;

struct CheckInfo {
  llvm::StringLiteral Name;
  /// One line, for `cuda-lint explain`.
  llvm::StringLiteral Summary;
  bool IsOnByDefault;
  std::unique_ptr<Check> (*Make)();
};

struct LintOptions {
  /// Names from the catalogue.
  std::vector<std::string> Checks;
  /// As 90 for sm_90. With 0, each module's own target holds, else the widest limits of any GPU.
  unsigned Architecture = 0;
  /// The target has HMM or ATS, so kernels may use pageable host memory.
  bool PageableMemoryAccess = false;
  /// Report the dropped statuses of releases, events and queries too.
  bool AllStatuses = false;
  unsigned Threads = 1;
  /// The files whose functions are followed when they are called, but not checked for their own
  /// sake. Sorted.
  std::vector<std::string> SupportingFiles;
};

/// A function that the analysis could not finish.
struct Shortfall {
  std::string File;
  std::string Reason;
};

/// The calls and launches of one file, by their offsets in `ir::FileCoverage`.
struct CheckedCalls {
  std::string File;
  /// Those that were checked with their operands known.
  std::vector<uint32_t> WithOperands;
  /// The launches, and those of them that were checked against their kernels.
  std::vector<uint32_t> Launches;
  std::vector<uint32_t> AgainstKernel;
};

struct LintResult {
  /// In order of place, each once, and the same for any number of threads.
  std::vector<report::Finding> Findings;
  std::vector<Shortfall> Shortfalls;
  uint64_t Steps = 0;
  std::vector<CheckedCalls> Checked;
};

/// Calls are followed between the modules, which may hold many programs. Give them in order of
/// path.
LintResult runChecks(llvm::ArrayRef<CheckInfo> Catalogue,
                     llvm::ArrayRef<const ir::Module *> Modules, const api::Table &Api,
                     analysis::DeviceCode &Code, const LintOptions &Options);

} // namespace cudalint::lint
