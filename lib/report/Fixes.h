// Applies fixes to text, and shows what they change.
#pragma once

#include "report/Sources.h"

#include <map>

namespace cudalint::report {

/// Replaces the bytes from `Begin` to `End` of a file's text.
struct Splice {
  size_t Begin = 0;
  size_t End = 0;
  std::string Text;

  auto operator<=>(const Splice &) const = default;
};

/// Whether a fix can be applied to the text at its place. A fix that wraps a statement in a macro
/// gets braces if `NeedsBraces`, or where a macro that expands to a block or an `if` would separate
/// an `else` from its `if`:
///   if (a) { CHECK(cudaFree(p)); } else ...
bool fitToText(Fix &Candidate, Sources &Text, bool NeedsBraces);

/// Fixes that can be applied together.
class FixSet {
public:
  explicit FixSet(Sources &Text) : Text(Text) {}

  /// Takes all of a fix or none: none if an edit is outside its file, or touches one already taken.
  bool add(const Fix &Candidate);

  /// For each file, in order of place.
  const std::map<std::string, std::vector<Splice>> &splices() const { return ByFile; }

private:
  Sources &Text;
  std::map<std::string, std::vector<Splice>> ByFile;
};

/// What turns `Old` into `New`, as `git apply` and `patch -p1` take it.
std::string unifiedDiff(llvm::StringRef Path, llvm::StringRef Old, llvm::StringRef New);

} // namespace cudalint::report
