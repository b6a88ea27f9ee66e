#include "Signature.h"

#include <algorithm>

namespace cudalint::probe {
namespace {
#include "Signatures.inc"
} // namespace

std::span<const Signature> signatures() { return Signatures; }

std::span<const Parameter> parametersOf(const Signature &Function) {
  return {Parameters + Function.FirstParameter, Function.ParameterCount};
}

const Signature *findSignature(std::string_view Name) {
  const Signature *It = std::ranges::lower_bound(
      Signatures, Name, {}, [](const Signature &S) { return std::string_view(S.Name); });
  return It != std::end(Signatures) && It->Name == Name ? It : nullptr;
}

std::string_view statusName(const Signature &Function, int Status) {
  for (const StatusName &Entry : StatusNames)
    if (Entry.Type == Function.StatusType && Entry.Value == Status)
      return Entry.Name;
  return {};
}

} // namespace cudalint::probe
