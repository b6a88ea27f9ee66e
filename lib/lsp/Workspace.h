// The open documents, what was found in each, and which of them to lint next.
#pragma once

#include "report/Report.h"
#include "support/Encoding.h"

#include <map>

namespace cudalint::lsp {

/// Paths are absolute, with symbolic links resolved.
class Workspace {
public:
  struct Document {
    /// As the editor names it, which may be through a link.
    std::string Uri;
    int64_t Version = 0;
    /// The findings of its last run. They may lie in other files.
    std::vector<report::Finding> Findings;
    /// How much of it that run understood; nothing before the first.
    std::optional<report::FileReport> Coverage;
  };

  /// Opens the document if need be. Any other may include or call it, so all become stale.
  void setText(const std::string &Path, llvm::StringRef Uri, int64_t Version, std::string Text);
  void close(const std::string &Path);
  /// For a change on disk.
  void makeAllStale();
  void accept(const std::string &Path, report::Report Result);

  /// The stale document that was edited last; empty if none is stale.
  std::string nextStale() const { return Stale.empty() ? "" : Stale.front(); }
  bool isStale(llvm::StringRef Path) const;
  /// Increases with every change, so that a run in progress can tell that it is out of date.
  uint64_t revision() const { return Revision; }

  const Document *find(const std::string &Path) const;
  const Overlays &texts() const { return Texts; }
  /// The findings by the file that they lie in, each once. Every open document has an entry.
  std::map<std::string, std::vector<const report::Finding *>> findings(bool IncludesStale) const;

private:
  void forgetFindingsIn(llvm::StringRef Path);

  std::map<std::string, Document> Documents;
  Overlays Texts;
  std::vector<std::string> Stale;
  uint64_t Revision = 0;
};

} // namespace cudalint::lsp
