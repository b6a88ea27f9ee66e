// Searches a list of files outwards from a path, so that the far ones cost nothing.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <algorithm>
#include <vector>

namespace cudalint {

/// The items in and below `Folder`. `Sorted` must be sorted by `PathOf`.
template <typename T>
llvm::ArrayRef<T> itemsBelow(llvm::ArrayRef<T> Sorted, llvm::StringRef Folder, auto PathOf) {
  std::string Prefix = Folder.rtrim('/').str() + "/";
  auto Range =
      std::ranges::equal_range(Sorted, llvm::StringRef(Prefix), std::less<>(), [&](const T &Item) {
        return llvm::StringRef(PathOf(Item)).take_front(Prefix.size());
      });
  return {Range.begin(), Range.end()};
}

/// The accepted items that are nearest to the file `From` by `ir::pathDistance`, going up no more
/// than `MaxUp` folders. `Sorted` must be sorted by `PathOf`.
template <typename T>
std::vector<T> nearestItems(llvm::ArrayRef<T> Sorted, llvm::StringRef From, size_t MaxUp,
                            auto PathOf, auto Accepts) {
  std::vector<T> Nearest;
  size_t LeastDepth = SIZE_MAX;
  llvm::StringRef Folder = llvm::sys::path::parent_path(From);
  for (size_t Up = 0, SearchedCount = 0;
       Nearest.empty() && Up <= MaxUp && SearchedCount < Sorted.size() && !Folder.empty();
       ++Up, Folder = llvm::sys::path::parent_path(Folder)) {
    llvm::ArrayRef<T> Candidates = itemsBelow(Sorted, Folder, PathOf);
    // This folder holds nothing beyond the subfolder that was just searched.
    if (std::exchange(SearchedCount, Candidates.size()) == Candidates.size())
      continue;
    for (const T &Item : Candidates) {
      size_t Depth = llvm::StringRef(PathOf(Item)).count('/');
      if (Depth > LeastDepth || !Accepts(Item))
        continue;
      if (Depth < std::exchange(LeastDepth, Depth))
        Nearest.clear();
      Nearest.push_back(Item);
    }
  }
  return Nearest;
}

} // namespace cudalint
