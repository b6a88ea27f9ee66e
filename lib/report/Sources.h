// The text of the files that findings stand in, read once and addressed by line.
#pragma once

#include "report/Finding.h"

#include "llvm/ADT/StringMap.h"

#include <functional>

namespace cudalint::report {

class SourceText {
public:
  SourceText(llvm::StringRef Path, std::string Content);

  llvm::StringRef text() const { return Text; }
  /// As `blankNonCode` gives it.
  llvm::StringRef code() const;
  uint32_t lineCount() const { return LineStarts.size(); }
  /// Without its line end; empty if there is no such line.
  llvm::StringRef line(uint32_t Number) const;
  /// The offsets of a span's two ends, if both lie in the text and in order.
  std::optional<std::pair<size_t, size_t>> offsets(const Span &Where) const;
  /// A byte column as a count of UTF-16 code units, which is how editors and CI count.
  uint32_t utf16Column(uint32_t Line, uint32_t Column) const;

private:
  std::optional<size_t> offset(uint32_t Line, uint32_t Column) const;

  std::string Path;
  std::string Text;
  mutable std::optional<std::string> Code;
  std::vector<size_t> LineStarts;
  bool IsAscii;
};

class Sources {
public:
  /// `Read` gives a file's text as the front end read it, or nothing.
  explicit Sources(std::function<std::string(llvm::StringRef Path)> Read) : Read(std::move(Read)) {}

  const SourceText &operator[](llvm::StringRef Path);

private:
  std::function<std::string(llvm::StringRef)> Read;
  llvm::StringMap<SourceText> Files;
};

} // namespace cudalint::report
