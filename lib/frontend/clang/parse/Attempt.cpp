#include "frontend/clang/parse/Attempt.h"

#include "frontend/clang/lower/Lower.h"
#include "frontend/clang/lower/SourceMap.h"
#include "frontend/clang/parse/Coverage.h"
#include "frontend/clang/parse/DeviceBodies.h"
#include "frontend/clang/parse/IdleBodies.h"
#include "frontend/clang/parse/LibraryInstances.h"
#include "frontend/clang/parse/RequestFiles.h"
#include "frontend/clang/parse/Stopwatch.h"
#include "frontend/clang/parse/SystemBodies.h"
#include "frontend/clang/pch/Guard.h"
#include "frontend/clang/recovery/ForgottenHeaders.h"
#include "frontend/clang/recovery/LostTypes.h"
#include "frontend/clang/recovery/OpenNamespaces.h"
#include "frontend/clang/recovery/RemovedApi.h"

#include "clang/AST/DeclGroup.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Parse/ParseAST.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudalint::frontend {
namespace {

/// Device code is read as for this GPU when the build names none.
constexpr uint32_t DefaultArchitecture = 90;

class DeclCollector final : public SemaConsumer {
public:
  DeclCollector(std::vector<Decl *> &Decls, IdleBodies *Idle, const IncludeLog &Includes,
                const std::function<void()> &AtEnd)
      : Decls(Decls), Idle(Idle), Includes(Includes), AtEnd(AtEnd) {}

  void InitializeSema(Sema &Given) override { Actions = &Given; }
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    llvm::append_range(Decls, Group);
    postponeLibraryInstances(*Actions, PendingKept);
    PendingKept = Actions->PendingInstantiations.size();
    return true;
  }
  /// The lowering instantiates templates, which needs the parser's outermost scope. Clang has let
  /// go of that by now, and destroys it next.
  void HandleTranslationUnit(ASTContext &) override {
    llvm::SaveAndRestore Outermost(Actions->TUScope, Actions->getCurScope());
    AtEnd();
  }
  /// These come from a precompiled header.
  void HandleInterestingDecl(DeclGroupRef) override {}
  bool shouldSkipFunctionBody(Decl *Function) override {
    return canSkipBody(*Function) || (Idle && Idle->contains(*Function, Includes));
  }

private:
  std::vector<Decl *> &Decls;
  IdleBodies *Idle;
  const IncludeLog &Includes;
  const std::function<void()> &AtEnd;
  Sema *Actions = nullptr;
  size_t PendingKept = 0;
};

template <typename Callbacks, typename... Arguments>
Callbacks &addCallbacks(Preprocessor &PP, Arguments &&...Given) {
  auto Owned = std::make_unique<Callbacks>(PP, std::forward<Arguments>(Given)...);
  Callbacks &Added = *Owned;
  PP.addPPCallbacks(std::move(Owned));
  return Added;
}

struct Outcome : Attempt {
  std::optional<SharingGuard::Fault> Fault;
  /// A function that was taken to be idle, and is used.
  std::string LackingBody;
};

class ParseAction final : public ASTFrontendAction {
public:
  ParseAction(const Job &Work, const Approach &How, ArrayRef<Layer> Layers, IdleBodies *Idle,
              const ErrorLog &Log, Outcome &Made)
      : Work(Work), How(How), Layers(Layers), Idle(Idle), Log(Log), Made(Made) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override {
    return std::make_unique<DeclCollector>(Decls, Idle, Includes, AtEnd);
  }
  void ExecuteAction() override;
  DeviceBodies *addDeviceBodies(Preprocessor &PP) const;
  void lower(SourceMap &Map, CoverageRecorder &Coverage, ir::Module &Module);

  const Job &Work;
  const Approach &How;
  ArrayRef<Layer> Layers;
  IdleBodies *Idle;
  const ErrorLog &Log;
  Outcome &Made;
  std::function<void()> AtEnd;
  std::vector<Decl *> Decls;
  IncludeLog Includes;
};

