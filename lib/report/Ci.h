// The reports that CI services read. docs/ci.md describes them.
#pragma once

#include "report/Report.h"
#include "report/Sources.h"

#include "llvm/ADT/ArrayRef.h"

namespace cudalint::report {

struct Rule {
  llvm::StringRef Name;
  llvm::StringRef Summary;
  /// Markdown.
  llvm::StringRef Page;
  bool IsOnByDefault = true;
};

/// SARIF 2.1.0. Paths below `Folder` are relative to it.
void writeSarif(llvm::raw_ostream &Out, const Report &Result, llvm::StringRef Folder, Sources &Text,
                llvm::ArrayRef<Rule> Rules, llvm::StringRef Version);

/// The commands that make GitHub Actions annotate lines. Paths are relative to `Folder`.
void writeGitHub(llvm::raw_ostream &Out, const Report &Result, llvm::StringRef Folder,
                 Sources &Text);

/// GitLab's Code Quality report. Paths are relative to `Folder`.
void writeGitLab(llvm::raw_ostream &Out, const Report &Result, llvm::StringRef Folder,
                 Sources &Text);

} // namespace cudalint::report
