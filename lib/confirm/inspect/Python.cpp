#include "confirm/inspect/Python.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint::confirm {
namespace {

struct Traceback {
  Stack Frames;
  /// As "TypeError: unsupported type".
  StringRef Exception;
};

/// The last one in the output.
Traceback readTraceback(StringRef Output) {
  Traceback Result;
  for (StringRef Line : split(Output.rsplit("Traceback (most recent call last):\n").second, '\n')) {
    if (!Line.starts_with(" ")) {
      Result.Exception = Line;
      break;
    }
    if (!Line.consume_front("  File \""))
      continue;
    auto [File, Rest] = Line.split("\", line ");
    if (uint32_t Number = 0; !Rest.consumeInteger(10, Number))
      Result.Frames.insert(Result.Frames.begin(), {File.str(), Number});
  }
  return Result;
}

} // namespace

bool isPython(StringRef Path) { return Path.ends_with_insensitive(".py"); }

void applyTraceback(StringRef Output, const report::Report &LintReport, RunOutcome &Outcome) {
  Traceback Last = readTraceback(Output);
  if (Outcome.ExitStatus.isSuccess() || Last.Frames.empty())
    return;
  if (Outcome.FatalError.empty())
    Outcome.FatalError = ("it raised " + Last.Exception).str();
  // What the script raises itself, such as a NameError, did not come out of a library.
  Sources Files(LintReport);
  if (!Files.fileOf(Last.Frames.front()).empty())
    return;
  for (auto [Finding, Eval] : zip_equal(LintReport.Findings, Outcome.Evaluations)) {
    bool IsUndecided = Eval.Result == Verdict::Unobservable || Eval.Result == Verdict::NotReached;
    if (IsUndecided && !Eval.HasConsequence &&
        Files.passesThroughAll(Last.Frames, Files.routeOf(Finding)))
      Eval = {.Evidence = ("the call raised " + Last.Exception).str(),
              .HasRun = true,
              .IsHidden = true,
              .HasConsequence = true};
  }
}

} // namespace cudalint::confirm
