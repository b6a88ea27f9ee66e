#include "report/Repeats.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

using namespace llvm;

namespace cudalint::report {

void foldRepeats(std::vector<Finding> &Findings) {
  std::vector<Finding> Folded;
  std::map<std::tuple<std::string, std::string, std::string>, size_t> FirstOfGroup;
  for (Finding &F : Findings) {
    auto [It, IsFirst] = FirstOfGroup.try_emplace({F.Check, F.Where.File, F.Group}, Folded.size());
    if (IsFirst || F.Group.empty()) {
      Folded.push_back(std::move(F));
      continue;
    }
    Folded[It->second].Notes.push_back({F.Where, F.RepeatNote});
    append_range(Folded[It->second].Fixes, F.Fixes);
  }
  Findings = std::move(Folded);
}

} // namespace cudalint::report
