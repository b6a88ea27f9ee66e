// Patterns of paths, as .gitignore writes them.
#pragma once

#include "support/Encoding.h"
#include "support/Limits.h"

#include "llvm/ADT/StringMap.h"

#include <set>
#include <string>
#include <vector>

namespace cudalint {

class IgnoreRules {
public:
  /// Adds the patterns in `Lines`, which apply to paths below `Folder`. Later ones win.
  void add(llvm::StringRef Lines, llvm::StringRef Folder);
  /// Adds the patterns of a folder's .gitignore, if it has one.
  void addGitignore(llvm::StringRef Folder);
  /// Starts anew, with the patterns of a project's .git/info/exclude.
  void resetTo(llvm::StringRef Root);

  /// Whether the patterns match the path itself.
  bool matches(llvm::StringRef Path, bool IsFolder) const;
  /// Whether they match the file or a folder above it.
  bool covers(llvm::StringRef File) const;

  size_t size() const { return Rules.size(); }
  /// Forgets all but the first `Size` patterns.
  void truncate(size_t Size);

  /// A larger file of patterns is not read.
  unsigned MaxFileMegabytes = Limits().FileMegabytes;
  /// One for each such file.
  std::set<std::string> Warnings;

private:
  void addFile(llvm::StringRef Path, llvm::StringRef Folder);

  struct Rule {
    std::string Folder;
    std::vector<std::string> Segments;
    /// A pattern with no slash matches a name at any depth.
    bool IsAnchored = false;
    bool IsNegated = false;
    bool IsForFolders = false;

    bool matches(llvm::StringRef Path, bool IsFolder) const;
  };

  /// The list of indices that a rule belongs in.
  std::vector<size_t> &indexFor(const Rule &Pattern);

  std::vector<Rule> Rules;
  /// Indices of the rules whose last segment has no wildcard, by that segment. A path is thus
  /// tested only against the rules that might match it, however long the list is.
  llvm::StringMap<std::vector<size_t>> ByName;
  std::vector<size_t> WithWildcards;
};

} // namespace cudalint
