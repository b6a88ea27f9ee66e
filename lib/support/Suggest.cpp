#include "support/Suggest.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace cudalint {

std::string suggestion(StringRef Typed, ArrayRef<StringRef> Candidates, StringRef Fallback) {
  StringRef Nearest;
  size_t BestDistance = std::clamp<size_t>(Typed.size() / 3, 2, 4) + 1;
  for (StringRef Name : Candidates)
    if (size_t Distance = Typed.edit_distance_insensitive(Name); Distance < BestDistance) {
      BestDistance = Distance;
      Nearest = Name;
    }
  if (Nearest.empty() && Typed.size() >= 4) {
    const StringRef *Superstring =
        find_if(Candidates, [&](StringRef Name) { return Name.contains_insensitive(Typed); });
    Nearest = Superstring == Candidates.end() ? "" : *Superstring;
  }
  return Nearest.empty() ? Fallback.str() : ("; did you mean '" + Nearest + "'?").str();
}

} // namespace cudalint
