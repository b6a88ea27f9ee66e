// Finds the headers that no folder holds, and notes which files were read.
#pragma once

#include "frontend/clang/parse/Parse.h"

#include "clang/Lex/PPCallbacks.h"

#include <map>

namespace clang {
class Preprocessor;
} // namespace clang

namespace cudalint::frontend {

/// For a header as spelled, which of `FindHeader`'s candidates to read, if not the first.
using HeaderChoices = std::map<std::string, size_t, std::less<>>;

/// There must be a candidate.
std::string chooseHeader(llvm::ArrayRef<std::string> Candidates, llvm::StringRef Spelled,
                         const HeaderChoices &Choices);

struct IncludeLog {
  /// Each time that one of the user's files was entered, the main one first.
  std::vector<clang::FileID> UserFiles;
  std::vector<std::string> SystemFiles;
  std::vector<HeaderLookup> Lookups;
  /// The headers that were found nowhere, as spelled, each once.
  std::vector<std::string> Missing;
};

/// A header that Clang does not find is sought in the guessed folders, then through `FindHeader`,
/// and else taken to be empty. Clang's own search cannot do this: what follows the system's folders
/// is a system header to it.
class IncludeFinder final : public clang::PPCallbacks {
public:
  IncludeFinder(clang::Preprocessor &PP, const ParseRequest &Request, const HeaderChoices &Choices,
                IncludeLog &Log)
      : PP(PP), Request(Request), Choices(Choices), Log(Log) {}

  bool FileNotFound(llvm::StringRef) override { return true; }
  void InclusionDirective(clang::SourceLocation Hash, const clang::Token &, llvm::StringRef Spelled,
                          bool, clang::CharSourceRange Name, clang::OptionalFileEntryRef File,
                          llvm::StringRef, llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override;
  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind, clang::FileID,
                        clang::SourceLocation) override;

private:
  clang::OptionalFileEntryRef find(llvm::StringRef Spelled, llvm::StringRef Includer);
  void enter(clang::FileEntryRef File, clang::SourceLocation Where);

  clang::Preprocessor &PP;
  const ParseRequest &Request;
  const HeaderChoices &Choices;
  IncludeLog &Log;
  unsigned Depth = 0;
  bool IsTooDeep = false;
};

} // namespace cudalint::frontend
