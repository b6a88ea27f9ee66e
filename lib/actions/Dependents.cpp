#include "actions/Dependents.h"

#include "ir/Linkage.h"

#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace cudalint::actions {

std::vector<const workspace::File *> dependentsOf(ArrayRef<const workspace::File *> Changed,
                                                  const workspace::Tree &Files) {
  SetVector<const workspace::File *> Found(from_range, Changed);
  for (size_t Done = 0; Done < Found.size(); ++Done)
    Found.insert_range(Found[Done]->Includers);

  // Names recur in a tree of many programs, so a caller must share a header or a folder.
  for (const workspace::File *Definer : Changed) {
    StringSet<> Defined(from_range, Definer->Facts.Scan.Defines);
    SetVector<const workspace::File *> Headers = Definer->closure();
    auto IsDefined = [&](StringRef Name) { return Defined.contains(Name); };
    auto IsShared = [&](const workspace::File *Header) { return Headers.contains(Header); };
    for (const workspace::File &Next : Files.files()) {
      bool IsOtherProgram = Next.Facts.Scan.DefinesMain && Definer->Facts.Scan.DefinesMain;
      if (Next.isSource() && !IsOtherProgram && any_of(Next.Facts.Scan.Uses, IsDefined) &&
          (ir::pathDistance(Next.Path, Definer->Path).first <= 1 ||
           any_of(Next.closure(), IsShared)))
        Found.insert(&Next);
    }
  }

  Found.remove_if(
      [](const workspace::File *Next) { return kindOf(Next->Path) == FileKind::Other; });
  return Found.getArrayRef().vec();
}

} // namespace cudalint::actions
