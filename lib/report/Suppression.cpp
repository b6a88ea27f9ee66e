#include "report/Suppression.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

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
    size_t Offset = Name.find(Piece);
    if (Offset == StringRef::npos)
      return false;
    Name = Name.drop_front(Offset + Piece.size());
  }
  return true;
}

/// `NOLINT`, `NOLINTNEXTLINE`, `NOLINTBEGIN` and `NOLINTEND`.
enum class MarkerKind : uint8_t { SameLine, NextLine, Begin, End };

std::optional<MarkerKind> parseMarkerKind(StringRef Suffix) {
  return StringSwitch<std::optional<MarkerKind>>(Suffix)
      .Case("", MarkerKind::SameLine)
      .Case("NEXTLINE", MarkerKind::NextLine)
      .Case("BEGIN", MarkerKind::Begin)
      .Case("END", MarkerKind::End)
      .Default(std::nullopt);
}

struct Marker {
  Span Where;
  MarkerKind Kind;
  /// Without a list, `*`.
  SmallVector<StringRef, 1> Globs;
};

/// The markers of one line. Like clang-tidy, it does not ask whether they stand in a comment.
SmallVector<Marker, 1> findMarkers(StringRef Path, uint32_t Number, StringRef Line) {
  SmallVector<Marker, 1> Markers;
  for (size_t Offset = Line.find(Keyword); Offset != StringRef::npos;
       Offset = Line.find(Keyword, Offset + 1)) {
    StringRef Rest = Line.drop_front(Offset + Keyword.size());
    StringRef Suffix = Rest.take_while(isAlpha);
    std::optional<MarkerKind> Kind = parseMarkerKind(Suffix);
    if (!Kind)
      continue;
    Marker M{{Path.str(), Number, static_cast<uint32_t>(Offset + 1), Number}, *Kind, {"*"}};
    Rest = Rest.drop_front(Suffix.size());
    if (Rest.starts_with("(") && Rest.contains(')')) {
      StringRef List;
      std::tie(List, Rest) = Rest.drop_front().split(')');
      M.Globs.clear();
      for (StringRef Glob : split(List, ','))
        M.Globs.push_back(Glob.trim());
    }
    M.Where.EndColumn = Line.size() - Rest.size() + 1;
    Markers.push_back(std::move(M));
  }
  return Markers;
}

/// The comments of one file.
class Suppressions {
public:
  Suppressions(StringRef Path, const SourceText &Text) {
    if (!Text.text().contains(Keyword))
      return;
    for (uint32_t Line = 1; Line <= Text.lineCount(); ++Line)
      for (Marker &M : findMarkers(Path, Line, Text.line(Line)))
        add(std::move(M));
  }

  bool covers(const Span &Where, StringRef Check) {
    Position Target(Where.Line, Where.Column);
    bool IsCovered = false;
    SmallVector<Region *> Near = regionsNear(Target.first);
    for (Region &R : make_pointee_range(Near))
      if (R.First <= Target && Target <= R.Last && matches(R.Glob, Check))
        IsCovered = R.IsUsed = true;
    return IsCovered;
  }

  void reportUnpaired(std::vector<Finding> &Findings) const {
    auto MayBeOurs = [](StringRef Glob) { return Glob == "*" || Glob.starts_with("cuda"); };
    for (const Marker &M : Unpaired) {
      bool IsEnd = M.Kind == MarkerKind::End;
      if (any_of(M.Globs, MayBeOurs))
        Findings.push_back(warning(M.Where, Keyword + (IsEnd ? "END" : "BEGIN") + " has no " +
                                                Keyword + (IsEnd ? "BEGIN" : "END") +
                                                " with the same checks, so it does nothing"));
    }
  }

  void reportUnused(std::vector<Finding> &Findings, const DisabledChecks &Idle) const {
    for (const Region &R : Regions)
      if (!R.IsUsed && R.Glob.starts_with("cuda-") && !Idle.mayNeed(R.Glob))
        Findings.push_back(warning(R.MarkerSpan, "'" + R.Glob + "' suppresses nothing here"));
  }

private:
  using Position = std::pair<uint32_t, uint32_t>;

  /// The range of the file in which one glob suppresses findings.
  struct Region {
    Span MarkerSpan;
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

  void add(Marker M) {
    if (M.Kind != MarkerKind::Begin && M.Kind != MarkerKind::End) {
      uint32_t Line = M.Where.Line + (M.Kind == MarkerKind::NextLine);
      return addRegions(M, {Line, 0}, {Line, UINT32_MAX});
    }
    auto Begin = find_if(reverse(Unpaired), [&](const Marker &Open) {
      return M.Kind == MarkerKind::End && Open.Kind == MarkerKind::Begin && Open.Globs == M.Globs;
    });
    if (Begin == Unpaired.rend())
      return Unpaired.push_back(std::move(M));
    addRegions(*Begin, {Begin->Where.Line, Begin->Where.Column}, {M.Where.Line, M.Where.Column});
    Unpaired.erase(std::next(Begin).base());
  }

  std::vector<Region> Regions;
  /// An interval index over `Regions`. Each is filed under the smallest aligned block of 2^N lines
  /// that contains it, keyed by N and the block's number, so a line needs one lookup for each N.
  DenseMap<std::pair<unsigned, uint64_t>, SmallVector<size_t, 1>> ByBlock;
  std::vector<Marker> Unpaired;
};

} // namespace

bool DisabledChecks::mayNeed(StringRef Glob) const {
  return Glob == "cuda-*" ? HasDefault
                          : any_of(Names, [&](StringRef Check) { return matches(Glob, Check); });
}

void suppress(std::vector<Finding> &Findings, Sources &Text, ArrayRef<std::string> Audited,
              function_ref<DisabledChecks(StringRef Path)> IdleChecksFor) {
  std::map<std::string, Suppressions> Files;
  auto SuppressionsIn = [&](const std::string &Path) -> Suppressions & {
    return Files.try_emplace(Path, Path, Text[Path]).first->second;
  };
  erase_if(Findings, [&](const Finding &F) {
    // A comment in a wrapper holds for all its callers. Each is asked, so that each counts as used.
    bool IsCovered = SuppressionsIn(F.Where.File).covers(F.Where, F.Check);
    for (const Span &Inner : F.WrapperChain)
      IsCovered |= SuppressionsIn(Inner.File).covers(Inner, F.Check);
    return IsCovered;
  });
  for (const std::string &Path : Audited)
    SuppressionsIn(Path).reportUnused(Findings, IdleChecksFor(Path));
  for (const Suppressions &File : make_second_range(Files))
    File.reportUnpaired(Findings);
  sort(Findings, [](const Finding &Left, const Finding &Right) {
    return std::tie(Left.Where.File, Left.Where.Line, Left.Where.Column, Left.Check, Left) <
           std::tie(Right.Where.File, Right.Where.Line, Right.Where.Column, Right.Check, Right);
  });
}

} // namespace cudalint::report