DeviceBodies *ParseAction::addDeviceBodies(Preprocessor &PP) const {
  if (!How.DefinesCudaArch || !PP.getLangOpts().CUDA)
    return nullptr;
  uint32_t Architecture = Work.Request.Architecture;
  return &addCallbacks<DeviceBodies>(PP, Architecture ? Architecture : DefaultArchitecture);
}

void ParseAction::lower(SourceMap &Map, CoverageRecorder &Coverage, ir::Module &Module) {
  CompilerInstance &Compiler = getCompilerInstance();
  std::vector<SourceLocation> Places;
  for (const CompilerError &Error : Log.Errors)
    if (SourceLocation Place = Error.usersPlace(Compiler.getSourceManager()); Place.isValid())
      Places.push_back(Place);
  // The lowering may instantiate templates, and errors there are not the program's.
  Compiler.getDiagnostics().setSuppressAllDiagnostics(true);

  Stopwatch Lowering;
  LowerResult Lowered =
      lowerTranslationUnit({Compiler.getSema(), Places, Decls, Work.Names.table(), Map}, Module);
  Made.Result.LowerSeconds = Lowering.seconds();
  Made.LackingBody = std::move(Lowered.LackingBody);
  Coverage.finish(Includes, Log.Errors, Work.Written, Lowered.SeenCalls);
  Module.Architecture = Work.Request.Architecture;
  Module.IsCuda = Compiler.getLangOpts().CUDA;
  Module.HasPerThreadStream =
      Compiler.getPreprocessor().isMacroDefined("CUDA_API_PER_THREAD_DEFAULT_STREAM");
}

void ParseAction::ExecuteAction() {
  CompilerInstance &Compiler = getCompilerInstance();
  Preprocessor &PP = Compiler.getPreprocessor();
  SourceManager &Sources = Compiler.getSourceManager();
  PP.setPredefines((Layers.empty() ? PP.getPredefines() + Work.Options.forcedInclude() : "") +
                   How.AddedHeaders + Work.Options.Prologue);

  auto Module = std::make_unique<ir::Module>();
  SourceMap Map(Sources, Compiler.getLangOpts(), *Module);
  Module->Main = Map.file(Sources.getMainFileID());
  addCallbacks<IncludeFinder>(PP, Work.Request, How.Choices, Includes);
  auto &Coverage = addCallbacks<CoverageRecorder>(PP, Work.Names, Map, *Module);
  auto &Guard = addCallbacks<SharingGuard>(PP, Layers);
  DeviceBodies *Bodies = addDeviceBodies(PP);
  PP.setTokenWatcher([&Guard, Bodies, Open = OpenNamespaces(PP, Log)](const Token &Next) mutable {
    Guard.watch(Next);
    Open.watch(Next);
    if (Bodies)
      Bodies->watch(Next);
  });

  // Warnings are off, and Clang would search the layers' pragmas before it drops each one.
  Compiler.getDiagnostics().ResetPragmas();
  Compiler.createSema(TU_Complete, nullptr);
  offerRemovedNames(Compiler.getSema(), Work.Names.table());
  offerLostTypes(Compiler.getSema(), Log, Includes);
  AtEnd = [&] {
    Made.Fault = Guard.findFault(Decls, Log.Errors);
    if (!Made.Fault)
      lower(Map, Coverage, *Module);
  };
  ParseAST(Compiler.getSema(), /*PrintStats=*/false, /*SkipFunctionBodies=*/true);
  if (Made.Fault)
    return;

  // Any other attempt may have a successor.
  Compiler.getFrontendOpts().DisableFree =
      Work.Env.EndsProcess && Log.Errors.empty() && Made.LackingBody.empty();
  Made.ErrorCount = Log.Errors.size();
  Made.BlamesCudaArch = Bodies && llvm::any_of(Log.Errors, [&](const CompilerError &Error) {
                          return Bodies->isAffected(Error.usersPlace(Sources));
                        });
  if (PP.getLangOpts().CPlusPlus)
    Made.ForgottenHeaders = forgottenStandardHeaders(Log.Errors);
  if (!Includes.Missing.empty())
    Made.ForgottenHeaders += forgottenToolkitHeaders(Log.Errors);
  ParseResult &Result = Made.Result;
  for (const ir::FileCoverage &Read : Module->Coverage)
    Result.UserFiles.push_back(Read.File->Path.str());
  Result.SystemFiles = Guard.reachedHeaders();
  llvm::append_range(Result.SystemFiles, Includes.SystemFiles);
  Result.Lookups = std::move(Includes.Lookups);
  Result.Module = std::move(Module);
}

