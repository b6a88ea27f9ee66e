// Tells whether code is the same in every build that compiles a given line.
//
// The analysis sees one configuration. In another, a checking macro may be empty, or a pointer may
// come from another allocator, so a fix that is right here would do harm there.
#pragma once

#include "frontend/clang/scan/Directives.h"
#include "report/Sources.h"
#include "workspace/Tree.h"

#include "llvm/ADT/MapVector.h"

#include <set>

namespace cudalint::driver {

/// Reads each file's directives once.
class DirectiveCache {
public:
  explicit DirectiveCache(report::Sources &Text) : Text(Text) {}

  const frontend::Directives &operator[](llvm::StringRef Path);
  /// The tokens on the lines of a span.
  llvm::ArrayRef<frontend::RawToken> tokens(const report::Span &Lines);

private:
  report::Sources &Text;
  llvm::StringMap<frontend::Directives> ByFile;
  std::map<report::Span, std::vector<frontend::RawToken>> BySpan;
};

/// The builds in which one line of a file is compiled.
class Configurations {
public:
  Configurations(DirectiveCache &Cache, const workspace::File &Edited, uint32_t Line);

  /// Whether all of these builds compile the same lines of this code.
  bool compileAlike(const report::Span &Code) const;
  /// Whether all of these builds define or declare the name alike, and likewise every name that its
  /// macro body or declared type refers to.
  bool agreeOn(llvm::StringRef Name);
  /// The macro's definitions above the line, or in its file's headers, that some build compiles.
  llvm::SmallVector<const frontend::MacroDefinition *, 1> definitions(llvm::StringRef Macro) const;

private:
  /// In how many of the builds a part of a file is compiled.
  enum class Presence : uint8_t { None, Some, All };

  Presence presence(const frontend::Directives &FileDirectives, size_t Arm) const;
  Presence presence(const workspace::File &File, size_t Arm, uint32_t Line) const;
  void addHeadersOf(const workspace::File &Includer);

  DirectiveCache &Cache;
  const workspace::File &Edited;
  uint32_t EditedLine;
  /// The `#if` conditions that enclose the line, and so hold in every one of the builds.
  std::set<frontend::Condition> Enclosing;
  /// The edited file and the headers that it includes above the line.
  llvm::MapVector<const workspace::File *, Presence> Visible;
  /// The memoised results of `agreeOn`.
  llvm::StringMap<bool> Agreements;
};

} // namespace cudalint::driver
