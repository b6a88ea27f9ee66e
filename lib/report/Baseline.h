// The findings that a tree is known to have. docs/adopting.md describes the file.
#pragma once

#include "report/Fingerprint.h"

#include "llvm/Support/Error.h"

namespace cudalint::report {

struct BaselineEntry {
  /// Absolute.
  std::string File;
  Fingerprint Print;
  /// The enclosing function. Release 0.1 did not record it. That release also reported a wrapper's
  /// finding at the wrapper, so an entry without a function suppresses it for every caller.
  std::optional<std::string> Function;
  /// These two are for people, and take no part in matching.
  std::string Check;
  std::string Message;

  // What a run knows of the entry. Neither is stored.
  bool IsFileGone = false;
  /// Whether this run would have reported the finding if it were still there.
  bool WasLookedFor = false;
};

using Baseline = std::vector<BaselineEntry>;

/// Here and below, repeats must not have been folded.
Baseline makeBaseline(const std::vector<Finding> &Findings, Sources &Text);

/// The paths in the text are relative to `Folder`.
std::string printBaseline(const Baseline &Entries, llvm::StringRef Folder);
llvm::Expected<Baseline> parseBaseline(llvm::StringRef Json, llvm::StringRef Folder);
/// True also for one that is damaged, or of another version.
bool mayBeBaseline(llvm::StringRef Text);

} // namespace cudalint::report
