// How to parse a file: its language, flags and macros, given or inferred.
#pragma once

#include "project/Project.h"

namespace cudalint::project {

struct Recipe {
  /// Without `Overlay` and `FindHeader`.
  frontend::ParseRequest Request;
  /// Those of its macros that nobody gave.
  std::vector<std::string> AssumedMacros;
  /// The choices, for `--verbose`.
  std::string Description;
};

class Recipes {
public:
  explicit Recipes(const Project &Whole);

  /// If the database has several entries for it, takes the one that seems to use CUDA.
  Recipe forFile(const File &Compiled) const;
  /// `Entry` is an index into `Database::entriesFor`.
  Recipe forFile(const File &Compiled, size_t Entry) const;
  /// For device code that `Host` gives NVRTC as a string.
  Recipe forText(llvm::StringRef Text, llvm::StringRef Host) const;

private:
  const Project &Whole;
  /// The macros that switch the tree's CUDA code on. They are chosen for the whole tree, since
  /// files that disagreed on one might disagree on the layout of a struct.
  std::vector<std::string> EnablingMacros;
};

} // namespace cudalint::project
