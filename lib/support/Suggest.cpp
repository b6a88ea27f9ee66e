#include "support/Suggest.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace cudalint {

std::string suggestion(StringRef Typed, ArrayRef<StringRef> Known, StringRef Otherwise) {
  StringRef Nearest;
  size_t Least = std::clamp<size_t>(Typed.size() / 3, 2, 4) + 1;
  for (StringRef Name : Known)
    if (size_t Distance = Typed.edit_distance_insensitive(Name); Distance < Least) {
      Least = Distance;
      Nearest = Name;
    }
  if (Nearest.empty() && Typed.size() >= 4) {
    const StringRef *Longer =
        find_if(Known, [&](StringRef Name) { return Name.contains_insensitive(Typed); });
    Nearest = Longer == Known.end() ? "" : *Longer;
  }
  return Nearest.empty() ? Otherwise.str() : ("; did you mean '" + Nearest + "'?").str();
}

} // namespace cudalint
