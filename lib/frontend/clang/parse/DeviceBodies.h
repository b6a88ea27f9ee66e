// Defines __CUDA_ARCH__ within the bodies of the user's kernels and device functions.
#pragma once

#include "clang/Lex/PPCallbacks.h"

namespace clang {
class MacroInfo;
class Preprocessor;
} // namespace clang

namespace cudalint::frontend {

/// nvcc reads a file twice, and only the device's pass has the macro. One pass gives both views if
/// the macro is defined just where the host never runs.
class DeviceBodies final : public clang::PPCallbacks {
public:
  /// `Architecture` is 90 for sm_90.
  DeviceBodies(clang::Preprocessor &PP, uint32_t Architecture);

  /// Is given each token that the parser gets.
  void watch(const clang::Token &Next);
  /// Whether the place is in a body that tested the macro.
  bool isAffected(clang::SourceLocation Place) const;

  void MacroExpands(const clang::Token &Name, const clang::MacroDefinition &, clang::SourceRange,
                    const clang::MacroArgs *) override {
    noteUse(Name);
  }
  void Defined(const clang::Token &Name, const clang::MacroDefinition &,
               clang::SourceRange) override {
    noteUse(Name);
  }
  void Ifdef(clang::SourceLocation, const clang::Token &Name,
             const clang::MacroDefinition &) override {
    noteUse(Name);
  }
  void Ifndef(clang::SourceLocation, const clang::Token &Name,
              const clang::MacroDefinition &) override {
    noteUse(Name);
  }

private:
  void noteUse(const clang::Token &Name);
  void watchDeclaration(const clang::Token &Next);
  void enterBody(clang::SourceLocation Brace);
  void leaveBody(clang::SourceLocation Brace);

  clang::Preprocessor &PP;
  clang::IdentifierInfo *Name;
  uint32_t Architecture;
  /// The attributes of the declaration being read.
  bool IsDevice = false;
  bool IsHost = false;
  bool FollowsParenthesis = false;
  /// The open braces of the device body being read.
  unsigned Depth = 0;
  clang::SourceLocation BodyBegin;
  bool IsUsed = false;
  std::vector<clang::SourceRange> Affected;
};

} // namespace cudalint::frontend
