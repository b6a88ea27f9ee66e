// The commands that check the API table against the headers and the libraries.
#pragma once

#include "Headers.h"

#include "llvm/Support/raw_ostream.h"

namespace cudalint::api {

/// Prints each disagreement between the table and the headers, then what was checked. Returns
/// whether they agree.
bool verify(const Table &Api, const Headers &HeaderDecls, llvm::raw_ostream &Out);

/// Prints, as a Markdown table, how many of each library's calls have an entry.
void printCoverage(const Table &Api, const Headers &HeaderDecls, llvm::raw_ostream &Out);

/// Prints a program that tries the table's leading dimensions on a GPU.
llvm::Error printTrial(const Table &Api, const Headers &HeaderDecls, llvm::raw_ostream &Out);

} // namespace cudalint::api
