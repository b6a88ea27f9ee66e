#include "report/Repeats.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

#include <map>

using namespace llvm;

namespace cudalint::report {

constexpr size_t MaxUseNotes = 3;

static Finding atDefinition(ArrayRef<Finding> Uses) {
  Finding Folded = Uses.front();
  Folded.Where = Folded.WrapperChain.front();
  Folded.WrapperChain.clear();
  Folded.Function.clear();
  std::vector<Note> Notes;
  for (const Finding &Use : Uses.take_front(MaxUseNotes))
    Notes.push_back({Use.Where, Use.RepeatNote});
  if (Uses.size() > MaxUseNotes)
    Notes.back().Message += "; the macro has " + std::to_string(Uses.size()) + " such uses in all";
  Folded.Notes.insert(Folded.Notes.begin(), Notes.begin(), Notes.end());
  // Two definitions of one name in a file are two faults, so the group must not be folded further.
  Folded.Group += ":" + std::to_string(Folded.Where.Line);
  return Folded;
}

void foldMacroUses(std::vector<Finding> &Findings) {
  std::map<std::pair<Span, std::string>, std::vector<Finding>> ByMacro;
  for (Finding &F : std::exchange(Findings, {}))
    (F.Group.empty() || F.WrapperChain.empty() ? Findings
                                               : ByMacro[{F.WrapperChain.front(), F.Check}])
        .push_back(std::move(F));
  for (const std::vector<Finding> &Uses : make_second_range(ByMacro)) {
    Finding Folded = atDefinition(Uses);
    auto Next = find_if(Findings, [&](const Finding &F) { return Folded.Where < F.Where; });
    Findings.insert(Next, std::move(Folded));
  }
}

void foldRepeats(std::vector<Finding> &Findings) {
  foldMacroUses(Findings);
  std::vector<Finding> Folded;
  std::map<std::tuple<std::string, std::string, std::string>, size_t> FirstOfGroup;
  for (Finding &F : Findings) {
    auto [It, IsFirst] = FirstOfGroup.try_emplace({F.Check, F.Where.File, F.Group}, Folded.size());
    if (IsFirst || F.Group.empty()) {
      Folded.push_back(std::move(F));
      continue;
    }
    Folded[It->second].Notes.push_back({F.Where, F.RepeatNote, F.RepeatSubject});
    append_range(Folded[It->second].Fixes, F.Fixes);
  }
  Findings = std::move(Folded);
}

} // namespace cudalint::report
