// The page holds the whole report as markup, so that it can be read with scripts turned off. Its
// script only filters.

#include "report/Html.h"

#include "report/Terminal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SHA256.h"

#include <map>

using namespace llvm;

namespace cudalint::report {
namespace {

struct Asset {
  StringLiteral FileName;
  StringLiteral Text;
};

constexpr Asset Style[] = {
#include "PageStyle.inc"
};
constexpr Asset Script[] = {
#include "PageScript.inc"
};

/// The lines shown on each side of a finding's own line, and of a note's.
constexpr uint32_t FindingContext = 3, NoteContext = 1;

/// All text from the user's files goes through this.
std::string escaped(StringRef Text) {
  std::string Result;
  raw_string_ostream Out(Result);
  printHTMLEscaped(printable(Text), Out);
  return Result;
}

/// How a Content Security Policy names the one inline script or style sheet that may apply.
std::string policySource(const Asset &Inline) {
  return "'sha256-" + encodeBase64(SHA256::hash(arrayRefFromStringRef(Inline.Text))) + "'";
}

class HtmlWriter {
public:
  HtmlWriter(raw_ostream &Out, const Report &Result, StringRef Folder, Sources &Text,
             ArrayRef<Rule> Rules)
      : Out(Out), Result(Result), Folder(Folder), Text(Text), Rules(Rules) {}

  void write() {
    Out << formatv(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src {0}; script-src {1}">
<title>cuda-lint report</title>
<style>{2}</style></head>
<body><header><h1>cuda-lint</h1><p>{3}</p></header>
<nav><input id="search" type="search" placeholder="Search the messages" aria-label="Search the messages">
)",
                   policySource(*Style), policySource(*Script), Style->Text,
                   escaped(summarize(Result)));
    writeFilter("severity", "Severity", [](const Finding &F) { return name(F.Level).str(); });
    writeFilter("check", "Checks", [](const Finding &F) { return F.Check; });
    writeFilter("file", "Files",
                [&](const Finding &F) { return relativePath(F.Where.File, Folder); });
    Out << R"(</nav><main><h2>Findings <small id="shown"></small> <a href="#coverage">Coverage</a></h2>)"
        << '\n';
    for (Severity Level : {Severity::Error, Severity::Warning})
      for (const Finding &F : Result.Findings)
        if (F.Level == Level)
          writeFinding(F);
    writeCoverage();
    Out << "</main><script>" << Script->Text << "</script></body></html>\n";
  }

private:
  void writeFilter(StringRef Key, StringRef Title,
                   function_ref<std::string(const Finding &)> ValueOf) {
    std::map<std::string, size_t> Counts;
    for (const Finding &F : Result.Findings)
      ++Counts[ValueOf(F)];
    if (!Counts.empty())
      Out << "<h2>" << Title << "</h2>\n";
    for (const auto &[Value, Count] : Counts)
      Out << formatv(
                 R"(<button name="{0}" value="{1}" aria-pressed="false"><span>{1}</span><b>{2}</b></button>)",
                 Key, escaped(Value), Count)
          << '\n';
  }

  std::string pathOf(StringRef File) const { return escaped(relativePath(File, Folder)); }
  std::string placeOf(const Span &Where) const {
    return pathOf(Where.File) + ":" + utostr(Where.Line);
  }

  void writeFinding(const Finding &F) {
    Out << formatv(
        R"(<details class="finding" data-severity="{0}" data-check="{1}" data-file="{2}">)"
        R"(<summary><b class="{0}">{0}</b> <code>{3}</code> {4} <i>{1}</i></summary>)",
        name(F.Level), F.Check, pathOf(F.Where.File), placeOf(F.Where), escaped(F.Message));
    writeSource(F.Where, FindingContext);
    Out << "<ol>";
    for (const Note &N : F.Notes) {
      bool HasOwnLine =
          N.Where.Line && (N.Where.File != F.Where.File || N.Where.Line != F.Where.Line);
      Out << "<li>" << (HasOwnLine ? "<code>" + placeOf(N.Where) + "</code> " : "")
          << escaped(N.Message);
      if (HasOwnLine)
        writeSource(N.Where, NoteContext);
      Out << "</li>";
    }
    Out << "</ol>";
    if (!F.Fixes.empty())
      Out << "<p><b>" << (F.Fixes.front().IsSafe ? "Safe fix" : "Possible fix") << ":</b> "
          << escaped(F.Fixes.front().Description) << "</p>";
    if (!F.Verdict.empty())
      Out << "<p><b>" << escaped(F.Verdict) << ":</b> " << escaped(F.Evidence) << "</p>";
    for (const Rule &Check : Rules)
      if (Check.Name == F.Check)
        Out << formatv(R"(<p class="help">{0}. For more: <code>cuda-lint explain {1}</code></p>)",
                       escaped(Check.Summary), Check.Name);
    Out << "</details>\n";
  }

  void writeSource(const Span &Where, uint32_t Context) {
    const SourceText &Source = Text[Where.File];
    if (Source.text().empty() || !Where.Line)
      return;
    Out << "<pre>";
    uint32_t Last = std::min(Where.Line + Context, Source.lineCount());
    for (uint32_t Number = std::max(Where.Line, Context + 1) - Context; Number <= Last; ++Number) {
      StringRef Line = Source.line(Number);
      Out << formatv(R"(<span data-line="{0}">)", Number);
      if (Number == Where.Line)
        writeMarked(Line, Where);
      else
        Out << escaped(excerpt(Line, 0, 0).Text);
      Out << "</span>\n";
    }
    Out << "</pre>";
  }

  void writeMarked(StringRef Line, const Span &Where) {
    Excerpt Shown = excerpt(Line, Where);
    StringRef All = Shown.Text;
    Out << escaped(All.take_front(Shown.BeginByte)) << "<mark>"
        << escaped(All.slice(Shown.BeginByte, Shown.EndByte)) << "</mark>"
        << escaped(All.substr(Shown.EndByte));
  }

  void writeCoverage() {
    Out << R"(<h2 id="coverage">Coverage</h2><table><tr><th>File<th>Status<th>CUDA calls seen)"
           "<th>With known operands<th>Launches checked<th>What was left out\n";
    for (bool HasGap : {true, false})
      for (const FileReport &File : Result.Files)
        if (File.hasGap() == HasGap && (HasGap || File.Status != FileStatus::Skipped))
          Out << formatv(
                     R"(<tr data-file="{0}"><td><code>{0}</code><td class="{1}">{1}<td>{2} of {3}<td>{4}<td>{5} of {6}<td>{7})",
                     pathOf(File.File), name(File.Status), File.CallsSeen,
                     File.CallsWritten - File.CallsInactive, File.CallsChecked,
                     File.LaunchesChecked, File.Launches,
                     escaped(File.Reason + (File.Advice.empty() ? "" : "; ") + File.Advice))
              << '\n';
    Out << "</table>\n";
  }

  raw_ostream &Out;
  const Report &Result;
  StringRef Folder;
  Sources &Text;
  ArrayRef<Rule> Rules;
};

} // namespace

void writeHtml(raw_ostream &Out, const Report &Result, StringRef Folder, Sources &Text,
               ArrayRef<Rule> Rules) {
  HtmlWriter(Out, Result, Folder, Text, Rules).write();
}

} // namespace cudalint::report
