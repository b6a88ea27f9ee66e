// The report for scripts. docs/usage.md describes the format.

#include "report/JsonText.h"
#include "report/Report.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint::report {
namespace {

class JsonWriter {
public:
  JsonWriter(raw_ostream &Out, StringRef Folder) : Json(Out, /*IndentSize=*/1), Folder(Folder) {}

  void write(const Report &Result) {
    Json.object([&] {
      Json.attribute("version", 1);
      list("findings", Result.Findings);
      list("files", Result.Files);
      Json.attribute("checked_cuda", Result.HasCheckedCuda);
      Json.attribute("stale_baseline_entries", Result.StaleBaselineEntries);
    });
  }

private:
  void text(StringRef Key, StringRef Text) { Json.attribute(Key, validUtf8(Text)); }

  template <typename Item> void list(StringRef Key, const std::vector<Item> &Items) {
    Json.attributeArray(Key, [&] {
      for (const Item &Next : Items)
        Json.object([&] { members(Next); });
    });
  }

  void members(const Span &Where) {
    text("file", relativePath(Where.File, Folder));
    Json.attribute("line", Where.Line);
    Json.attribute("column", Where.Column);
    Json.attribute("end_line", Where.EndLine ? Where.EndLine : Where.Line);
    Json.attribute("end_column", Where.EndLine ? Where.EndColumn : Where.Column);
  }

  void members(const Note &Said) {
    members(Said.Where);
    text("message", Said.Message);
  }

  void members(const Edit &Change) {
    members(Change.Where);
    text("replacement", Change.Replacement);
  }

  void members(const Fix &Offered) {
    text("description", Offered.Description);
    Json.attribute("safe", Offered.IsSafe);
    list("edits", Offered.Edits);
  }

  void members(const FaultyCall &Call) {
    text("api", Call.Api);
    text("file", relativePath(Call.File, Folder));
    Json.attribute("first_line", Call.FirstLine);
    Json.attribute("last_line", Call.LastLine);
  }

  void members(const Finding &Found) {
    text("check", Found.Check);
    text("severity", name(Found.Level));
    members(Found.Where);
    text("message", Found.Message);
    list("notes", Found.Notes);
    list("fixes", Found.Fixes);
    if (Found.Call)
      Json.attributeObject("call", [&] { members(*Found.Call); });
    else
      Json.attribute("call", nullptr);
    if (Found.Verdict.empty())
      return;
    text("verdict", Found.Verdict);
    text("evidence", Found.Evidence);
  }

  void members(const FileReport &File) {
    text("file", relativePath(File.File, Folder));
    text("status", name(File.Status));
    std::string Reason = File.Reason;
    for (const std::string &Macro : File.AssumedMacros)
      Reason += (Reason.empty() ? "" : "; ") + Macro + " was defined, as CUDA code stands under it";
    text("reason", Reason);
    Json.attribute("calls_written", File.CallsWritten);
    Json.attribute("calls_inactive", File.CallsInactive);
    Json.attribute("calls_seen", File.CallsSeen);
    Json.attribute("unread_cuda", File.HasUnreadCuda);
  }

  json::OStream Json;
  StringRef Folder;
};

} // namespace

void writeEscapingControls(raw_ostream &Out, StringRef Json) {
  for (const uint8_t *Byte = Json.bytes_begin(); Byte != Json.bytes_end(); ++Byte) {
    bool IsHighControl = *Byte == 0xC2 && Byte[1] < 0xA0;
    Byte += IsHighControl;
    if (IsHighControl || *Byte == 0x7F)
      Out << "\\u00" << utohexstr(*Byte);
    else
      Out << *Byte;
  }
}

void writeJson(raw_ostream &Out, const Report &Result, StringRef Folder) {
  std::string Json;
  raw_string_ostream Buffer(Json);
  JsonWriter(Buffer, Folder).write(Result);
  writeEscapingControls(Out, Json);
  Out << '\n';
}

} // namespace cudalint::report
