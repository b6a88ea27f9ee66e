// The report as a SARIF 2.1.0 log.

#include "report/Ci.h"
#include "report/Fingerprint.h"
#include "report/JsonText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using namespace llvm;
using json::Array;
using json::Object;

namespace cudalint::report {
namespace {

constexpr StringLiteral Schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                                 "schemas/sarif-schema-2.1.0.json";
constexpr StringLiteral RootId = "SRCROOT";

std::string asUri(StringRef Path) {
  std::string Uri;
  for (char Next : Path) {
    if (isAlnum(Next) || StringRef("/-._~").contains(Next))
      Uri += Next;
    else
      Uri += "%" + utohexstr(static_cast<uint8_t>(Next), /*LowerCase=*/false, /*Width=*/2);
  }
  return Uri;
}

Object text(StringRef Text) { return Object{{"text", validUtf8(Text)}}; }

/// A list of one. Braces alone would be taken for a copy.
Array only(json::Value Item) {
  Array List;
  List.push_back(std::move(Item));
  return List;
}

Object rule(const Rule &Described) {
  StringRef Page = Described.Page.empty() ? Described.Summary : Described.Page;
  return Object{{"id", Described.Name},
                {"shortDescription", text(Described.Summary)},
                {"fullDescription", text(Described.Summary)},
                {"help", Object{{"text", Page}, {"markdown", Page}}},
                {"defaultConfiguration", Object{{"enabled", Described.IsOnByDefault}}}};
}

class SarifWriter {
public:
  SarifWriter(StringRef Folder, Sources &Text, ArrayRef<Rule> Rules)
      : Folder(Folder), Text(Text), Rules(Rules) {}

  Object run(const Report &Result, StringRef Version) {
    Array Described, Results;
    for (const Rule &Next : Rules)
      Described.push_back(rule(Next));
    for (auto [Found, Print] : zip_equal(Result.Findings, fingerprints(Result.Findings, Text)))
      Results.push_back(result(Found, Print));
    Object Driver{{"name", "cuda-lint"}, {"version", Version}, {"rules", std::move(Described)}};
    Object Root{{"uri", "file://" + asUri(Folder.rtrim('/')) + "/"}};
    return Object{{"tool", Object{{"driver", std::move(Driver)}}},
                  {"originalUriBaseIds", Object{{RootId, std::move(Root)}}},
                  {"columnKind", "utf16CodeUnits"},
                  {"invocations", only(invocation(Result))},
                  {"results", std::move(Results)}};
  }

private:
  Object artifact(StringRef Path) const {
    std::string Relative = relativePath(Path, Folder);
    if (StringRef(Relative).starts_with("../"))
      return Object{{"uri", "file://" + asUri(Path)}};
    return Object{{"uri", asUri(Relative)}, {"uriBaseId", RootId}};
  }

  /// A point has both its ends too, or it would reach to the end of its line.
  Object region(const Span &Where) const {
    const SourceText &File = Text[Where.File];
    uint32_t EndLine = Where.EndLine ? Where.EndLine : Where.Line;
    uint32_t EndColumn = Where.EndLine ? Where.EndColumn : Where.Column;
    return Object{{"startLine", Where.Line},
                  {"startColumn", File.utf16Column(Where.Line, std::max(Where.Column, 1U))},
                  {"endLine", EndLine},
                  {"endColumn", File.utf16Column(EndLine, std::max(EndColumn, 1U))}};
  }

  Object location(const Span &Where, StringRef Message = {}) const {
    Object Physical{{"artifactLocation", artifact(Where.File)}};
    if (Where.Line)
      Physical["region"] = region(Where);
    Object Location{{"physicalLocation", std::move(Physical)}};
    if (!Message.empty())
      Location["message"] = text(Message);
    return Location;
  }

  Object fix(const Fix &Offered) const {
    std::map<StringRef, Array> ByFile;
    for (const Edit &Next : Offered.Edits)
      ByFile[Next.Where.File].push_back(Object{{"deletedRegion", region(Next.Where)},
                                               {"insertedContent", text(Next.Replacement)}});
    Array Changes;
    for (auto &[Path, Replacements] : ByFile)
      Changes.push_back(
          Object{{"artifactLocation", artifact(Path)}, {"replacements", std::move(Replacements)}});
    return Object{{"description", text(Offered.Description)},
                  {"artifactChanges", std::move(Changes)},
                  {"properties", Object{{"safe", Offered.IsSafe}}}};
  }

