// Terms as C expressions, in the program's own names.
#pragma once

#include "analysis/algebra/Term.h"

#include "llvm/ADT/SmallVector.h"

#include <string>
#include <vector>

namespace cudalint::analysis {

std::string toString(Int Value);

class TermText {
public:
  /// Says that the program calls Value by this name here, so that a term over `argc` can be told
  /// in terms of a `count` that was made from it. The first name for a symbol holds.
  void name(Term Value, llvm::StringRef Name);
  std::string operator()(Term Value) const;

private:
  struct Alias {
    const Atom *Part;
    std::string Name;
    /// The name stands for the atom plus this.
    Int Offset;
  };

  std::vector<Alias> Aliases;
};

} // namespace cudalint::analysis
