#include "report/Fingerprint.h"

#include "report/Code.h"
#include "report/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cudalint::report {
namespace {

/// In characters of code, on each side.
constexpr size_t ContextSize = 80;
constexpr size_t HashSize = 16;

/// The first `Limit` characters that are not white space.
std::string squeezed(const auto &Characters, size_t Limit = SIZE_MAX) {
  std::string Kept;
  for (auto Next = Characters.begin(); Next != Characters.end() && Kept.size() < Limit; ++Next)
    if (!isSpace(*Next))
      Kept += *Next;
  return Kept;
}

std::string hashOf(ArrayRef<std::string> Parts) {
  return utohexstr(xxh3_64bits(join(Parts, "\n")), /*LowerCase=*/true, HashSize);
}

Fingerprint fingerprint(const Finding &Found, const SourceText &Text) {
  StringRef Code = Text.code();
  auto [Begin, End] = Text.offsets(Found.Where).value_or(std::pair(0, 0));
  size_t Before = Code.take_front(Begin).find_last_of(StatementEnds);
  size_t First = Before == StringRef::npos ? 0 : Before + 1;
  size_t Last = std::min(Code.find_first_of(StatementEnds, End), Code.size());
  return {hashOf({Found.Check, name(Found.Level).str(), squeezed(Code.slice(First, Begin)),
                  squeezed(Code.slice(Begin, Last))}),
          hashOf({squeezed(reverse(Code.take_front(First)), ContextSize)}).substr(HashSize / 2) +
              hashOf({squeezed(Code.drop_front(Last), ContextSize)}).substr(HashSize / 2)};
}

} // namespace

std::vector<Fingerprint> fingerprints(ArrayRef<Finding> Findings, Sources &Text) {
  std::vector<Fingerprint> Made;
  for (const Finding &Found : Findings)
    Made.push_back(fingerprint(Found, Text[Found.Where.File]));
  return Made;
}

} // namespace cudalint::report