  /// The notes that tell how the program gets there, then the fault. Repeats are no steps.
  Array steps(const Finding &Found) const {
    Array Steps;
    for (const Note &Next : Found.Notes)
      if (Found.Group.empty() && Next.Where.Line && !isAtFault(Next.Where, Found))
        Steps.push_back(Object{{"location", location(Next.Where, Next.Message)}});
    Steps.push_back(Object{{"location", location(Found.Where, Found.Message)}});
    return Steps;
  }

  /// Whether a note stands at the faulty call, and so explains the fault rather than leads to it.
  static bool isAtFault(const Span &Where, const Finding &Found) {
    return Where.File == Found.Where.File && Where.Line <= Found.Where.Line &&
           Found.Where.Line <= std::max(Where.Line, Where.EndLine);
  }

  Object result(const Finding &Found, const Fingerprint &Print) {
    // Identical statements in a file are numbered, so that each is an alert of its own.
    unsigned Number = ++Seen[Found.Where.File + Print.Statement];
    Object Prints{
        {"cudaLint/v" + utostr(FingerprintVersion), Print.Statement + ":" + utostr(Number)}};
    Object Made{{"ruleId", Found.Check},
                {"level", name(Found.Level)},
                {"message", text(Found.Message)},
                {"locations", only(location(Found.Where))},
                {"partialFingerprints", std::move(Prints)}};
    const Rule *Own = find_if(Rules, [&](const Rule &Tried) { return Tried.Name == Found.Check; });
    if (Own != Rules.end())
      Made["ruleIndex"] = Own - Rules.begin();

    Array Related, Fixes;
    for (const Note &Next : Found.Notes) {
      Object Place = location(Next.Where.Line ? Next.Where : Found.Where, Next.Message);
      Place["id"] = Related.size() + 1;
      Related.push_back(std::move(Place));
    }
    Made["relatedLocations"] = std::move(Related);
    if (Array Steps = steps(Found); Steps.size() > 1)
      Made["codeFlows"] =
          only(Object{{"threadFlows", only(Object{{"locations", std::move(Steps)}})}});
    for (const Fix &Offered : Found.Fixes)
      Fixes.push_back(fix(Offered));
    Made["fixes"] = std::move(Fixes);
    if (!Found.Verdict.empty())
      Made["properties"] =
          Object{{"verdict", Found.Verdict}, {"evidence", validUtf8(Found.Evidence)}};
    return Made;
  }

  Object invocation(const Report &Result) const {
    Array Unseen;
    for (const FileReport &File : Result.Files)
      if (File.Status == FileStatus::Partial || File.Status == FileStatus::Failed ||
          File.HasUnreadCuda)
        Unseen.push_back(Object{{"level", File.Status == FileStatus::Failed ? "error" : "warning"},
                                {"message", text(name(File.Status).str() + ": " + File.Reason)},
                                {"locations", only(location({File.File}))}});
    if (!Result.HasCheckedCuda)
      Unseen.push_back(Object{{"level", "warning"}, {"message", text(NoCudaChecked)}});
    return Object{{"executionSuccessful", Result.count(FileStatus::Failed) == 0},
                  {"toolExecutionNotifications", std::move(Unseen)}};
  }

  StringRef Folder;
  Sources &Text;
  ArrayRef<Rule> Rules;
  StringMap<unsigned> Seen;
};

} // namespace

void writeSarif(raw_ostream &Out, const Report &Result, StringRef Folder, Sources &Text,
                ArrayRef<Rule> Rules, StringRef Version) {
  json::Value Log = Object{{"$schema", Schema},
                           {"version", "2.1.0"},
                           {"runs", only(SarifWriter(Folder, Text, Rules).run(Result, Version))}};
  writeEscapingControls(Out, formatv("{0:1}\n", Log).str());
}

} // namespace cudalint::report
