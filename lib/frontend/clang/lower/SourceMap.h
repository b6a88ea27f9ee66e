// Clang's source locations as the IR's.
#pragma once

#include "ir/Module.h"

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace clang {
class Expr;
class LangOptions;
class SourceManager;
} // namespace clang

namespace cudalint::frontend {

/// Adds each file to the module on first use. A system header has no file and no locations.
class SourceMap {
public:
  SourceMap(const clang::SourceManager &Sources, const clang::LangOptions &Language,
            ir::Module &Module)
      : Sources(Sources), Language(Language), Module(Module) {}

  /// Null for a system header, or a buffer that is no file.
  const ir::SourceFile *file(clang::FileID File);
  /// Whether the place, or the outermost macro use that it came from, is in the user's files.
  bool isUsers(clang::SourceLocation Where);
  ir::Location location(clang::SourceLocation Where);
  /// From the first token to the end of the last. If the tokens are not contiguous in a file, the
  /// range of the macro use that contains them.
  ir::Range range(clang::SourceRange Tokens);
  /// The tokens' text on one line: in the file if they stand there, else in a macro's body.
  llvm::StringRef text(clang::SourceRange Tokens);
  /// The same, but with a macro's arguments in the place of its parameters.
  llvm::StringRef text(const clang::Expr &E);
  /// Whether the tokens are contiguous text in a user file, so that a fix can replace them.
  bool isEditable(clang::SourceRange Tokens);
  /// The macros that a call came through, outermost first.
  std::vector<ir::MacroUse> macros(clang::SourceRange Call);
  /// The callee's name as written, before any macro that only renames it.
  llvm::StringRef calleeName(clang::SourceLocation Name);

private:
  clang::CharSourceRange inFile(clang::SourceRange Tokens) const;
  clang::CharSourceRange asSpelled(clang::SourceRange Tokens) const;
  ir::Range rangeOfCharacters(clang::CharSourceRange Characters);
  ir::MacroUse macroUse(clang::SourceLocation InBody);
  llvm::StringRef token(clang::SourceLocation Where) const;
  void placeArgument(clang::SourceRange Use, clang::SourceLocation CallEnd,
                     ir::MacroUse &Macro) const;

  const clang::SourceManager &Sources;
  const clang::LangOptions &Language;
  ir::Module &Module;
  llvm::DenseMap<clang::FileID, const ir::SourceFile *> Files;
  llvm::StringMap<const ir::SourceFile *> FilesByPath;
};

} // namespace cudalint::frontend
