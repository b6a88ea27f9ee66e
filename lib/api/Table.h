// The API table: the built-in descriptions, and the user's own.
#pragma once

#include "api/Entry.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <optional>

namespace cudalint::api {

/// Once filled, it may be read from several threads at once.
class Table {
public:
  /// Starts with the built-in descriptions.
  Table();
  ~Table();

  /// Adds the descriptions in `Text`, which replace earlier ones of the same name. An error begins
  /// with `FileName` and the line.
  llvm::Error add(llvm::StringRef Text, llvm::StringRef FileName);

  /// The entry for a call of `Name` with this many arguments, or null. A version suffix (`_v2`,
  /// `_64`, `_ptsz`) is ignored unless an entry spells it out. Of a name's entries, the first
  /// that takes that many arguments is chosen.
  const Entry *find(llvm::StringRef Name, size_t ArgumentCount) const;
  /// Whether the word is the name of an entry that came from `add`, or a qualifier of one.
  bool isPartOfUserEntryName(llvm::StringRef Word) const;
  /// Every entry, by name.
  std::vector<const Entry *> entries() const;

  /// The CUDA library whose prefix `Name` has, or null.
  const Library *libraryOfName(llvm::StringRef Name) const;
  /// The library whose status type has this canonical name, or null.
  const Library *libraryOfStatus(llvm::StringRef TypeName) const;
  const Resource *resource(llvm::StringRef Name) const;
  llvm::ArrayRef<DataType> dataTypes() const;
  /// Every constant and its value, by name.
  std::vector<std::pair<llvm::StringRef, int64_t>> constants() const;
  /// The number of a handle's field, or nothing if no entry names it.
  std::optional<unsigned> field(llvm::StringRef Name) const;

private:
  struct Contents;
  std::unique_ptr<Contents> Impl;
};

/// `Name` without its version suffixes.
llvm::StringRef unversioned(llvm::StringRef Name);

} // namespace cudalint::api
