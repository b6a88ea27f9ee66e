#include "frontend/clang/parse/Attempt.h"

#include "frontend/clang/lower/Lower.h"
#include "frontend/clang/lower/SourceMap.h"
#include "frontend/clang/parse/BracedLaunches.h"
#include "frontend/clang/parse/CompilerMacros.h"
#include "frontend/clang/parse/Coverage.h"
#include "frontend/clang/parse/DeviceBodies.h"
#include "frontend/clang/parse/IdleBodies.h"
#include "frontend/clang/parse/LibraryInstances.h"
#include "frontend/clang/parse/MemberTemplates.h"
#include "frontend/clang/parse/RequestFiles.h"
#include "frontend/clang/parse/Stopwatch.h"
#include "frontend/clang/parse/SystemBodies.h"
#include "frontend/clang/parse/TargetDependence.h"
#include "frontend/clang/pch/Guard.h"
#include "frontend/clang/recovery/ForgottenHeaders.h"
#include "frontend/clang/recovery/LostTypes.h"
#include "frontend/clang/recovery/NewerStandard.h"
#include "frontend/clang/recovery/OpenNamespaces.h"
#include "frontend/clang/recovery/OwnTypedefs.h"
#include "frontend/clang/recovery/RemovedApi.h"
#include "frontend/clang/recovery/RemovedUses.h"
#include "frontend/clang/recovery/StandIns.h"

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

class DeclCollector final : public SemaConsumer {
public:
  DeclCollector(std::vector<Decl *> &Decls, IdleBodies *Idle, const IncludeLog &Includes,
                MemberTemplates &Templates, const std::function<void()> &OnEndOfUnit)
      : Decls(Decls), Idle(Idle), Includes(Includes), Templates(Templates),
        OnEndOfUnit(OnEndOfUnit) {}

  void InitializeSema(Sema &S) override { Actions = &S; }
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    llvm::append_range(Decls, Group);
    postponeLibraryInstances(*Actions, PendingChecked);
    PendingChecked = Actions->PendingInstantiations.size();
    return true;
  }
  /// The lowering instantiates templates, which needs the translation unit's scope. Sema has
  /// cleared `TUScope` by now, but the scope is not yet destroyed, so it is put back.
  void HandleTranslationUnit(ASTContext &) override {
    llvm::SaveAndRestore Outermost(Actions->TUScope, Actions->getCurScope());
    OnEndOfUnit();
  }
  void HandleTagDeclDefinition(TagDecl *Class) override { Templates.addNamesOf(*Class); }
  /// These come from a precompiled header.
  void HandleInterestingDecl(DeclGroupRef) override {}
  bool shouldSkipFunctionBody(Decl *Function) override {
    return canSkipBody(*Function) || (Idle && Idle->contains(*Function, Includes));
  }

private:
  std::vector<Decl *> &Decls;
  IdleBodies *Idle;
  const IncludeLog &Includes;
  MemberTemplates &Templates;
  const std::function<void()> &OnEndOfUnit;
  Sema *Actions = nullptr;
  size_t PendingChecked = 0;
};

template <typename Callbacks, typename... Arguments>
Callbacks &addCallbacks(Preprocessor &PP, Arguments &&...Args) {
  auto Owned = std::make_unique<Callbacks>(PP, std::forward<Arguments>(Args)...);
  Callbacks &Added = *Owned;
  PP.addPPCallbacks(std::move(Owned));
  return Added;
}

struct AttemptOutcome : Attempt {
  std::optional<SharingGuard::Fault> Fault;
  /// A function whose body was skipped as idle, but turned out to be used.
  std::string NeededSkippedBody;
};

