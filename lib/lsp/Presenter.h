// Puts findings in the protocol's terms: URIs, UTF-16 positions, diagnostics and code actions.
#pragma once

#include "driver/SourceTexts.h"
#include "lsp/Workspace.h"

#include "llvm/Support/LSP/Protocol.h"

namespace cudalint::lsp {

/// It keeps the lines of the files that it reads, so make one for each answer.
class Presenter {
public:
  /// `PageFolder` holds a Markdown page for each check.
  Presenter(const Workspace &Documents, std::string PageFolder)
      : Documents(Documents), PageFolder(std::move(PageFolder)),
        Texts(driver::sourceTexts(Documents.texts())) {}

  std::string uriOf(const std::string &Path) const;
  /// A point is widened to the word there, so that the editor has something to underline.
  llvm::lsp::Range shownRange(const report::Span &Where);

  llvm::json::Object diagnostic(const report::Finding &Finding);
  /// Says that a file failed or was seen only in part; nothing if it was seen in full.
  static std::optional<llvm::json::Object> coverageDiagnostic(const report::FileReport &Coverage);
  llvm::json::Object quickFix(const report::Finding &Finding, const report::Fix &Fix);

private:
  llvm::lsp::Range exactRange(const report::Span &Where);
  llvm::lsp::Position position(const std::string &Path, unsigned Line, unsigned Column);

  const Workspace &Documents;
  std::string PageFolder;
  report::Sources Texts;
};

} // namespace cudalint::lsp
