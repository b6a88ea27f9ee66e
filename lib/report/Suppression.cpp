#include "report/Suppression.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"

#include <bit>
#include <map>

using namespace llvm;

namespace cudalint::report {
namespace {

constexpr StringLiteral Keyword = "NOLINT";

/// Only `*` is special, as in clang-tidy.
bool matches(StringRef Glob, StringRef Name) {
  SmallVector<StringRef> Pieces;
  Glob.split(Pieces, '*');
  if (Pieces.size() == 1)
    return Glob == Name;
  if (!Name.consume_front(Pieces.front()) || !Name.consume_back(Pieces.pop_back_val()))
    return false;
  for (StringRef Piece : drop_begin(Pieces)) {
    size_t At = Name.find(Piece);
    if (At == StringRef::npos)
      return false;
    Name = Name.drop_front(At + Piece.size());
  }
  return true;
}

struct Marker {
  Span Where;
  /// What follows the keyword: nothing, `NEXTLINE`, `BEGIN` or `END`.
  StringRef Kind;
  /// Without a list, `*`.
  SmallVector<StringRef, 1> Globs;
};

/// The markers of one line. Like clang-tidy, it does not ask whether they stand in a comment.
SmallVector<Marker, 1> findMarkers(StringRef Path, uint32_t Number, StringRef Line) {
  SmallVector<Marker, 1> Found;
  for (size_t At = Line.find(Keyword); At != StringRef::npos; At = Line.find(Keyword, At + 1)) {
    StringRef Rest = Line.drop_front(At + Keyword.size());
    Marker Next{{Path.str(), Number, static_cast<uint32_t>(At + 1), Number},
                Rest.take_while(isAlpha),
                {"*"}};
    if (!is_contained({"", "NEXTLINE", "BEGIN", "END"}, Next.Kind))
      continue;
    Rest = Rest.drop_front(Next.Kind.size());
    if (Rest.starts_with("(") && Rest.contains(')')) {
      StringRef List;
      std::tie(List, Rest) = Rest.drop_front().split(')');
      Next.Globs.clear();
      for (StringRef Glob : split(List, ','))
        Next.Globs.push_back(Glob.trim());
    }
    Next.Where.EndColumn = Line.size() - Rest.size() + 1;
    Found.push_back(std::move(Next));
  }
  return Found;
}

/// The comments of one file.
class Suppressions {
public:
  Suppressions(StringRef Path, const SourceText &Text) {
    if (!Text.text().contains(Keyword))
      return;
    for (uint32_t Line = 1; Line <= Text.lineCount(); ++Line)
      for (Marker &Next : findMarkers(Path, Line, Text.line(Line)))
        add(std::move(Next));
  }

  bool covers(const Span &Where, StringRef Check) {
    Position At(Where.Line, Where.Column);
    bool IsCovered = false;
    SmallVector<Region *> Near = regionsNear(At.first);
    for (Region &Next : make_pointee_range(Near))
      if (Next.First <= At && At <= Next.Last && matches(Next.Glob, Check))
        IsCovered = Next.IsUsed = true;
    return IsCovered;
  }

  void reportUnpaired(std::vector<Finding> &Findings) const {
    auto MayBeOurs = [](StringRef Glob) { return Glob == "*" || Glob.starts_with("cuda"); };
    for (const Marker &Lone : Unpaired)
      if (any_of(Lone.Globs, MayBeOurs))
        Findings.push_back(warning(Lone.Where, Keyword + Lone.Kind + " has no " + Keyword +
                                                   (Lone.Kind == "END" ? "BEGIN" : "END") +
                                                   " with the same checks, so it does nothing"));
  }

  void reportUnused(std::vector<Finding> &Findings, const IdleChecks &Idle) const {
    for (const Region &Next : Regions)
      if (!Next.IsUsed && Next.Glob.starts_with("cuda-") && !Idle.mayNeed(Next.Glob))
        Findings.push_back(warning(Next.Written, "'" + Next.Glob + "' suppresses nothing here"));
  }

private:
  using Position = std::pair<uint32_t, uint32_t>;

  /// Where one glob holds.
  struct Region {
    Span Written;
    StringRef Glob;
    Position First, Last;
    bool IsUsed = false;
  };

  static Finding warning(const Span &Where, const Twine &Message) {
    return {Where, SuppressionRule.str(), Severity::Warning, Message.str()};
  }

  void addRegions(const Marker &From, Position First, Position Last) {
    unsigned Bits = std::bit_width(First.first ^ Last.first);
    for (StringRef Glob : From.Globs) {
      ByBlock[{Bits, uint64_t{First.first} >> Bits}].push_back(Regions.size());
      Regions.push_back({From.Where, Glob, First, Last});
    }
  }

  SmallVector<Region *> regionsNear(uint64_t Line) {
    SmallVector<Region *> Near;
    for (unsigned Bits = 0; Bits <= 32 && !ByBlock.empty(); ++Bits)
      for (size_t Index : ByBlock.lookup({Bits, Line >> Bits}))
        Near.push_back(&Regions[Index]);
    return Near;
  }

  void add(Marker Next) {
    if (Next.Kind != "BEGIN" && Next.Kind != "END") {
      uint32_t Line = Next.Where.Line + (Next.Kind == "NEXTLINE");
      return addRegions(Next, {Line, 0}, {Line, UINT32_MAX});
    }
    auto Begin = find_if(reverse(Unpaired), [&](const Marker &Open) {
      return Next.Kind == "END" && Open.Kind == "BEGIN" && Open.Globs == Next.Globs;
    });
    if (Begin == Unpaired.rend())
      return Unpaired.push_back(std::move(Next));
    addRegions(*Begin, {Begin->Where.Line, Begin->Where.Column},
               {Next.Where.Line, Next.Where.Column});
    Unpaired.erase(std::next(Begin).base());
  }

  std::vector<Region> Regions;
  /// Their indices, by the smallest aligned block of 2^N lines that holds each: N, then its number.
  DenseMap<std::pair<unsigned, uint64_t>, SmallVector<size_t, 1>> ByBlock;
  std::vector<Marker> Unpaired;
};

} // namespace

bool IdleChecks::mayNeed(StringRef Glob) const {
  return Glob == "cuda-*" ? HasDefault
                          : any_of(Names, [&](StringRef Check) { return matches(Glob, Check); });
}

void suppress(std::vector<Finding> &Findings, Sources &Text, ArrayRef<std::string> Audited,
              function_ref<IdleChecks(StringRef Path)> IdleIn) {
  std::map<std::string, Suppressions> Files;
  auto Of = [&](const std::string &Path) -> Suppressions & {
    return Files.try_emplace(Path, Path, Text[Path]).first->second;
  };
  erase_if(Findings, [&](const Finding &Found) {
    // A comment in a wrapper holds for all its callers. Each is asked, so that each counts as used.
    bool IsCovered = Of(Found.Where.File).covers(Found.Where, Found.Check);
    for (const Span &Inner : Found.Through)
      IsCovered |= Of(Inner.File).covers(Inner, Found.Check);
    return IsCovered;
  });
  for (const std::string &Path : Audited)
    Of(Path).reportUnused(Findings, IdleIn(Path));
  for (const Suppressions &File : make_second_range(Files))
    File.reportUnpaired(Findings);
  sort(Findings, [](const Finding &Left, const Finding &Right) {
    return std::tie(Left.Where.File, Left.Where.Line, Left.Where.Column, Left.Check, Left) <
           std::tie(Right.Where.File, Right.Where.Line, Right.Where.Column, Right.Check, Right);
  });
}

} // namespace cudalint::report