class ParseAction final : public ASTFrontendAction {
public:
  ParseAction(const ParseJob &Job, const ParseStrategy &Strategy, ArrayRef<Layer> Layers,
              IdleBodies *Idle, const ErrorLog &Log, AttemptOutcome &Outcome)
      : Job(Job), Strategy(Strategy), Layers(Layers), Idle(Idle), Log(Log), Outcome(Outcome) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override {
    return std::make_unique<DeclCollector>(Decls, Idle, Includes, Templates, OnEndOfUnit);
  }
  void ExecuteAction() override;
  std::string predefines(const Preprocessor &PP) const;
  CompilerMacroViews &addCompilerMacros(Preprocessor &PP) const;
  DeviceBodies *addDeviceBodies(Preprocessor &PP) const;
  void lower(SourceMap &Map, CoverageRecorder &Coverage, ir::Module &Module);

  const ParseJob &Job;
  const ParseStrategy &Strategy;
  ArrayRef<Layer> Layers;
  IdleBodies *Idle;
  const ErrorLog &Log;
  AttemptOutcome &Outcome;
  MemberTemplates Templates;
  std::function<void()> OnEndOfUnit;
  std::vector<Decl *> Decls;
  IncludeLog Includes;
};

std::string ParseAction::predefines(const Preprocessor &PP) const {
  std::string Text;
  if (Layers.empty())
    Text =
        PP.getPredefines() + withTypedefsRenamed(Job.Options.forcedInclude(), Strategy.OwnTypedefs);
  Text += Strategy.AddedHeaders;
  if (!Strategy.SharedObjects.empty())
    Text += SharedObjectDirective;
  if (Strategy.DefaultsToDevice)
    Text += "#pragma clang force_cuda_host_device begin\n";
  return Text + Job.Options.Prologue;
}

CompilerMacroViews &ParseAction::addCompilerMacros(Preprocessor &PP) const {
  std::vector<CompilerMacro> Macros = Job.Options.CompilerMacros;
  if (!Strategy.DefinesCudaArch)
    llvm::erase_if(Macros,
                   [](const CompilerMacro &Macro) { return Macro.Name == "__CUDA_ARCH__"; });
  return addCallbacks<CompilerMacroViews>(PP, Job.Options, Macros,
                                          Strategy.ShowsHeadersTheCompiler);
}

DeviceBodies *ParseAction::addDeviceBodies(Preprocessor &PP) const {
  if (!Strategy.DefinesCudaArch || !PP.getLangOpts().CUDA)
    return nullptr;
  return &addCallbacks<DeviceBodies>(PP, parsedArchitecture(Job.Request),
                                     featureMacros(Job.Request));
}

void ParseAction::lower(SourceMap &Map, CoverageRecorder &Coverage, ir::Module &Module) {
  CompilerInstance &Compiler = getCompilerInstance();
  std::vector<SourceLocation> ErrorLocations;
  for (const CompilerError &Error : Log.Errors)
    if (SourceLocation Loc = Error.userLocation(Compiler.getSourceManager()); Loc.isValid())
      ErrorLocations.push_back(Loc);
  // The lowering may instantiate templates, and errors there are not the program's.
  Compiler.getDiagnostics().setSuppressAllDiagnostics(true);

  Stopwatch Lowering;
  LowerResult Lowered = lowerTranslationUnit(
      {Compiler.getSema(), ErrorLocations, Decls, Job.Names.table(), Map}, Module);
  Outcome.Result.LowerSeconds = Lowering.seconds();
  Outcome.NeededSkippedBody = std::move(Lowered.NeededSkippedBody);
  findRemovedUses(Decls, Map, Module);
  excuseStandIns(Includes, Log.Errors, Compiler.getSourceManager());
  Coverage.finish(Includes, Log.Errors, Job.Written, Lowered.ResolvedCalls);
  Module.Architectures = Job.Request.Targets.All;
  Module.IsCuda = Compiler.getLangOpts().CUDA;
  // A file's own CUDA_API_PER_THREAD_DEFAULT_STREAM counts only if CUDA's header has seen it, which
  // in a .cu file is read first.
  Preprocessor &Macros = Compiler.getPreprocessor();
  Module.HasPerThreadStream = Job.Request.HasPerThreadStream ||
                              Macros.isMacroDefined(Macros.isMacroDefined("CUDART_VERSION")
                                                        ? "__CUDART_API_PER_THREAD_DEFAULT_STREAM"
                                                        : "__CUDA_API_PER_THREAD_DEFAULT_STREAM");
}

