#include "report/Baseline.h"

#include "report/JsonText.h"
#include "report/Report.h"
#include "support/Json.h"

#include <filesystem>

using namespace llvm;

namespace cudalint::report {

constexpr StringLiteral VersionKey = "cuda-lint-baseline";

/// `llvm::json` finds it by its name.
static bool fromJSON(const json::Value &Entry, KnownFinding &Known, json::Path At) {
  json::ObjectMapper Fields(Entry, At);
  return Fields && Fields.map("file", Known.File) &&
         Fields.map("fingerprint", Known.Print.Statement) &&
         Fields.map("context", Known.Print.Context) && Fields.map("check", Known.Check) &&
         Fields.map("function", Known.Function) && Fields.map("message", Known.Message);
}

Baseline makeBaseline(const std::vector<Finding> &Findings, Sources &Text) {
  Baseline Known;
  for (auto [Found, Print] : zip_equal(Findings, fingerprints(Findings, Text)))
    Known.push_back({Found.Where.File, Print, Found.Function, Found.Check, Found.Message});
  return Known;
}

std::string printBaseline(const Baseline &Known, StringRef Folder) {
  std::string Text;
  raw_string_ostream Out(Text);
  Out << "{\"" << VersionKey << "\": " << FingerprintVersion << ", \"findings\": [";
  // An entry a line, and no line numbers: the file changes only when the findings do.
  StringRef Separator = "\n";
  for (const KnownFinding &Entry : Known) {
    Out << std::exchange(Separator, ",\n");
    json::OStream Json(Out);
    Json.object([&] {
      Json.attribute("file", validUtf8(relativePath(Entry.File, Folder)));
      if (Entry.Function)
        Json.attribute("function", validUtf8(*Entry.Function));
      Json.attribute("check", Entry.Check);
      Json.attribute("fingerprint", Entry.Print.Statement);
      Json.attribute("context", Entry.Print.Context);
      Json.attribute("message", validUtf8(Entry.Message));
    });
  }
  Out << "\n]}\n";
  return Text;
}

bool mayBeBaseline(StringRef Text) { return Text.contains(("\"" + VersionKey + "\":").str()); }

Expected<Baseline> parseBaseline(StringRef Json, StringRef Folder) {
  Expected<json::Value> Parsed = parseJson(Json);
  if (!Parsed)
    return createStringError("is not valid JSON: " + toString(Parsed.takeError()));
  const json::Object *Top = Parsed->getAsObject();
  std::optional<int64_t> Version = Top ? Top->getInteger(VersionKey) : std::nullopt;
  if (!Version)
    return createStringError("was not written by --write-baseline");
  if (*Version != FingerprintVersion)
    return createStringError("has version " + Twine(*Version) + ", and this cuda-lint reads " +
                             Twine(FingerprintVersion) + "; write it anew with --write-baseline");
  Baseline Known;
  json::Path::Root Root("baseline");
  if (!json::ObjectMapper(*Parsed, Root).map("findings", Known))
    return createStringError("is damaged: " + toString(Root.getError()));
  for (KnownFinding &Entry : Known)
    Entry.File = (std::filesystem::path(Folder.str()) / Entry.File).lexically_normal();
  return Known;
}

} // namespace cudalint::report
