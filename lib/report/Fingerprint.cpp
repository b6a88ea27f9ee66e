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
std::string withoutSpaces(const auto &Characters, size_t Limit = SIZE_MAX) {
  std::string Result;
  for (auto It = Characters.begin(); It != Characters.end() && Result.size() < Limit; ++It)
    if (!isSpace(*It))
      Result += *It;
  return Result;
}

std::string hashOf(ArrayRef<std::string> Parts) {
  return utohexstr(xxh3_64bits(join(Parts, "\n")), /*LowerCase=*/true, HashSize);
}

Fingerprint fingerprint(const Finding &F, const SourceText &Text) {
  StringRef Code = Text.code();
  auto [Begin, End] = Text.offsets(F.Where).value_or(std::pair(0, 0));
  size_t Before = Code.take_front(Begin).find_last_of(StatementEnds);
  size_t First = Before == StringRef::npos ? 0 : Before + 1;
  size_t Last = std::min(Code.find_first_of(StatementEnds, End), Code.size());
  return {
      hashOf({F.Check, name(F.OriginalLevel.value_or(F.Level)).str(),
              withoutSpaces(Code.slice(First, Begin)), withoutSpaces(Code.slice(Begin, Last))}),
      hashOf({withoutSpaces(reverse(Code.take_front(First)), ContextSize)}).substr(HashSize / 2) +
          hashOf({withoutSpaces(Code.drop_front(Last), ContextSize)}).substr(HashSize / 2)};
}

} // namespace

std::vector<Fingerprint> fingerprints(ArrayRef<Finding> Findings, Sources &Text) {
  std::vector<Fingerprint> Result;
  for (const Finding &F : Findings)
    Result.push_back(fingerprint(F, Text[F.Where.File]));
  return Result;
}

} // namespace cudalint::report
