// The clang-tidy plugin: offers each check under its own name, and reports one shared analysis.

#include "TranslationUnit.h"
#include "checks/Catalogue.h"

#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"

using namespace clang;
using namespace clang::tidy;

namespace cudalint::tidy {
namespace {

constexpr llvm::StringLiteral VerboseOption = "cuda-lint.Verbose";

/// What the checks of one translation unit share. The first to see the end of it runs them all.
class Analysis {
public:
  explicit Analysis(ClangTidyContext &Context) : Context(Context) {}

  void enable(StringRef Check, const Preprocessor &Reader) {
    Checks.push_back(Check.str());
    PP = &Reader;
  }

  void runOnce() {
    if (std::exchange(HasRun, true))
      return;
    TranslationUnit Unit(*PP);
    Expected<report::Report> Result = Unit.lint(Checks, isVerbose());
    if (!Result) {
      Context.configurationDiag("cuda-lint: %0", DiagnosticIDs::Error)
          << toString(Result.takeError());
      return;
    }
    for (const report::Finding &Finding : Result->Findings)
      if (llvm::is_contained(Checks, Finding.Check))
        show(Finding, Unit);
    for (const report::FileReport &File : Result->Files)
      showIncompleteFile(File);
  }

  bool isVerbose() const {
    return Context.getOptions().CheckOptions.lookup(VerboseOption).Value == "true";
  }

private:
  /// Every finding is a warning: clang-tidy takes an error for code that does not compile, which
  /// NOLINT cannot silence and which stops all fixes.
  void show(const report::Finding &Finding, TranslationUnit &Unit) {
    auto Emit = [&](DiagnosticIDs::Level Level, const report::Span &Where, StringRef Message,
                    ArrayRef<FixItHint> Hints = {}) {
      // No file may be loaded while a diagnostic is being built.
      CharSourceRange Range = Unit.rangeOf(Where);
      DiagnosticBuilder Diagnostic =
          Range.isValid() ? Context.diag(Finding.Check, Range.getBegin(), "%0", Level)
                          : Context.diag(Finding.Check, "%0", Level);
      Diagnostic << Message << Hints;
      if (Range.getBegin() != Range.getEnd())
        Diagnostic << Range;
    };

    SmallVector<FixItHint> SafeHints;
    for (const report::Fix &Fix : Finding.Fixes)
      if (Fix.IsSafe)
        SafeHints.append(hintsFor(Fix, Unit));
    Emit(DiagnosticIDs::Warning, Finding.Where, Finding.Message, SafeHints);
    for (const report::Note &Note : Finding.Notes)
      Emit(DiagnosticIDs::Note, Note.Where, Note.Message);
    // clang-tidy applies a note's fix only with --fix-notes.
    for (const report::Fix &Fix : Finding.Fixes)
      if (!Fix.IsSafe && !Fix.Edits.empty())
        Emit(DiagnosticIDs::Note, Fix.Edits.front().Where, "possible fix: " + Fix.Description,
             hintsFor(Fix, Unit));
  }

  /// All of the fix's edits, or none.
  static SmallVector<FixItHint> hintsFor(const report::Fix &Fix, TranslationUnit &Unit) {
    SmallVector<FixItHint> Hints;
    for (const report::Edit &Edit : Fix.Edits) {
      CharSourceRange Range = Unit.rangeOf(Edit.Where);
      if (Range.isInvalid())
        return {};
      Hints.push_back(FixItHint::CreateReplacement(Range, Edit.Replacement));
    }
    return Hints;
  }

  /// Reports a file that was not checked in full, which would otherwise look clean.
  void showIncompleteFile(const report::FileReport &File) {
    if (File.Status == report::FileStatus::Failed)
      Context.configurationDiag("cuda-lint: %0: %1", DiagnosticIDs::Error)
          << File.File << File.Reason;
    else if (File.Status == report::FileStatus::Partial)
      Context.configurationDiag("cuda-lint: %0 was checked only in part: %1")
          << File.File << File.Reason;
  }

  ClangTidyContext &Context;
  const Preprocessor *PP = nullptr;
  std::vector<std::string> Checks;
  bool HasRun = false;
};

class Check final : public ClangTidyCheck {
public:
  Check(StringRef Name, ClangTidyContext *Context, std::shared_ptr<Analysis> Shared)
      : ClangTidyCheck(Name, Context), Shared(std::move(Shared)) {}

  void registerPPCallbacks(const SourceManager &, Preprocessor *PP, Preprocessor *) override {
    Shared->enable(getID(), *PP);
  }
  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }
  void check(const ast_matchers::MatchFinder::MatchResult &) override { Shared->runOnce(); }
  void storeOptions(ClangTidyOptions::OptionMap &Stored) override {
    Stored[VerboseOption] = Shared->isVerbose() ? "true" : "false";
  }

private:
  std::shared_ptr<Analysis> Shared;
};

class Module final : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    // clang-tidy makes the checks anew for each file, once it has destroyed the last file's.
    auto Current = std::make_shared<std::weak_ptr<Analysis>>();
    auto MakeCheck = [Current](StringRef Name, ClangTidyContext *Context) {
      std::shared_ptr<Analysis> Shared = Current->lock();
      if (!Shared)
        *Current = Shared = std::make_shared<Analysis>(*Context);
      return std::make_unique<Check>(Name, Context, std::move(Shared));
    };
    for (const lint::CheckInfo &Info : checks::catalogue())
      Factories.registerCheckFactory(Info.Name, MakeCheck);
  }
};

const ClangTidyModuleRegistry::Add<Module> Registration("cuda-lint", "Checks CUDA host code.");

} // namespace
} // namespace cudalint::tidy
