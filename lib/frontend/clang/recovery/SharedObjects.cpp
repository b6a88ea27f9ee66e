#include "frontend/clang/recovery/SharedObjects.h"

#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudalint::frontend {

SharedKeywords findSharedObjects(ArrayRef<CompilerError> Errors, const SourceManager &Sources) {
  SharedKeywords Keywords;
  for (const CompilerError &Error : Errors) {
    SourceLocation Name = Error.Locations.front();
    if (Error.Message != "initialization is not supported for __shared__ variables" ||
        Name.isInvalid())
      continue;
    auto [File, Offset] = Sources.getDecomposedExpansionLoc(Name);
    StringRef Text = Sources.getBufferData(File), Before = Text.take_front(Offset);
    size_t Keyword = Before.rfind("__shared__");
    // nvcc refuses an initialiser that is written out, too.
    StringRef Rest = Text.drop_front(Offset).take_until([](char C) { return C == ';'; });
    OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
    if (Entry && Keyword != StringRef::npos && !Before.drop_front(Keyword).contains(';') &&
        !Rest.contains('='))
      Keywords[Entry->getName().str()].insert(Keyword);
  }
  return Keywords;
}

} // namespace cudalint::frontend
