// Says how Clang itself can parse a project that is built with nvcc, or has no database.
#pragma once

#include "workspace/Request.h"

namespace cudalint::workspace {

struct ClangCommand {
  /// Absolute, as are the paths in the arguments.
  std::string File;
  std::vector<std::string> Arguments;
};

/// A command for each source file that was asked for, in order of path. Nothing is parsed.
llvm::Expected<std::vector<ClangCommand>> clangCommands(const LintRequest &Request,
                                                        RunObserver &Observer);

} // namespace cudalint::workspace
