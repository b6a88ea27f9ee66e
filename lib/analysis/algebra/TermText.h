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
  /// Registers the program's name for Value, so that a term over `argc` can be printed in terms of
  /// a `count` computed from it. The first name for a symbol wins.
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
