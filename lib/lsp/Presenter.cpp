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
  if (const Workspace::Document *Doc = Documents.find(Path))
    return Doc->Uri;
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
  Range Result = exactRange(Where);
  if (Result.start == Result.end) {
    StringRef Word =
        Texts[Where.File].line(Where.Line).substr(Where.Column - 1).take_while([](char C) {
          return isAlnum(C) || C == '_';
        });
    Result.end.character += std::max<int>(Word.size(), 1);
  }
  return Result;
}

json::Object Presenter::diagnostic(const report::Finding &Finding) {
  json::Object Result =
      plainDiagnostic(shownRange(Finding.Where),
                      Finding.Level == report::Severity::Error ? DiagnosticSeverity::Error
                                                               : DiagnosticSeverity::Warning,
                      Finding.Message);
  Result["code"] = Finding.Check;
  if (std::string Page = joinPath(PageFolder, Finding.Check + ".md"); sys::fs::exists(Page))
    Result["codeDescription"] = json::Object{{"href", uriOf(Page)}};
  json::Array Related;
  for (const report::Note &Note : Finding.Notes) {
    // The protocol has no note without a place.
    const report::Span &Where = Note.Where.File.empty() ? Finding.Where : Note.Where;
    Related.push_back(json::Object{
        {"location", json::Object{{"uri", uriOf(Where.File)}, {"range", shownRange(Where)}}},
        {"message", asUtf8(Note.Message)}});
  }
  Result["relatedInformation"] = std::move(Related);
  return Result;
}

std::optional<json::Object> Presenter::coverageDiagnostic(const report::FileReport &Coverage) {
  if (Coverage.Status == report::FileStatus::Failed)
    return plainDiagnostic({}, DiagnosticSeverity::Warning, "not checked: " + Coverage.Reason);
  if (Coverage.Status == report::FileStatus::Partial)
    return plainDiagnostic({}, DiagnosticSeverity::Information,
                           "checked only in part: " + Coverage.Reason);
  return std::nullopt;
}

json::Object Presenter::quickFix(const report::Finding &Finding, const report::Fix &Fix) {
  json::Object Changes;
  for (const report::Edit &Edit : Fix.Edits) {
    json::Value &Edits = Changes.try_emplace(uriOf(Edit.Where.File), json::Array()).first->second;
    Edits.getAsArray()->push_back(
        llvm::lsp::TextEdit{exactRange(Edit.Where), asUtf8(Edit.Replacement)});
  }
  // Editors apply a preferred fix without asking.
  return json::Object{{"title", asUtf8(Fix.Description)},
                      {"kind", "quickfix"},
                      {"isPreferred", Fix.IsSafe},
                      {"diagnostics", json::Array{diagnostic(Finding)}},
                      {"edit", json::Object{{"changes", std::move(Changes)}}}};
}

} // namespace cudalint::lsp
