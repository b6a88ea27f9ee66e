// Counts the calls that the headers declare and the table describes.

#include "Commands.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using namespace llvm;

namespace cudalint::api {

void printCoverage(const Table &Api, const Headers &HeaderDecls, raw_ostream &Out) {
  struct Names {
    StringSet<> All, WithEntry;
  };
  std::map<std::string, Names> ByLibrary;
  for (const DeclaredFunction &Function : HeaderDecls.Functions) {
    const Library *Owner = Api.libraryOfName(Function.Name);
    if (!Owner || !Function.HasCLinkage)
      continue;
    Names &Calls = ByLibrary[Owner->Title];
    Calls.All.insert(unversioned(Function.Name));
    if (Api.find(Function.Name, Function.Params.size()))
      Calls.WithEntry.insert(unversioned(Function.Name));
  }
  Out << "| Library | Declared | Described | Share |\n|---|--:|--:|--:|\n";
  for (const auto &[Title, Calls] : ByLibrary)
    Out << formatv("| {0} | {1} | {2} | {3}% |\n", Title, Calls.All.size(), Calls.WithEntry.size(),
                   100 * Calls.WithEntry.size() / Calls.All.size());
}

} // namespace cudalint::api
