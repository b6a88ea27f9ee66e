// Makes the user's text safe to show on a terminal.
#pragma once

#include "report/Finding.h"

#include "llvm/ADT/StringRef.h"

#include <string>

namespace cudalint::report {

/// `Text` on one line, with each control character as `<U+001B>` and each byte that is not UTF-8 as
/// `<E9>`.
std::string printable(llvm::StringRef Text);

/// A line of source as it is displayed, and the columns to highlight in it.
struct Excerpt {
  std::string Text;
  /// Screen columns, from 0.
  size_t Begin = 0;
  size_t End = 0;
  /// The same stretch, as offsets in `Text`. It may be empty.
  size_t BeginByte = 0;
  size_t EndByte = 0;
};

/// Makes `Line` printable, expands its tabs, and cuts a long line down to the part around the bytes
/// from `Begin` to `End`.
Excerpt excerpt(llvm::StringRef Line, size_t Begin, size_t End);
/// The same, for the first line of a span.
Excerpt excerpt(llvm::StringRef Line, const Span &Where);

} // namespace cudalint::report
