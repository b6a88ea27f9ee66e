// The report as the workflow commands of GitHub Actions.

#include "report/Ci.h"
#include "report/Terminal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace cudalint::report {

/// A line end in a path or a message would otherwise begin a command of its own.
static std::string escaped(StringRef Text, StringRef Special) {
  std::string Result;
  for (char C : Text) {
    auto Byte = static_cast<uint8_t>(C);
    if (Special.contains(C))
      Result += "%" + utohexstr(Byte, /*LowerCase=*/false, /*Width=*/2);
    else
      Result += C;
  }
  return printable(Result);
}

static std::string asMessage(StringRef Text) { return escaped(Text, "%\r\n"); }
static std::string asProperty(StringRef Text) { return escaped(Text, "%\r\n:,"); }

static void annotate(raw_ostream &Out, const Finding &F, StringRef Folder, Sources &Text) {
  const Span &Where = F.Where;
  Out << "::" << name(F.Level) << " file=" << asProperty(relativePath(Where.File, Folder))
      << ",line=" << Where.Line;
  // GitHub takes columns only within one line.
  if (Where.EndLine > Where.Line) {
    Out << ",endLine=" << Where.EndLine;
  } else {
    Out << ",col=" << Text[Where.File].utf16Column(Where.Line, Where.Column);
    if (Where.EndLine)
      Out << ",endColumn=" << Text[Where.File].utf16Column(Where.Line, Where.EndColumn);
  }
  std::string Message = F.Message;
  for (const Note &N : F.Notes) {
    const Span &NoteSpan = N.Where.Line ? N.Where : Where;
    Message +=
        "\n" + relativePath(NoteSpan.File, Folder) + ":" + utostr(NoteSpan.Line) + ": " + N.Message;
  }
  if (!F.Verdict.empty())
    Message += "\n" + F.Verdict + ": " + F.Evidence;
  Out << ",title=" << asProperty(F.Check) << "::" << asMessage(Message) << '\n';
}

void writeGitHub(raw_ostream &Out, const Report &Result, StringRef Folder, Sources &Text) {
  for (const Finding &F : Result.Findings)
    annotate(Out, F, Folder, Text);
  for (const FileReport &File : Result.Files)
    if (File.hasGap())
      Out << (File.Status == FileStatus::Failed ? "::error" : "::notice")
          << " file=" << asProperty(relativePath(File.File, Folder)) << ",title=cuda-lint "
          << name(File.Status) << "::" << asMessage(File.Reason) << '\n';
  if (!Result.HasCheckedCuda)
    Out << "::warning title=cuda-lint::" << NoCudaChecked << '\n';
}

} // namespace cudalint::report
