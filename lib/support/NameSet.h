// Gathers the names of a text, in memory that grows only with the distinct ones.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace cudalint {

/// A vector that is deduplicated from time to time; a hash table would take several times the
/// memory. The names must outlive it.
class NameSet {
public:
  void insert(llvm::StringRef Name) {
    Names.push_back(Name);
    if (Names.size() > (2 * DistinctCount) + MaxRepeats)
      dropRepeats();
  }
  void insert(const NameSet &Other) {
    for (llvm::StringRef Name : Other.Names)
      insert(Name);
  }
  bool empty() const { return Names.empty(); }

  /// Without duplicates.
  llvm::ArrayRef<llvm::StringRef> sorted() {
    dropRepeats();
    return Names;
  }
  /// Sorted, each once. The set is left empty.
  std::vector<std::string> take() {
    dropRepeats();
    std::vector<std::string> Result(Names.begin(), Names.end());
    *this = {};
    return Result;
  }

private:
  static constexpr size_t MaxRepeats = 1 << 14;

  void dropRepeats() {
    llvm::sort(Names);
    Names.erase(llvm::unique(Names), Names.end());
    DistinctCount = Names.size();
  }

  std::vector<llvm::StringRef> Names;
  /// How many were left when repeats were last dropped.
  size_t DistinctCount = 0;
};

} // namespace cudalint
