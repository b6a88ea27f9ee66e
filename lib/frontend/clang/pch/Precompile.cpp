#include "frontend/clang/pch/Precompile.h"

#include "frontend/clang/parse/Errors.h"
#include "frontend/clang/parse/Includes.h"
#include "frontend/clang/parse/LoggedFiles.h"
#include "frontend/clang/parse/SystemBodies.h"
#include "frontend/clang/scan/Tokens.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cudalint::frontend {
namespace {

std::vector<uint32_t> hashIdentifiers(StringRef Text) {
  std::vector<RawToken> Tokens = tokenize(Text);
  std::vector<uint32_t> Words;
  bool IsInDirective = false;
  for (auto [Index, Token] : llvm::enumerate(Tokens)) {
    if (Token.StartsLine)
      IsInDirective = Token.is(tok::hash);
    if (!Token.isName())
      continue;
    Words.push_back(hashWord(Token.Text, /*IsCalled=*/false));
    if (IsInDirective || tokenAt(Tokens, Index + 1).is(tok::l_paren))
      Words.push_back(hashWord(Token.Text, /*IsCalled=*/true));
  }
  llvm::sort(Words);
  Words.erase(llvm::unique(Words), Words.end());
  return Words;
}

/// Records each header, what it includes and the words in it.
class HeaderRecorder final : public PPCallbacks {
public:
  HeaderRecorder(const SourceManager &Sources, LayerContents &Contents)
      : Sources(Sources), Contents(Contents) {}

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Spelled, bool IsAngled,
                          CharSourceRange, OptionalFileEntryRef File, StringRef, StringRef,
                          const Module *, bool, SrcMgr::CharacteristicKind) override {
    OptionalFileEntryRef Includer = Sources.getFileEntryRefForID(Sources.getFileID(Hash));
    if (!Includer)
      return;
    bool IsNextToIncluder =
        !IsAngled && File && File->getName().starts_with(Includer->getDir().getName());
    if (!IsNextToIncluder)
      noteSearch(Spelled);
    if (File) {
      uint32_t Included = indexOf(*File);
      Contents.Headers[indexOf(*Includer)].Includes.push_back(Included);
    }
  }

  void HasInclude(SourceLocation, StringRef Spelled, bool, OptionalFileEntryRef,
                  SrcMgr::CharacteristicKind) override {
    noteSearch(Spelled);
  }

  void LexedFileChanged(FileID Id, LexedFileChangeReason Reason, SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    OptionalFileEntryRef File = Sources.getFileEntryRefForID(Id);
    if (Reason != LexedFileChangeReason::EnterFile || !File)
      return;
    std::vector<uint32_t> &Words = Contents.Headers[indexOf(*File)].Words;
    if (Words.empty())
      Words = hashIdentifiers(Sources.getBufferData(Id));
  }

private:
  void noteSearch(StringRef Spelled) {
    if (Searched.insert(Spelled).second)
      Contents.Searched.push_back(Spelled.str());
  }

  uint32_t indexOf(FileEntryRef File) {
    auto [It, IsNew] = Indices.try_emplace(File.getUniqueID(), Contents.Headers.size());
    if (IsNew)
      Contents.Headers.push_back({File.getName().str()});
    return It->second;
  }

  const SourceManager &Sources;
  LayerContents &Contents;
  llvm::DenseMap<llvm::sys::fs::UniqueID, uint32_t> Indices;
  llvm::StringSet<> Searched;
};

class LayerWriter final : public PCHGenerator {
public:
  using PCHGenerator::PCHGenerator;
  bool shouldSkipFunctionBody(Decl *Function) override { return canSkipBody(*Function); }

  void InitializeSema(Sema &S) override {
    PCHGenerator::InitializeSema(S);
    Actions = &S;
  }

  /// Drops declarations and pragmas that serve only for warnings, so that no file has to load them.
  void HandleTranslationUnit(ASTContext &Context) override {
    auto &Unused = Actions->UnusedFileScopedDecls;
    Unused.erase(Unused.begin(nullptr, /*LocalOnly=*/true), Unused.end());
    Actions->DeclsToCheckForDeferredDiags.clear();
    Actions->UnusedLocalTypedefNameCandidates.clear();
    Context.getDiagnostics().ResetPragmas();
    PCHGenerator::HandleTranslationUnit(Context);
  }

private:
  Sema *Actions = nullptr;
};

class PrecompileAction final : public ASTFrontendAction {
public:
  explicit PrecompileAction(LayerContents &Contents) : Contents(Contents) {}

  std::shared_ptr<PCHBuffer> Output = std::make_shared<PCHBuffer>();
  IncludeLog Includes;

private:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler, StringRef) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    PP.addPPCallbacks(std::make_unique<IncludeFinder>(PP, NoRequest, NoChoices, Includes));
    PP.addPPCallbacks(std::make_unique<HeaderRecorder>(Compiler.getSourceManager(), Contents));
    return std::make_unique<LayerWriter>(PP, Compiler.getModuleCache(), "layer", /*isysroot=*/"",
                                         Output, Compiler.getCodeGenOpts(),
                                         ArrayRef<std::shared_ptr<ModuleFileExtension>>());
  }

  void ExecuteAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    // A lower layer has defined the command line's macros, and its headers may have changed them.
    if (!Compiler.getPreprocessorOpts().ImplicitPCHInclude.empty())
      Compiler.getPreprocessor().setPredefines("");
    ASTFrontendAction::ExecuteAction();
  }

  LayerContents &Contents;
  ParseRequest NoRequest;
  HeaderChoices NoChoices;
};

} // namespace

LayerContents precompile(StringRef Directives, ArrayRef<Layer> LowerLayers,
                         const Invocation &Options) {
  std::unique_ptr<llvm::MemoryBuffer> Text =
      llvm::MemoryBuffer::getMemBufferCopy(Directives, "<layer>");
  auto Copy = std::make_shared<CompilerInvocation>(*Options.Common);
  FrontendInputFile &Input = Copy->getFrontendOpts().Inputs.front();
  Input = FrontendInputFile(*Text, Input.getKind().getHeader());
  Copy->getLangOpts().CompilingPCH = true;
  // Instantiate templates once here, rather than in each file that uses the layer.
  Copy->getLangOpts().PCHInstantiateTemplates = true;

  ErrorLog Log(/*ShouldPrint=*/false);
  FileLog FileQueries;
  CompilerInstance Compiler(std::move(Copy));
  startFromLayers(Compiler, LowerLayers, llvm::makeIntrusiveRefCnt<LoggedFiles>(FileQueries));
  Compiler.createDiagnostics(&Log, /*ShouldOwnClient=*/false);

  LayerContents Contents;
  PrecompileAction Action(Contents);
  Compiler.ExecuteAction(Action);
  Contents.Log = FileQueries.store();
  if (Action.Output->IsComplete && Log.Errors.empty() && Action.Includes.Missing.empty())
    Contents.Precompiled.assign(Action.Output->Data.begin(), Action.Output->Data.end());
  return Contents;
}

} // namespace cudalint::frontend
