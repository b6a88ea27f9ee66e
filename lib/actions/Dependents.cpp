#include "actions/Dependents.h"

#include "ir/Linkage.h"

#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace cudalint::actions {

std::vector<const workspace::File *> dependentsOf(ArrayRef<const workspace::File *> Changed,
                                                  const workspace::Tree &Files) {
  SetVector<const workspace::File *> Result(from_range, Changed);
  for (size_t I = 0; I < Result.size(); ++I)
    Result.insert_range(Result[I]->Includers);

  // Names recur in a tree of many programs, so a caller must share a header or a folder.
  for (const workspace::File *Definer : Changed) {
    StringSet<> Defined(from_range, Definer->Facts.Scan.Defines);
    SetVector<const workspace::File *> Headers = Definer->closure();
    auto IsDefined = [&](StringRef Name) { return Defined.contains(Name); };
    auto IsShared = [&](const workspace::File *Header) { return Headers.contains(Header); };
    for (const workspace::File &Caller : Files.files()) {
      bool IsOtherProgram = Caller.Facts.Scan.DefinesMain && Definer->Facts.Scan.DefinesMain;
      if (Caller.isSource() && !IsOtherProgram && any_of(Caller.Facts.Scan.Uses, IsDefined) &&
          (ir::pathDistance(Caller.Path, Definer->Path).first <= 1 ||
           any_of(Caller.closure(), IsShared)))
        Result.insert(&Caller);
    }
  }

  Result.remove_if(
      [](const workspace::File *File) { return kindOf(File->Path) == FileKind::Other; });
  return Result.getArrayRef().vec();
}

} // namespace cudalint::actions
