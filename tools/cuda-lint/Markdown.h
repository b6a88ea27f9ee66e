// Shows the checks' pages on a terminal.
#pragma once

#include "llvm/Support/raw_ostream.h"

namespace cudalint::command {

/// Knows only the Markdown that the pages use: headings, paragraphs, lists, tables, code and links.
void writeAsText(llvm::raw_ostream &Out, llvm::StringRef Markdown);

} // namespace cudalint::command
