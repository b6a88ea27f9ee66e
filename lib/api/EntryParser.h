// Entries are indexed by name at start-up and parsed on first use, since a run needs few of them.
#pragma once

#include "api/Declarations.h"

namespace cudalint::api {

/// Reads the names that begin an entry, with their `{a,b}` choices expanded, and stops at the '('.
std::vector<std::string> parseEntryNames(Lexer &In);

/// Skips from the '(' to the end of the entry, and numbers the handle fields that it mentions.
void skipEntry(Lexer &In, Declarations &Names);

/// Parses the text that `skipEntry` would skip.
Entry parseEntry(Lexer &In, const Declarations &Names);

} // namespace cudalint::api
