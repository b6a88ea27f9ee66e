#include "frontend/clang/parse/Errors.h"

#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "llvm/ADT/SmallString.h"

using namespace clang;

namespace cudalint::frontend {

SourceLocation CompilerError::userLocation(const SourceManager &Sources) const {
  for (SourceLocation Loc : Locations)
    if (Loc.isValid() && !Sources.isInSystemHeader(Loc))
      return Loc;
  return {};
}

ErrorLog::ErrorLog(bool ShouldPrint) {
  if (ShouldPrint)
    Printer = std::make_unique<TextDiagnosticPrinter>(Out, Options);
}

void ErrorLog::BeginSourceFile(const LangOptions &Language, const Preprocessor *PP) {
  if (Printer)
    Printer->BeginSourceFile(Language, PP);
}

void ErrorLog::EndSourceFile() {
  if (Printer)
    Printer->EndSourceFile();
}

void ErrorLog::HandleDiagnostic(DiagnosticsEngine::Level Level, const Diagnostic &Info) {
  // After an error, the brace may be one that `OpenNamespaces` added.
  if (Info.getID() == diag::err_extraneous_closing_brace && !Errors.empty())
    return;
  // A stand-in only declares most templates, which may be given a lambda.
  if (Info.getID() == diag::err_undefined_internal_type)
    return;
  if (Level >= DiagnosticsEngine::Error) {
    llvm::SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    Errors.push_back(
        {{Info.getLocation()}, Message.str().str(), Info.getID() == diag::err_pp_hash_error});
  } else if (Level == DiagnosticsEngine::Note && !Errors.empty()) {
    Errors.back().Locations.push_back(Info.getLocation());
  } else {
    return;
  }
  if (Printer)
    Printer->HandleDiagnostic(Level, Info);
}

} // namespace cudalint::frontend
