#include "lsp/Presenter.h"

#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using llvm::lsp::DiagnosticSeverity;
using llvm::lsp::Position;
using llvm::lsp::Range;

namespace cudalint::lsp {

/// A message quotes the user's text, which need not be UTF-8.
static std::string asUtf8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

static json::Object plainDiagnostic(Range Where, DiagnosticSeverity Severity, StringRef Message) {
  return json::Object{{"range", Where},
                      {"severity", static_cast<int>(Severity)},
                      {"source", "cuda-lint"},
                      {"message", asUtf8(Message)}};
}

std::string Presenter::uriOf(const std::string &Path) const {
  if (const Workspace::Document *Named = Open.find(Path))
    return Named->Uri;
  std::optional<llvm::lsp::URIForFile> Uri =
      expectedToOptional(llvm::lsp::URIForFile::fromFile(Path));
  return Uri ? Uri->uri().str() : "";
}

Position Presenter::position(const std::string &Path, unsigned Line, unsigned Column) {
  if (Line == 0 || Column == 0)
    return {};
  return {static_cast<int>(Line - 1), static_cast<int>(Texts[Path].utf16Column(Line, Column) - 1)};
}

Range Presenter::exactRange(const report::Span &Where) {
  Position Start = position(Where.File, Where.Line, Where.Column);
  return {Start, Where.EndLine ? position(Where.File, Where.EndLine, Where.EndColumn) : Start};
}

Range Presenter::shownRange(const report::Span &Where) {
  Range Shown = exactRange(Where);
  if (Shown.start == Shown.end) {
    StringRef Word =
        Texts[Where.File].line(Where.Line).substr(Where.Column - 1).take_while([](char Next) {
          return isAlnum(Next) || Next == '_';
        });
    Shown.end.character += std::max<int>(Word.size(), 1);
  }
  return Shown;
}

json::Object Presenter::diagnostic(const report::Finding &Found) {
  json::Object Made =
      plainDiagnostic(shownRange(Found.Where),
                      Found.Level == report::Severity::Error ? DiagnosticSeverity::Error
                                                             : DiagnosticSeverity::Warning,
                      Found.Message);
  Made["code"] = Found.Check;
  if (std::string Page = joinPath(PageFolder, Found.Check + ".md"); sys::fs::exists(Page))
    Made["codeDescription"] = json::Object{{"href", uriOf(Page)}};
  json::Array Related;
  for (const report::Note &Step : Found.Notes) {
    // The protocol has no note without a place.
    const report::Span &Where = Step.Where.File.empty() ? Found.Where : Step.Where;
    Related.push_back(json::Object{
        {"location", json::Object{{"uri", uriOf(Where.File)}, {"range", shownRange(Where)}}},
        {"message", asUtf8(Step.Message)}});
  }
  Made["relatedInformation"] = std::move(Related);
  return Made;
}

std::optional<json::Object> Presenter::gap(const report::FileReport &Coverage) {
  if (Coverage.Status == report::FileStatus::Failed)
    return plainDiagnostic({}, DiagnosticSeverity::Warning, "not checked: " + Coverage.Reason);
  if (Coverage.Status == report::FileStatus::Partial)
    return plainDiagnostic({}, DiagnosticSeverity::Information,
                           "checked only in part: " + Coverage.Reason);
  return std::nullopt;
}

json::Object Presenter::quickFix(const report::Finding &Found, const report::Fix &Remedy) {
  json::Object Changes;
  for (const report::Edit &Change : Remedy.Edits) {
    json::Value &Edits = Changes.try_emplace(uriOf(Change.Where.File), json::Array()).first->second;
    Edits.getAsArray()->push_back(
        llvm::lsp::TextEdit{exactRange(Change.Where), asUtf8(Change.Replacement)});
  }
  // Editors apply a preferred fix without asking.
  return json::Object{{"title", asUtf8(Remedy.Description)},
                      {"kind", "quickfix"},
                      {"isPreferred", Remedy.IsSafe},
                      {"diagnostics", json::Array{diagnostic(Found)}},
                      {"edit", json::Object{{"changes", std::move(Changes)}}}};
}

} // namespace cudalint::lsp
