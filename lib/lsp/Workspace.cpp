#include "lsp/Workspace.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace llvm;

namespace cudalint::lsp {

void Workspace::setText(const std::string &Path, StringRef Uri, int64_t Version, std::string Text) {
  Document &Edited = Documents[Path];
  Edited.Uri = Uri;
  Edited.Version = Version;
  // What is not text is left as it is, for the run to report.
  Texts[Path] = expectedToOptional(decodeText(Text)).value_or(Text);
  forgetFindingsIn(Path);
  erase(Stale, Path);
  Stale.insert(Stale.begin(), Path);
  makeAllStale();
}

void Workspace::close(const std::string &Path) {
  Documents.erase(Path);
  Texts.erase(Path);
  forgetFindingsIn(Path);
  erase(Stale, Path);
  makeAllStale();
}

void Workspace::makeAllStale() {
  ++Revision;
  for (const std::string &Path : make_first_range(Documents))
    if (!isStale(Path))
      Stale.push_back(Path);
}

/// Their locations refer to text that has since changed.
void Workspace::forgetFindingsIn(StringRef Path) {
  for (Document &Doc : make_second_range(Documents))
    erase_if(Doc.Findings,
             [&](const report::Finding &Finding) { return Finding.Where.File == Path; });
}

void Workspace::accept(const std::string &Path, report::Report Result) {
  Document &Linted = Documents.at(Path);
  Linted.Findings = std::move(Result.Findings);
  Linted.Coverage = {Path};
  for (report::FileReport &File : Result.Files)
    if (File.File == Path)
      Linted.Coverage = std::move(File);
  erase(Stale, Path);
}

bool Workspace::isStale(StringRef Path) const { return is_contained(Stale, Path); }

const Workspace::Document *Workspace::find(const std::string &Path) const {
  auto It = Documents.find(Path);
  return It == Documents.end() ? nullptr : &It->second;
}

std::map<std::string, std::vector<const report::Finding *>>
Workspace::findings(bool IncludesStale) const {
  std::map<std::string, std::vector<const report::Finding *>> ByFile;
  std::set<std::tuple<const report::Span &, StringRef, StringRef>> Seen;
  for (const auto &[Path, Doc] : Documents) {
    ByFile.try_emplace(Path);
    if (!IncludesStale && isStale(Path))
      continue;
    for (const report::Finding &Finding : Doc.Findings)
      if (Seen.emplace(Finding.Where, Finding.Check, Finding.Message).second)
        ByFile[Finding.Where.File].push_back(&Finding);
  }
  return ByFile;
}

} // namespace cudalint::lsp
