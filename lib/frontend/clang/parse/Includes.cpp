#include "frontend/clang/parse/Includes.h"

#include "frontend/clang/recovery/StandIns.h"

#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/LexDiagnostic.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudalint::frontend {
namespace {

/// Clang's own limit.
constexpr unsigned MaxIncludeDepth = 200;

} // namespace

IncludeResolver guessingResolver(const ParseRequest &Request, const HeaderChoices &Choices,
                                 std::vector<HeaderLookup> *Lookups) {
  IncludeResolver Resolver{.GuessedFolders = Request.GuessedIncludes};
  if (!Request.FindHeader)
    return Resolver;
  Resolver.SearchTree = [&Request, &Choices, Lookups](const IncludeQuery &Include) {
    std::vector<std::string> Candidates = Request.FindHeader(Include.Spelled, Include.Includer);
    auto Choice = Choices.find(Include.Spelled);
    size_t Index = Choice == Choices.end() ? 0 : Choice->second;
    std::optional<std::string> Chosen;
    if (!Candidates.empty())
      Chosen = Candidates[std::min(Index, Candidates.size() - 1)];
    if (Lookups)
      Lookups->push_back({Include.Spelled.str(), Include.Includer.str(), std::move(Candidates),
                          Chosen.value_or("")});
    return Chosen;
  };
  return Resolver;
}

IncludeFinder::IncludeFinder(Preprocessor &PP, const ParseRequest &Request,
                             const HeaderChoices &Choices, StringRef ResourceDir, IncludeLog &Log)
    : PP(PP), Request(Request), Resolver(guessingResolver(Request, Choices, &Log.Lookups)),
      ResourceDir(ResourceDir), Log(Log) {
  Resolver.IsFile = [&PP](const std::string &Path) {
    return PP.getFileManager().getOptionalFileRef(Path).has_value();
  };
}

void IncludeFinder::enter(FileEntryRef File, SourceLocation IncludeLoc,
                          SrcMgr::CharacteristicKind Kind) {
  // The flag stays set: a header that includes itself twice would otherwise be entered 2^200 times.
  IsTooDeep |= Depth >= MaxIncludeDepth;
  if (IsTooDeep) {
    PP.Diag(IncludeLoc, diag::err_pp_include_too_deep);
    return;
  }
  bool IsFirst = false;
  if (!PP.getHeaderSearchInfo().ShouldEnterIncludeFile(PP, File, /*isImport=*/false,
                                                       /*ModulesEnabled=*/false, nullptr, IsFirst))
    return;
  FileID Entered = PP.getSourceManager().createFileID(File, IncludeLoc, Kind);
  if (Entered.isValid())
    PP.EnterSourceFile(Entered, nullptr, IncludeLoc, IsFirst);
}

void IncludeFinder::enterStandIn(StringRef Spelled, SourceLocation IncludeLoc) {
  if (Spelled.contains(".."))
    return;
  std::string Path = standInPath(Spelled, ResourceDir);
  OptionalFileEntryRef File = PP.getFileManager().getOptionalFileRef(Path);
  if (!File)
    return;
  if (!Log.Lookups.empty() && Log.Lookups.back().Spelled == Spelled)
    Log.Lookups.back().Chosen = Path;
  Log.StandIns.push_back({Spelled.str(), &File->getFileEntry()});
  enter(*File, IncludeLoc, SrcMgr::C_System);
}

void IncludeFinder::InclusionDirective(SourceLocation Hash, const Token &, StringRef Spelled,
                                       bool IsAngled, CharSourceRange Name,
                                       OptionalFileEntryRef File, StringRef, StringRef,
                                       const Module *, bool, SrcMgr::CharacteristicKind) {
  if (File)
    return;
  const SourceManager &Sources = PP.getSourceManager();
  OptionalFileEntryRef Includer = Sources.getFileEntryRefForID(Sources.getFileID(Hash));
  StringRef IncluderPath = Includer ? Includer->getName() : StringRef(Request.Path);
  // Clang's forced header asks for one of cuRAND's, which a small toolkit lacks and does not need.
  if (IncluderPath.ends_with("/__clang_cuda_runtime_wrapper.h") && Spelled.starts_with("curand"))
    return;
  // A copy of pybind11 in the tree needs Python's headers, and would clash with the stand-in.
  if (!Sources.isInSystemHeader(Hash) && !Spelled.starts_with("pybind11/"))
    if (std::optional<std::string> Guess = Resolver.guess({Spelled, IsAngled, IncluderPath}))
      File = PP.getFileManager().getOptionalFileRef(*Guess);
  SourceLocation IncludeLoc = Sources.getExpansionLoc(Name.getBegin());
  if (File)
    return enter(*File, IncludeLoc, SrcMgr::C_User);
  if (!llvm::is_contained(Log.Missing, Spelled))
    Log.Missing.push_back(Spelled.str());
  enterStandIn(Spelled, IncludeLoc);
}

void IncludeFinder::LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                                     SrcMgr::CharacteristicKind Kind, FileID, SourceLocation) {
  if (Reason == LexedFileChangeReason::ExitFile) {
    --Depth;
    return;
  }
  ++Depth;
  OptionalFileEntryRef Entry = PP.getSourceManager().getFileEntryRefForID(File);
  if (Entry && SrcMgr::isSystem(Kind))
    Log.SystemFiles.push_back(Entry->getName().str());
  else if (Entry)
    Log.UserFiles.push_back(File);
}

} // namespace cudalint::frontend