void ParseAction::ExecuteAction() {
  CompilerInstance &Compiler = getCompilerInstance();
  Preprocessor &PP = Compiler.getPreprocessor();
  SourceManager &Sources = Compiler.getSourceManager();
  PP.setPredefines(predefines(PP));

  auto Module = std::make_unique<ir::Module>();
  SourceMap Map(Sources, Compiler.getLangOpts(), *Module);
  Module->Main = Map.file(Sources.getMainFileID());
  addCallbacks<IncludeFinder>(PP, Job.Request, Strategy.Choices, Job.Env.ResourceDir, Includes);
  auto &Coverage = addCallbacks<CoverageRecorder>(PP, Job.Names, Map, *Module);
  auto &Guard = addCallbacks<SharingGuard>(PP, Layers);
  bool HasOneTarget = !Job.Request.Targets.All.empty() && Job.Request.Targets.Virtual.size() == 1;
  auto &Targets = addCallbacks<TargetDependence>(PP, HasOneTarget);
  CompilerMacroViews &Macros = addCompilerMacros(PP);
  DeviceBodies *Bodies = addDeviceBodies(PP);
  PP.setTokenWatcher([this, &Compiler, &Guard, Bodies, Namespaces = OpenNamespaces(PP, Log),
                      Launches = BracedLaunches(PP)](const Token &Tok) mutable {
    Guard.watch(Tok);
    Namespaces.watch(Tok);
    if (Bodies)
      Bodies->watch(Tok);
    Templates.watch(Tok, Compiler.getSema());
    Launches.watch(Tok);
  });

  // Warnings are off, and Clang would search the layers' pragmas before it drops each one.
  Compiler.getDiagnostics().ResetPragmas();
  Compiler.createSema(TU_Complete, nullptr);
  offerRemovedNames(Compiler.getSema(), Job.Names.table());
  offerLostTypes(Compiler.getSema(), Log, Includes);
  OnEndOfUnit = [&] {
    Outcome.Fault = Guard.findFault(Decls, Log.Errors);
    if (Outcome.Fault)
      return;
    Targets.annotate(Decls);
    lower(Map, Coverage, *Module);
  };
  ParseAST(Compiler.getSema(), /*PrintStats=*/false, /*SkipFunctionBodies=*/true);
  if (Outcome.Fault)
    return;

  // Skip freeing only if no retry can follow this attempt.
  Compiler.getFrontendOpts().DisableFree =
      Job.Env.EndsProcess && Log.Errors.empty() && Outcome.NeededSkippedBody.empty();
  Outcome.ErrorCount = Log.Errors.size();
  Outcome.HasCudaArchError = Bodies && llvm::any_of(Log.Errors, [&](const CompilerError &Error) {
                               return Bodies->isAffected(Error.userLocation(Sources));
                             });
  Outcome.HasCudaArchError |= !Log.Errors.empty() && Macros.isUsed("__CUDA_ARCH__");
  Outcome.HeaderTestsCompiler = Macros.isUsedByHeader();
  if (Job.Request.Lang == Language::Nvrtc)
    Outcome.ClashingTypedefs = clashingTypedefs(Log.Errors, Sources);
  if (PP.getLangOpts().CPlusPlus)
    Outcome.ForgottenHeaders =
        forgottenStandardHeaders(Log.Errors) + forgottenThrustHeaders(Log.Errors);
  Outcome.MayNeedCxx20 = PP.getLangOpts().CPlusPlus && suggestCxx20(Log.Errors);
  if (!Includes.Missing.empty())
    Outcome.ForgottenHeaders += forgottenToolkitHeaders(Log.Errors);
  Outcome.RefusedSharedObjects = findSharedObjects(Log.Errors, Sources);
  Outcome.Old = oldDeclarationsFor(Log.Errors, Sources);
  ParseResult &Result = Outcome.Result;
  for (const ir::FileCoverage &Covered : Module->Coverage)
    Result.UserFiles.push_back(Covered.File->Path.str());
  Result.SystemFiles = Guard.reachedHeaders();
  llvm::append_range(Result.SystemFiles, Includes.SystemFiles);
  Result.Lookups = std::move(Includes.Lookups);
  Result.Module = std::move(Module);
}

