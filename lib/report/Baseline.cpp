#include "report/Baseline.h"

#include "report/JsonText.h"
#include "report/Report.h"
#include "support/Json.h"

#include <filesystem>

using namespace llvm;

namespace cudalint::report {

constexpr StringLiteral VersionKey = "cuda-lint-baseline";

/// Called by `llvm::json`, through argument-dependent lookup.
static bool fromJSON(const json::Value &Value, BaselineEntry &Entry, json::Path Where) {
  json::ObjectMapper Fields(Value, Where);
  return Fields && Fields.map("file", Entry.File) &&
         Fields.map("fingerprint", Entry.Print.Statement) &&
         Fields.map("context", Entry.Print.Context) && Fields.map("check", Entry.Check) &&
         Fields.map("function", Entry.Function) && Fields.map("message", Entry.Message);
}

Baseline makeBaseline(const std::vector<Finding> &Findings, Sources &Text) {
  Baseline Entries;
  for (auto [F, Print] : zip_equal(Findings, fingerprints(Findings, Text)))
    Entries.push_back({F.Where.File, Print, F.Function, F.Check, F.Message});
  return Entries;
}

std::string printBaseline(const Baseline &Entries, StringRef Folder) {
  std::string Text;
  raw_string_ostream Out(Text);
  Out << "{\"" << VersionKey << "\": " << FingerprintVersion << ", \"findings\": [";
  // An entry a line, and no line numbers: the file changes only when the findings do.
  StringRef Separator = "\n";
  for (const BaselineEntry &Entry : Entries) {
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
  const json::Object *Object = Parsed->getAsObject();
  std::optional<int64_t> Version = Object ? Object->getInteger(VersionKey) : std::nullopt;
  if (!Version)
    return createStringError("was not written by --write-baseline");
  if (*Version != FingerprintVersion)
    return createStringError("has version " + Twine(*Version) + ", and this cuda-lint reads " +
                             Twine(FingerprintVersion) + "; write it anew with --write-baseline");
  Baseline Entries;
  json::Path::Root Root("baseline");
  if (!json::ObjectMapper(*Parsed, Root).map("findings", Entries))
    return createStringError("is damaged: " + toString(Root.getError()));
  for (BaselineEntry &Entry : Entries)
    Entry.File = (std::filesystem::path(Folder.str()) / Entry.File).lexically_normal();
  return Entries;
}

} // namespace cudalint::report
