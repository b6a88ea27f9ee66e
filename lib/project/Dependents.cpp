#include "project/Dependents.h"

#include "ir/Linkage.h"

#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace cudalint::project {

std::vector<const File *> dependentsOf(ArrayRef<const File *> Changed, const Tree &Files) {
  SetVector<const File *> Found(from_range, Changed);
  for (size_t Done = 0; Done < Found.size(); ++Done)
    Found.insert_range(Found[Done]->Includers);

  // Names recur in a tree of many programs, so a caller must share a header or a folder.
  for (const File *Definer : Changed) {
    StringSet<> Defined(from_range, Definer->Facts.Scan.Defines);
    SetVector<const File *> Headers = Definer->closure();
    auto IsDefined = [&](StringRef Name) { return Defined.contains(Name); };
    auto IsShared = [&](const File *Header) { return Headers.contains(Header); };
    for (const File &Next : Files.files()) {
      bool IsOtherProgram = Next.Facts.Scan.DefinesMain && Definer->Facts.Scan.DefinesMain;
      if (Next.isSource() && !IsOtherProgram && any_of(Next.Facts.Scan.Uses, IsDefined) &&
          (ir::pathDistance(Next.Path, Definer->Path).first <= 1 ||
           any_of(Next.closure(), IsShared)))
        Found.insert(&Next);
    }
  }

  Found.remove_if([](const File *Next) { return kindOf(Next->Path) == FileKind::Other; });
  return Found.getArrayRef().vec();
}

} // namespace cudalint::project
