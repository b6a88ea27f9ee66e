// Identifies a finding by the code around it, not by its line number.
#pragma once

#include "report/Sources.h"

#include "llvm/ADT/ArrayRef.h"

namespace cudalint::report {

/// Baselines and code scanning services keep fingerprints, so any change to them needs a new
/// version.
inline constexpr int FingerprintVersion = 1;

/// Neither part depends on white space, comments, the file's name or the message's words.
struct Fingerprint {
  /// A hash of the check, the severity that it gave, the faulty text and the statement around it.
  std::string Statement;
  /// Hashes of the code just before and just after. They only tell identical statements apart.
  std::string Context;

  llvm::StringRef before() const { return llvm::StringRef(Context).take_front(Context.size() / 2); }
  llvm::StringRef after() const { return llvm::StringRef(Context).drop_front(Context.size() / 2); }
};

/// One for each finding.
std::vector<Fingerprint> fingerprints(llvm::ArrayRef<Finding> Findings, Sources &Text);

} // namespace cudalint::report
