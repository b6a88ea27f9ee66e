#include "frontend/clang/parse/Errors.h"

#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "llvm/ADT/SmallString.h"

using namespace clang;

namespace cudalint::frontend {

SourceLocation CompilerError::usersPlace(const SourceManager &Sources) const {
  for (SourceLocation Place : Places)
    if (Place.isValid() && !Sources.isInSystemHeader(Place))
      return Place;
  return {};
}

ErrorLog::ErrorLog(bool Prints) {
  if (Prints)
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
  if (Level >= DiagnosticsEngine::Error) {
    llvm::SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    Errors.push_back({{Info.getLocation()}, Message.str().str()});
  } else if (Level == DiagnosticsEngine::Note && !Errors.empty()) {
    Errors.back().Places.push_back(Info.getLocation());
  } else {
    return;
  }
  if (Printer)
    Printer->HandleDiagnostic(Level, Info);
}

} // namespace cudalint::frontend