/// The outcome has no module if a precompiled layer may have changed the result.
llvm::Expected<AttemptOutcome> runClang(const ParseJob &Job, const ParseStrategy &Strategy,
                                        ArrayRef<Layer> Layers, IdleBodies *Idle) {
  std::shared_ptr<CompilerInvocation> Options = Job.Options.withFolders();
  FrontendInputFile &Input = Options->getFrontendOpts().Inputs.front();
  Input = FrontendInputFile(Job.Request.Path, Input.getKind());

  auto Files =
      llvm::makeIntrusiveRefCnt<RequestFiles>(Job.Request, Job.Options, Job.Log, &Job.WalkedFiles);
  for (const auto &[Path, Offsets] : Strategy.SharedObjects)
    Files->overwrite(Path, Offsets, SharedObjectKeyword);
  ErrorLog Log(Job.Env.KeepsCompilerErrors);
  CompilerInstance Compiler(std::move(Options));
  startFromLayers(Compiler, Layers, Files);
  Compiler.createDiagnostics(&Log, /*ShouldOwnClient=*/false);
  // After a fatal error Clang would go on in silence, and instantiate nothing.
  Compiler.getDiagnostics().setFatalsAsError(true);

  AttemptOutcome Outcome;
  ParseAction Action(Job, Strategy, Layers, Idle, Log, Outcome);
  Compiler.ExecuteAction(Action);
  if (!Outcome.Result.Module && !Outcome.Fault) {
    std::string Cause = Log.Errors.empty() ? "Clang did not start" : Log.Errors.front().Message;
    if (Layers.empty())
      return llvm::createStringError("cannot parse '" + Job.Request.Path + "': " + Cause);
    Outcome.Fault = {0, Cause};
  }
  Outcome.Result.CompilerErrors = std::move(Log.Printed);
  return Outcome;
}

} // namespace

llvm::Expected<Attempt> attemptParse(const ParseJob &Job, const ParseStrategy &Strategy) {
  ArrayRef<Layer> Layers = Job.Layers.take_front(Strategy.MaxLayers);
  std::optional<IncludedFiles> IncludedWithChoices;
  if (!Strategy.Choices.empty()) {
    RequestFiles Files(Job.Request, Job.Options, Job.Log, &Job.WalkedFiles);
    IncludedWithChoices = walkIncludes(Job.Request, Job.Options, Strategy.Choices, Files);
  }
  std::string PchFallbackReason, NeededSkippedBody;
  for (;;) {
    std::optional<IdleBodies> Idle;
    if (Job.Env.SkipsIdleBodies && NeededSkippedBody.empty())
      Idle.emplace(IncludedWithChoices ? *IncludedWithChoices : Job.Included, Job.Options.Prologue,
                   Job.Names);
    llvm::Expected<AttemptOutcome> Outcome =
        runClang(Job, Strategy, Layers, Idle ? &*Idle : nullptr);
    if (!Outcome)
      return Outcome.takeError();
    if (Outcome->Fault) {
      Layers = Layers.take_front(Outcome->Fault->LayerIndex);
      PchFallbackReason = std::move(Outcome->Fault->Reason);
    } else if (!Outcome->NeededSkippedBody.empty() && NeededSkippedBody.empty()) {
      NeededSkippedBody = std::move(Outcome->NeededSkippedBody);
    } else {
      Outcome->LayersUsed = Layers.size();
      Outcome->Result.UsedSharedHeader = !Layers.empty();
      Outcome->Result.PchFallbackReason = std::move(PchFallbackReason);
      Outcome->Result.NeededSkippedBody = std::move(NeededSkippedBody);
      return Attempt(std::move(*Outcome));
    }
  }
}

} // namespace cudalint::frontend
