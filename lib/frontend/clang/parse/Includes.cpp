#include "frontend/clang/parse/Includes.h"

#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/LexDiagnostic.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cudalint::frontend {
namespace {

/// Clang's own limit.
constexpr unsigned MaxIncludeDepth = 200;

} // namespace

std::string chooseHeader(ArrayRef<std::string> Candidates, StringRef Spelled,
                         const HeaderChoices &Choices) {
  auto Choice = Choices.find(Spelled);
  return Candidates[Choice == Choices.end() ? 0 : std::min(Choice->second, Candidates.size() - 1)];
}

OptionalFileEntryRef IncludeFinder::find(StringRef Spelled, StringRef Includer) {
  FileManager &Files = PP.getFileManager();
  for (const std::string &Folder : Request.GuessedIncludes)
    if (OptionalFileEntryRef File = Files.getOptionalFileRef((Folder + "/" + Spelled).str()))
      return File;

  OptionalFileEntryRef Header;
  if (Request.FindHeader) {
    HeaderLookup Lookup{Spelled.str(), Includer.str(), Request.FindHeader(Spelled, Includer)};
    if (!Lookup.Candidates.empty()) {
      Lookup.Chosen = chooseHeader(Lookup.Candidates, Spelled, Choices);
      Header = Files.getOptionalFileRef(Lookup.Chosen);
    }
    Log.Lookups.push_back(std::move(Lookup));
  }
  if (Header)
    return Header;
  // A build often names the folder of a file that includes its neighbour in angle brackets.
  return Files.getOptionalFileRef((llvm::sys::path::parent_path(Includer) + "/" + Spelled).str());
}

void IncludeFinder::enter(FileEntryRef File, SourceLocation IncludeLoc) {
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
  FileID Entered = PP.getSourceManager().createFileID(File, IncludeLoc, SrcMgr::C_User);
  if (Entered.isValid())
    PP.EnterSourceFile(Entered, nullptr, IncludeLoc, IsFirst);
}

void IncludeFinder::InclusionDirective(SourceLocation Hash, const Token &, StringRef Spelled, bool,
                                       CharSourceRange Name, OptionalFileEntryRef File, StringRef,
                                       StringRef, const Module *, bool,
                                       SrcMgr::CharacteristicKind) {
  if (File)
    return;
  const SourceManager &Sources = PP.getSourceManager();
  OptionalFileEntryRef Includer = Sources.getFileEntryRefForID(Sources.getFileID(Hash));
  StringRef IncluderPath = Includer ? Includer->getName() : StringRef(Request.Path);
  // Clang's forced header asks for one of cuRAND's, which a small toolkit lacks and does not need.
  if (IncluderPath.ends_with("/__clang_cuda_runtime_wrapper.h") && Spelled.starts_with("curand"))
    return;
  if (!Sources.isInSystemHeader(Hash))
    File = find(Spelled, IncluderPath);
  if (File)
    enter(*File, Sources.getExpansionLoc(Name.getBegin()));
  else if (!llvm::is_contained(Log.Missing, Spelled))
    Log.Missing.push_back(Spelled.str());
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