/// Gives no module if a layer was at fault.
llvm::Expected<Outcome> runClang(const Job &Work, const Approach &How, ArrayRef<Layer> Layers,
                                 IdleBodies *Idle) {
  std::shared_ptr<CompilerInvocation> Options = Work.Options.withFolders();
  FrontendInputFile &Input = Options->getFrontendOpts().Inputs.front();
  Input = FrontendInputFile(Work.Request.Path, Input.getKind());

  auto Files =
      llvm::makeIntrusiveRefCnt<RequestFiles>(Work.Request, Work.Options, Work.Log, &Work.Walked);
  ErrorLog Log(Work.Env.KeepsCompilerErrors);
  CompilerInstance Compiler(std::move(Options));
  startFromLayers(Compiler, Layers, Files);
  Compiler.createDiagnostics(&Log, /*ShouldOwnClient=*/false);
  // After a fatal error Clang would go on in silence, and instantiate nothing.
  Compiler.getDiagnostics().setFatalsAsError(true);

  Outcome Made;
  ParseAction Action(Work, How, Layers, Idle, Log, Made);
  Compiler.ExecuteAction(Action);
  if (!Made.Result.Module && !Made.Fault) {
    std::string Cause = Log.Errors.empty() ? "Clang did not start" : Log.Errors.front().Message;
    if (Layers.empty())
      return llvm::createStringError("cannot parse '" + Work.Request.Path + "': " + Cause);
    Made.Fault = {0, Cause};
  }
  Made.Result.CompilerErrors = std::move(Log.Printed);
  return Made;
}

} // namespace

llvm::Expected<Attempt> attemptParse(const Job &Work, const Approach &How) {
  ArrayRef<Layer> Layers = Work.Layers.take_front(How.MaxLayers);
  std::optional<NamedFiles> Chosen;
  if (!How.Choices.empty()) {
    RequestFiles Files(Work.Request, Work.Options, Work.Log, &Work.Walked);
    Chosen = walkIncludes(Work.Request, Work.Options, How.Choices, Files);
  }
  std::string SharingFault, LackingBody;
  for (;;) {
    std::optional<IdleBodies> Idle;
    if (Work.Env.SkipsIdleBodies && LackingBody.empty())
      Idle.emplace(Chosen ? *Chosen : Work.Named, Work.Options.Prologue, Work.Names);
    llvm::Expected<Outcome> Made = runClang(Work, How, Layers, Idle ? &*Idle : nullptr);
    if (!Made)
      return Made.takeError();
    if (Made->Fault) {
      Layers = Layers.take_front(Made->Fault->LayerIndex);
      SharingFault = std::move(Made->Fault->Reason);
    } else if (!Made->LackingBody.empty() && LackingBody.empty()) {
      LackingBody = std::move(Made->LackingBody);
    } else {
      Made->LayersUsed = Layers.size();
      Made->Result.UsedSharedHeader = !Layers.empty();
      Made->Result.SharingFault = std::move(SharingFault);
      Made->Result.LackingBody = std::move(LackingBody);
      return Attempt(std::move(*Made));
    }
  }
}

} // namespace cudalint::frontend
