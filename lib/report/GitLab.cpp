// The report as GitLab's Code Quality reads it.

#include "report/Ci.h"
#include "report/Fingerprint.h"
#include "report/JsonText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cudalint::report {
namespace {

class GitLabWriter {
public:
  GitLabWriter(json::OStream &Json, StringRef Folder) : Json(Json), Folder(Folder) {}

  /// GitLab compares two branches by fingerprints, and drops an issue whose fingerprint it has
  /// met. So one is made of `Identity`, which has no line number, and a count of its twins.
  void writeIssue(const Span &Where, StringRef Check, StringRef Level, StringRef Description,
                  StringRef Identity) {
    std::string Path = relativePath(Where.File, Folder);
    std::string Key = join_items('\n', Path, Check, Identity);
    std::string Numbered = Key + "\n" + utostr(Twins[Key]++);
    Json.value(json::Object{
        {"check_name", Check},
        {"description", validUtf8(Description)},
        {"severity", Level},
        {"fingerprint", utohexstr(xxh3_64bits(Numbered), /*LowerCase=*/true, /*Width=*/16)},
        {"location", json::Object{{"path", validUtf8(Path)},
                                  {"lines", json::Object{{"begin", std::max(Where.Line, 1U)}}}}}});
  }

private:
  json::OStream &Json;
  StringRef Folder;
  StringMap<unsigned> Twins;
};

/// The format has no place for notes but the description.
std::string describe(const Finding &F, StringRef Folder) {
  std::string Text = F.Message;
  for (const Note &N : F.Notes) {
    Text += "; ";
    if (N.Where.Line)
      Text += relativePath(N.Where.File, Folder) + ":" + utostr(N.Where.Line) + ": ";
    Text += N.Message;
  }
  return F.Verdict.empty() ? Text : Text + "; " + F.Verdict + ": " + F.Evidence;
}

} // namespace

void writeGitLab(raw_ostream &Out, const Report &Result, StringRef Folder, Sources &Text) {
  std::string Bytes;
  raw_string_ostream Buffer(Bytes);
  json::OStream Json(Buffer, /*IndentSize=*/1);
  GitLabWriter Writer(Json, Folder);
  Json.array([&] {
    for (auto [F, Print] : zip_equal(Result.Findings, fingerprints(Result.Findings, Text)))
      Writer.writeIssue(F.Where, F.Check, F.Level == Severity::Error ? "critical" : "minor",
                        describe(F, Folder), F.Function + "\n" + Print.Statement);
    for (const FileReport &File : make_filter_range(Result.Files, std::mem_fn(&FileReport::hasGap)))
      Writer.writeIssue({File.File}, "cuda-lint",
                        File.Status == FileStatus::Failed ? "major" : "info",
                        name(File.Status).str() + ": " + File.Reason, name(File.Status));
  });
  writeEscapingControls(Out, Bytes);
  Out << '\n';
}

} // namespace cudalint::report
