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

/// Whether a fix suits the text at its place. One that wraps a statement gets braces where a
/// macro that is a block or an `if` would otherwise come between an `else` and its own `if`, and
/// with `NeedsBraces` always.
bool fitToText(Fix &Offered, Sources &Text, bool NeedsBraces);

/// Fixes that can be applied together.
class FixSet {
public:
  explicit FixSet(Sources &Text) : Text(Text) {}

  /// Takes all of a fix or none: none if an edit is outside its file, or touches one already taken.
  bool add(const Fix &Offered);

  /// For each file, in order of place.
  const std::map<std::string, std::vector<Splice>> &splices() const { return ByFile; }

private:
  Sources &Text;
  std::map<std::string, std::vector<Splice>> ByFile;
};

/// What turns `Old` into `New`, as `git apply` and `patch -p1` take it.
std::string unifiedDiff(llvm::StringRef Path, llvm::StringRef Old, llvm::StringRef New);

} // namespace cudalint::report
