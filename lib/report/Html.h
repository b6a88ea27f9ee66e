// The report as one web page that needs no other file.
#pragma once

#include "report/Ci.h"

namespace cudalint::report {

/// Paths are relative to `Folder`.
void writeHtml(llvm::raw_ostream &Out, const Report &Result, llvm::StringRef Folder, Sources &Text,
               llvm::ArrayRef<Rule> Rules);

} // namespace cudalint::report
